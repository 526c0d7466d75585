package repair

import (
	"cmp"
	"context"
	"slices"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/diagnose"
)

// Request says what patches are wanted.
type Request struct {
	// Most is how many patches to give, at least 1.
	Most int
	// Found, which may be nil, sees each patch as soon as it has its label.
	Found func(Patch)
	// First, which may be nil, sees the first edit that passes all tests, while the search for better ones goes on.
	First func(Patch)
	Rewriting
	// Notes are what the caller knows to limit the result.
	Notes []string
}

// Propose refines the session, and checks its best edits. If ctx ends first, the proposal has the patches found by
// then.
func (s *Session) Propose(ctx context.Context, request Request) (*Proposal, error) {
	for _, note := range request.Notes {
		s.notes.Add("%s", note)
	}
	p := &proposer{Request: request, session: s, checked: map[*attempt]Patch{}, early: map[*attempt]Check{}}
	err := s.refine(ctx, p.checkEarly)
	if err == nil && len(s.facts.Failing) > 0 {
		err = p.choose(ctx)
	} else if err == nil && len(s.facts.Suspects) > 0 {
		err = p.guess(ctx)
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	return &Proposal{
		Version: Version, Root: s.facts.Root, Patches: append([]Patch{}, p.patches...), Complete: ctx.Err() == nil,
		Notices: []string{}, Tests: s.Ranking().Tests(), Written: p.written,
	}, nil
}

type proposer struct {
	Request
	session *Session
	checked map[*attempt]Patch
	// early has the checks that were made during the search, and hasShownFirst means that one of them passed.
	early         map[*attempt]Check
	hasShownFirst bool
	patches       []Patch
	written       *Written
}

// checkEarly is an [onPass].
func (p *proposer) checkEarly(ctx context.Context, a *attempt) error {
	if p.First == nil || p.hasShownFirst || a.warning() != "" || len(p.session.facts.Withheld) > 0 {
		return nil
	}
	check, err := p.session.checker.check(ctx, a.contents())
	if err != nil {
		return err
	}
	// The failing tests have little time, and the model was busy meanwhile, so they get another chance.
	if len(check.Failing) == 0 {
		p.early[a] = check
	}
	if check.Passes() {
		p.hasShownFirst = true
		first := newPatch(a.file().File, a.edits)
		first.Line = a.lines[0].number
		first.label(check)
		p.First(first)
	}
	return nil
}

func (p *proposer) add(found Patch) {
	isRepeated := slices.ContainsFunc(p.patches, func(other Patch) bool { return other.Diff == found.Diff })
	if len(p.patches) == p.Most || isRepeated {
		return
	}
	found.Warning = cmp.Or(p.withheldWarning(), found.Warning)
	found.limitChance(p.patches)
	p.patches = append(p.patches, found)
	if p.Found != nil {
		p.Found(found)
	}
}

// withheldWarning holds for every patch, or is "".
func (p *proposer) withheldWarning() string {
	withheld := p.session.facts.Withheld
	if len(withheld) == 0 {
		return ""
	}
	return "it may only make up for the tests' lack of " + english.WordSeries(withheld, "and")
}

// choose checks the edits that passed the nearest tests. If the whole suite rejects them all, it looks for more, and
// last asks the writer.
func (p *proposer) choose(ctx context.Context) error {
	for {
		checkedBefore := len(p.checked)
		err := p.checkPassing(ctx)
		if len(p.patches) > 0 || err != nil {
			return err
		}
		if len(p.checked) == checkedBefore {
			break
		}
		if err := p.session.tryEdits(ctx, p.checkEarly); err != nil {
			return err
		}
	}
	rewrites, err := p.rewrite(ctx)
	if err != nil || len(p.patches) > 0 {
		return err
	}
	return p.settleForSome(ctx, rewrites)
}

func (p *proposer) checkPassing(ctx context.Context) (failure error) {
	const mostFailingCommands = 5
	search := p.session.search
	search.weigh()
	passing := slices.DeleteFunc(byPlausibility(search.helpful()), func(a *attempt) bool {
		_, isChecked := p.checked[a]
		return isChecked || !search.passes(a)
	})
	if ctx.Err() == nil {
		if err := p.session.comparePassing(ctx, passing); err != nil {
			return err
		}
	}
	alike := map[*attempt]*Alike{}
	// Those with which the project's own command fails come after all others.
	var failingCommand []Patch
	defer func() {
		for _, found := range failingCommand {
			p.add(found)
		}
	}()
	for len(passing) > 0 && len(p.patches) < p.Most {
		a := passing[0]
		passing = passing[1:]
		if p.hasPassingPart(a) {
			continue
		}
		_, isCheckedEarly := p.early[a]
		if len(p.patches) > 0 && search.deadline.Left() <= 0 && !isCheckedEarly {
			p.session.notes.Add("More edits passed the failing tests, but there was no time left to check them. " +
				"A larger --budget does.")
			continue
		}
		// A stop must not lose the patch that was checked during the search, and shown.
		failure = cmp.Or(failure, p.check(ctx, a))
		if failure != nil && ctx.Err() == nil {
			return failure
		}
		found := p.checked[a]
		if found.Verdict != PassesAll {
			continue
		}
		if found.Check.FailedCommand != nil {
			failingCommand = append(failingCommand, found)
			if len(failingCommand) == mostFailingCommands {
				break
			}
			continue
		}
		// Most doubtful edits pass by luck, so a writer's patches come before them.
		isDoubtful := !found.IsRecommended() || p.withheldWarning() != ""
		if len(p.patches) == 0 && isDoubtful && ctx.Err() == nil {
			_, failure = p.rewrite(ctx)
		}
		found.Alike = alike[a]
		p.add(found)
		p.deferAlike(a, passing, alike)
	}
	return failure
}

func (p *proposer) hasPassingPart(whole *attempt) bool {
	for a, found := range p.checked {
		if found.Verdict == PassesAll && a.isPartOf(whole) {
			return true
		}
	}
	return false
}

// deferAlike marks the edits that behave as the latest patch does, and moves them behind those that offer something
// else. The last resorts stay last.
func (p *proposer) deferAlike(latest *attempt, others []*attempt, alike map[*attempt]*Alike) {
	for _, other := range others {
		if alike[other] == nil && latest.behaviour.isAlike(other.behaviour) {
			alike[other] = &Alike{Patch: len(p.patches), Inputs: len(*latest.behaviour.inputs)}
		}
	}
	placeOf := func(a *attempt) int {
		place := 2 * int(max(a.tier(), ordinary))
		if alike[a] != nil {
			place++
		}
		return place
	}
	slices.SortStableFunc(others, func(a, b *attempt) int { return placeOf(a) - placeOf(b) })
}

func (p *proposer) check(ctx context.Context, a *attempt) (err error) {
	check, isCheckedEarly := p.early[a]
	if !isCheckedEarly {
		check, err = p.session.checker.check(ctx, a.contents())
	}
	if err != nil {
		return err
	}
	if !check.Passes() {
		a.reject(len(check.Failing) + len(check.Broken))
	}
	found := p.checkedPatch(a, check)
	// A later patch is applied only if it is picked, so it is not worth that time.
	if len(p.patches) == 0 && ctx.Err() == nil {
		err = p.session.checker.checkOwnCommandsOf(ctx, &found)
	}
	p.checked[a] = found
	return err
}

func (p *proposer) checkedPatch(a *attempt, check Check) Patch {
	found := patchOf(a)
	found.label(check)
	if found.Verdict == PassesAll && found.Origin == FromEdit {
		found.Estimate(p.session.search.featuresOf(a))
	}
	return found
}

// settleForSome gives the edits and rewrites that help the most, when none passes every test.
func (p *proposer) settleForSome(ctx context.Context, rewrites []Patch) error {
	helpful := slices.DeleteFunc(byPlausibility(p.session.search.helpful()), func(a *attempt) bool {
		return a.addsNothing() || a.broke >= a.fixed && p.checked[a].Check == nil
	})
	slices.SortStableFunc(helpful, func(a, b *attempt) int { return (b.fixed - b.broke) - (a.fixed - a.broke) })
	var best []Patch
	helpful = distinctFirst(helpful, p.session.search.failing)
	for _, a := range helpful[:min(len(helpful), p.Most)] {
		found, isChecked := p.checked[a]
		if !isChecked {
			check, err := p.session.checker.checkPartial(ctx, a)
			if err != nil {
				return err
			}
			found = p.checkedPatch(a, check)
		}
		if found.Check.Fixed > 0 {
			best = append(best, found)
		}
	}
	rewrites, err := p.checkRewrites(ctx, rewrites)
	if err != nil {
		return err
	}
	for _, found := range rewrites {
		if found.help() > 0 {
			best = append(best, found)
		}
	}
	if len(best) == 0 {
		p.tellOfHarmful(rewrites)
	}
	slices.SortStableFunc(best, func(a, b Patch) int { return b.help() - a.help() })
	// An edit that the search saw pass only some tests may yet pass all of them from real files.
	if slices.ContainsFunc(best, func(found Patch) bool { return found.Verdict == PassesAll }) {
		best = slices.DeleteFunc(best, func(found Patch) bool { return found.Verdict != PassesAll })
	}
	for _, found := range best {
		p.add(found)
	}
	return ctx.Err()
}

// checkRewrites gives the rewrites that help the most, each with the tests that it breaks.
func (p *proposer) checkRewrites(ctx context.Context, rewrites []Patch) ([]Patch, error) {
	slices.SortStableFunc(rewrites, func(a, b Patch) int { return b.help() - a.help() })
	helpful := 0
	for i, found := range rewrites {
		if helpful == p.Most {
			return rewrites[:i], nil
		}
		check, err := p.session.checker.complete(ctx, map[string][]byte{found.Path: found.After}, *found.Check)
		if err != nil {
			return nil, err
		}
		rewrites[i].label(check)
		if rewrites[i].help() > 0 {
			helpful++
		}
	}
	return rewrites, nil
}

// tellOfHarmful names a change that breaks as many tests as it fixes. Those tests may contradict each other.
func (p *proposer) tellOfHarmful(rewrites []Patch) {
	const note = "%s at %s:%d fixes %s but breaks %s, so it is not shown."
	if len(rewrites) > 0 {
		found := rewrites[0]
		fixed := english.Plural(found.Check.Fixed, "failing test", "")
		p.session.notes.Add(note, "A rewrite", found.Path, found.Line, fixed, some(found.Check.Broken))
	}
	for _, a := range byPlausibility(p.session.search.helpful()) {
		if !a.addsNothing() && len(a.broken) > 0 {
			fixed := english.Plural(a.fixed, "failing test", "")
			p.session.notes.Add(
				note,
				"An edit",
				a.file().Path,
				a.lines[0].number,
				fixed,
				some(diagnose.IDsOf(a.broken)),
			)
			return
		}
	}
}

// distinctFirst moves to the front each attempt that passes a test which no earlier one does, as that may have a fault of
// its own.
func distinctFirst(attempts []*attempt, failing []*diagnose.Test) []*attempt {
	var distinct, rest []*attempt
	for _, a := range attempts {
		left := slices.DeleteFunc(
			slices.Clone(failing),
			func(t *diagnose.Test) bool { return !slices.Contains(a.unfixed, t) },
		)
		if len(left) < len(failing) {
			distinct = append(distinct, a)
			failing = left
		} else {
			rest = append(rest, a)
		}
	}
	return append(distinct, rest...)
}

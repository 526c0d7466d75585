// Package repair turns the edits of a diagnosis, and a writer's rewrites, into patches,
// and labels each by what the tests make of it. It imports verify, diagnose, and the parts and data of app.
package repair

import (
	"cmp"
	"context"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/patch"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// Version is that of the JSON of a Proposal, which docs/formats.md describes.
const Version = 1

// Verdict is what the tests make of a patch.
type Verdict string

// The verdicts, the best first.
const (
	PassesAll  Verdict = "passes all tests"
	PassesSome Verdict = "passes some"
	Unchecked  Verdict = "unchecked"
)

// Proposal is the patches for one diagnosis, the best first. They are alternatives.
type Proposal struct {
	Version int `json:"version"`
	// Root is the folder that the patches' paths start from.
	Root     string        `json:"root"`
	Patches  []Patch       `json:"patches"`
	Complete bool          `json:"complete"`
	Notices  []string      `json:"notices"`
	Tests    *report.Tests `json:"tests"`
	// Written is nil unless a writer was asked.
	Written *Written `json:"written,omitempty"`
}

// Patch is a change to one file.
type Patch struct {
	Path string `json:"path"`
	// Hash is the SHA-256 of the file that it was made for.
	Hash    string  `json:"sha256"`
	Line    int     `json:"line"`
	Kind    string  `json:"kind"`
	Verdict Verdict `json:"verdict"`
	// Check is nil if it is unchecked.
	Check *diagnose.Check `json:"check,omitempty"`
	// Gain is how many nats likelier the reader finds the code with it.
	Gain *float64 `json:"gain,omitempty"`
	// Run is how many edits had been run when it was found, and Seconds how long that had taken.
	Run     int     `json:"run,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	// Diff is of the text with LF line ends, for showing.
	Diff string `json:"diff"`

	Edits []source.Edit `json:"-"`
	// Before and After are the file's own bytes.
	Before, After []byte `json:"-"`
}

func newPatch(file *source.File, content []byte, edits []source.Edit) Patch {
	after := source.Splice(content, edits...)
	return Patch{
		Path: file.Path, Hash: file.Hash, Verdict: Unchecked, Edits: edits, Before: content, After: after,
		Diff: patch.Unified(file.Path, []byte(file.Text), []byte(source.Decode(after))),
	}
}

func patchOf(a *diagnose.Attempt) Patch {
	p := newPatch(a.File())
	p.Line, p.Kind, p.Gain, p.Run, p.Seconds = a.Line(), string(a.Kind), a.Gain, a.Number, a.After.Seconds()
	return p
}

func (p *Patch) checkOn(ctx context.Context, c *diagnose.Case) error {
	check, err := c.Check(ctx, map[string][]byte{p.Path: p.After})
	if p.label(&check); err != nil {
		p.Verdict = PassesSome
	}
	return err
}

func (p *Patch) label(check *diagnose.Check) {
	if p.Check, p.Verdict = check, PassesAll; !check.Passes() {
		p.Verdict = PassesSome
	}
}

// Options shape a proposal.
type Options struct {
	// Most is how many patches to give, at least 1.
	Most int
	// Found, which may be nil, sees each patch as soon as it has its verdict.
	Found func(Patch)
	// First, which may be nil, sees the first edit that passes all tests, while the search for better ones goes on.
	First func(Patch)
	Rewriting
}

// Propose refines a case, and checks its best edits. If ctx ends first, the proposal has the patches found by then.
func Propose(ctx context.Context, c *diagnose.Case, options Options) (*Proposal, error) {
	p := &proposer{Options: options, c: c, checked: map[*diagnose.Attempt]Patch{}, early: map[*diagnose.Attempt]*diagnose.Check{}}
	if p.First != nil {
		c.Passed = p.checkEarly
		defer func() { c.Passed = nil }()
	}
	err := c.Refine(ctx)
	if err == nil && c.Failing() > 0 {
		err = p.search(ctx)
	} else if err == nil && c.HasSuspects() {
		if err = p.guess(ctx); p.Writer != nil {
			c.Note("The writer was not asked, as there is no failing test to check its work.")
		}
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	return &Proposal{Version: Version, Root: c.Root(), Patches: append([]Patch{}, p.patches...), Complete: ctx.Err() == nil, Notices: []string{}, Tests: c.Tests(), Written: p.written}, nil
}

type proposer struct {
	Options
	c       *diagnose.Case
	checked map[*diagnose.Attempt]Patch
	// early has the checks that were made during the search.
	early   map[*diagnose.Attempt]*diagnose.Check
	patches []Patch
	written *Written
}

func (p *proposer) checkEarly(ctx context.Context, a *diagnose.Attempt) error {
	found := newPatch(a.File())
	found.Line, found.Kind = a.Line(), string(a.Kind)
	if err := found.checkOn(ctx, p.c); err != nil {
		return err
	}
	// The failing tests have little time, and the reader was busy meanwhile, so they get another chance.
	if len(found.Check.Failing) == 0 {
		p.early[a] = found.Check
	}
	if found.Verdict == PassesAll {
		p.c.Passed = nil
		p.First(found)
	}
	return nil
}

func (p *proposer) add(found Patch) {
	if len(p.patches) == p.Most || slices.ContainsFunc(p.patches, func(other Patch) bool { return other.Diff == found.Diff }) {
		return
	}
	if p.patches = append(p.patches, found); p.Found != nil {
		p.Found(found)
	}
}

// search checks the edits that passed the nearest tests. If the whole suite rejects them all, it looks for more,
// and last asks the writer.
func (p *proposer) search(ctx context.Context) (failure error) {
	for {
		checkedBefore := len(p.checked)
		for _, a := range diagnose.ByPlausibility(p.c.Helpful()) {
			if _, done := p.checked[a]; done || !p.c.Passes(a) || len(p.patches) == p.Most {
				continue
			}
			if len(p.patches) > 0 && p.c.Left() <= 0 && p.early[a] == nil {
				p.c.Note("More edits passed the failing tests, but there was no time left to check them. A larger --budget does.")
				continue
			}
			// A stop must not lose the patch that was checked during the search, and shown.
			if failure = cmp.Or(failure, p.check(ctx, a)); failure != nil && ctx.Err() == nil {
				return failure
			}
			if p.checked[a].Verdict == PassesAll {
				p.add(p.checked[a])
			}
		}
		if len(p.patches) > 0 || failure != nil {
			return failure
		}
		if len(p.checked) == checkedBefore {
			rewrites, err := p.rewrite(ctx)
			if err != nil || len(p.patches) > 0 {
				return err
			}
			return p.settleForSome(ctx, rewrites)
		}
		if err := p.c.TryEdits(ctx); err != nil {
			return err
		}
	}
}

func (p *proposer) check(ctx context.Context, a *diagnose.Attempt) error {
	found := patchOf(a)
	if check := p.early[a]; check != nil {
		found.label(check)
	} else if err := found.checkOn(ctx, p.c); err != nil {
		return err
	}
	if found.Verdict != PassesAll {
		a.Reject(len(found.Check.Failing) + len(found.Check.Broken))
	}
	p.checked[a] = found
	return nil
}

// settleForSome gives the edits and rewrites that help the most, when none passes every test.
func (p *proposer) settleForSome(ctx context.Context, rewrites []Patch) error {
	helpful := slices.DeleteFunc(diagnose.ByPlausibility(p.c.Helpful()), func(a *diagnose.Attempt) bool { return a.Broke >= a.Fixed && p.checked[a].Check == nil })
	slices.SortStableFunc(helpful, func(a, b *diagnose.Attempt) int { return b.Fixed - b.Broke - a.Fixed + a.Broke })
	var best []Patch
	for _, a := range helpful[:min(len(helpful), p.Most)] {
		found, done := p.checked[a]
		if !done {
			check, err := p.c.CheckPartial(ctx, a)
			if err != nil {
				return err
			}
			found = patchOf(a)
			found.label(&check)
		}
		if found.Check.Fixed > 0 {
			best = append(best, found)
		}
	}
	help := func(found Patch) int { return found.Check.Fixed - len(found.Check.Broken) }
	best = append(best, rewrites...)
	slices.SortStableFunc(best, func(a, b Patch) int { return help(b) - help(a) })
	// An edit that the search saw pass only some tests may yet pass all of them from real files.
	if slices.ContainsFunc(best, func(found Patch) bool { return found.Verdict == PassesAll }) {
		best = slices.DeleteFunc(best, func(found Patch) bool { return found.Verdict != PassesAll })
	}
	for _, found := range best {
		p.add(found)
	}
	return ctx.Err()
}

func (p *proposer) guess(ctx context.Context) error {
	preferred, err := p.c.Preferred(ctx)
	for _, a := range diagnose.ByPlausibility(preferred) {
		p.add(patchOf(a))
	}
	return err
}

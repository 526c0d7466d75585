package repair

import (
	"context"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// A missing condition is found in two stages, as in SPR (Long and Rinard, 2015). First an edit always skips, takes or
// leaves some code. If that helps a failing test, the same is tried under each condition that could stand there.
const (
	trialExit      sdk.EditKind = "trial_exit"      // always leaves before a statement; it is never shown
	foundCondition sdk.EditKind = "found_condition" // one more operand for a condition, or another in its place
)

// always is true in every language.
const always = "1 == 1"

// trialUrgency has the first stage, and a text that the failure states, run sooner than their odds of being the fix would.
const trialUrgency = 8

// trialExits leave before each statement in each way that the language and the function have.
func (t templater) trialExits() (edits []proposedEdit) {
	const odds = 0.003
	for _, statement := range t.statements {
		if !t.takesGuard(statement) {
			continue
		}
		for i, exit := range t.exitsAt(statement) {
			edits = append(edits, proposedEdit{t.guardBefore(statement, always, exit), trialExit, odds / float64(i+1)})
		}
	}
	return edits
}

// exitsAt gives the function's own exits that could stand before a statement, and then those of the templates.
func (t templater) exitsAt(statement sdk.Statement) (exits []string) {
	const mostOwn = 4
	line := t.file.LineAt(statement.Start)
	known := t.file.localsBefore(line)
	all := t.file.localsBefore(t.last + 1)
	isUnknown := func(name string) bool { return slices.Contains(all, name) && !slices.Contains(known, name) }
	exits = t.demandedRaises()
	for _, other := range t.statements {
		text := t.file.Slice(source.Span(other.Span))
		fits := other.Kind == sdk.Exit && exitWord.MatchString(text) && !strings.Contains(text, "\n") &&
			!slices.ContainsFunc(variablesOf(text), isUnknown)
		if fits && len(exits) < mostOwn && !slices.Contains(exits, text) {
			exits = append(exits, text)
		}
	}
	for _, exit := range t.Exits {
		if !strings.Contains(exit, "$name") && !slices.Contains(exits, exit) {
			exits = append(exits, exit)
		}
	}
	own := t.file.Slice(source.Span(statement.Span))
	isUnfit := func(exit string) bool { return exit == own || !t.mayLeaveBy(exit, statement.Start) }
	return slices.DeleteFunc(exits, isUnfit)
}

// conditionalEdit gives an edit's second stage for one condition.
type conditionalEdit func(condition string) source.Edit

// awaitsConditions is for a first stage that had an effect on a failing test, until it has been followed up.
func (a *attempt) awaitsConditions() bool {
	isFirstStage := slices.Contains([]sdk.EditKind{trialExit, sdk.ForceCondition, sdk.DropStatement}, a.kind)
	hasEffect := a.fixed > 0 || a.moved && a.kind != trialExit
	return isFirstStage && hasEffect && !a.hasConditions
}

// hastenForcing follows up an edit that helps by reversing or removing a branch.
func (s *search) hastenForcing(a *attempt) {
	const urgency = 100
	if a.fixed == 0 || a.kind != sdk.NegateCondition && a.kind != sdk.DropStatement {
		return
	}
	s.hasten(a.lines[0], urgency, func(other *attempt) bool { return other.kind == sdk.ForceCondition })
}

// queueEarlierConditions follows up the first stages of a stored run.
func (s *search) queueEarlierConditions(ctx context.Context) error {
	for _, first := range s.attempts {
		if !first.awaitsConditions() {
			continue
		}
		if err := s.list(ctx, first.lines[0]); err != nil {
			return err
		}
		s.queueConditions(first)
	}
	return nil
}

// queueConditions follows up a first stage. One that only changes how a test fails gets few conditions, and late.
func (s *search) queueConditions(first *attempt) {
	const odds, shareIfAlone, urgencyIfPassed = 0.002, 0.3, 15
	const mostIfPassed, mostIfMoved, mostKept = 60, 8, 8
	if !first.awaitsConditions() || s.Order == SourceOrder {
		return
	}
	first.hasConditions = true
	l := first.lines[0]
	firstLine, lastLine := s.facts.Surroundings(l.suspect)
	t := s.templaterOf(l.file, firstLine, lastLine)
	kind, code, edit := t.secondStage(first)
	if edit == nil {
		return
	}
	most := mostIfMoved
	urgency := 0.0
	if first.fixed > 0 {
		most = mostIfPassed
		urgency = urgencyIfPassed * float64(first.fixed) / float64(len(s.failing))
	}
	terms := t.termsAt(code)
	if kind == foundCondition {
		terms = t.newTerms(terms, l.file.Slice(code))
	}
	var seconds []*attempt
	add := func(edit source.Edit, term term, share float64) {
		seconds = append(seconds, &attempt{
			kind: kind, lines: []*line{l}, edits: []source.Edit{edit}, odds: odds * term.weight * share,
			urgency: urgency, mustKeep: first.broken[:min(len(first.broken), mostKept)],
			isUnrelated: !t.sharesValue(term.text, code),
		})
	}
	for _, term := range terms[:min(len(terms), most)] {
		add(edit(term.text), term, 1)
		if kind == foundCondition && first.fixed > 0 {
			add(source.Edit{Span: code, Replacement: term.text}, term, shareIfAlone)
		}
	}
	s.queueNew(l, seconds)
}

// queueNew adds attempts to a listed line. Of one that the line has already, it takes only the urgency.
func (s *search) queueNew(l *line, attempts []*attempt) {
	queued := map[string]*attempt{}
	for _, a := range slices.Concat(l.singles, l.queue) {
		queued[a.key()] = a
	}
	for _, a := range attempts {
		if same := queued[a.key()]; same != nil {
			same.urgency = max(same.urgency, a.urgency)
			continue
		}
		l.queue = append(l.queue, s.orEarlier(a))
	}
	s.sortQueue(l)
}

// secondStage gives the code that the condition would decide on, and nil for an edit if the language has no way.
func (t templater) secondStage(first *attempt) (sdk.EditKind, source.Span, conditionalEdit) {
	edit := first.edits[0]
	at := slices.IndexFunc(t.statements, func(statement sdk.Statement) bool {
		return t.file.LineAt(statement.Start) == first.lines[0].number
	})
	switch {
	case t.Guard == "" || t.Not == "" || t.file.HeaderOf(first.lines[0].number) == 0:
		return "", edit.Span, nil
	case first.kind == sdk.ForceCondition:
		return foundCondition, edit.Span, t.withOperand(edit)
	case at < 0:
		return "", edit.Span, nil
	}
	statement := t.statements[at]
	span := source.Span(statement.Span)
	if first.kind == trialExit {
		return earlyExit, span, func(condition string) source.Edit {
			return source.Edit{Span: edit.Span, Replacement: strings.Replace(edit.Replacement, always, condition, 1)}
		}
	}
	if statement.Kind != sdk.Simple && statement.Kind != sdk.Exit {
		return "", span, nil
	}
	return skipStatement, span, func(condition string) source.Edit { return t.guarded(statement, condition) }
}

// withOperand takes an edit that forces a condition. An operand that guards the rest goes first, and any other last.
func (t templater) withOperand(forced source.Edit) conditionalEdit {
	old := t.file.Slice(forced.Span)
	operator := t.Or
	if strings.EqualFold(forced.Replacement, "false") {
		operator = t.And
		if strings.Contains(old, " "+t.Or+" ") && !isEnclosed(old) {
			old = "(" + old + ")"
		}
	}
	return func(condition string) source.Edit {
		operands := []string{old, operator, condition}
		if t.guardsUse(condition, old) {
			slices.Reverse(operands)
		}
		return source.Edit{Span: forced.Span, Replacement: strings.Join(operands, " ")}
	}
}

// guardsUse reports whether a condition asks if a value is there that some code reaches into.
func (t templater) guardsUse(condition, code string) bool {
	for _, name := range slices.Concat(variablesOf(code), pathsOf(code, variablesOf(code))) {
		isUsed := strings.Contains(code, name+".") || strings.Contains(code, name+"[")
		asks := func(template string) bool { return fill(template, "$name", name) == condition }
		if isUsed && slices.ContainsFunc(slices.Concat(t.Absent, t.Present), asks) {
			return true
		}
	}
	checks := t.indexChecks(code)
	return slices.Contains(checks, condition) || slices.Contains(checks, t.negated(condition))
}

// newTerms leaves out what a condition has or denies, and adds its comparisons with the values of the failing tests.
func (t templater) newTerms(terms []term, condition string) []term {
	const weightOfValue = 0.7
	set := termSet{}
	for _, term := range terms {
		set.add(term.text, term.weight)
	}
	operands := wholeOperands(condition)
	for _, operand := range operands {
		literal := source.StringLiteral.FindString(operand)
		if literal == "" {
			continue
		}
		for i, value := range valuesLike([]string{literal}, t.failing) {
			set.add(strings.Replace(operand, literal, value, 1), weightOfValue/(1+float64(i)/2))
		}
	}
	for _, operand := range operands {
		delete(set, operand)
		delete(set, t.negated(operand))
	}
	return set.sorted()
}

package repair

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/repair/slips"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// neighbours gives the suspects of a line's function or, outside one, of its statement.
func (s *search) neighbours(l *line) (lines []*line) {
	for _, suspect := range l.file.SuspectsIn(s.facts.Surroundings(l.suspect)) {
		lines = append(lines, s.lines[suspect])
	}
	return lines
}

// list queues the edits of a line, and of its neighbours.
func (s *search) list(ctx context.Context, l *line) error {
	if err := s.draft(ctx, l); err != nil {
		return err
	}
	for _, member := range s.neighbours(l) {
		if member.drafted && !member.listed {
			member.listed = true
			member.queue = append(member.queue, slices.DeleteFunc(slices.Clone(member.singles), (*attempt).hasRun)...)
			s.sortQueue(member)
		}
	}
	return nil
}

// draft finds the edits that list would queue. A plugin parses the whole file for each call.
func (s *search) draft(ctx context.Context, l *line) error {
	if l.drafted {
		return nil
	}
	f := l.file
	first, last := s.facts.Surroundings(l.suspect)
	seen := map[source.Edit]*attempt{}
	for _, edit := range s.editsOf(ctx, f, first, last) {
		own := source.Edit{Span: source.Span(edit.Span), Replacement: string(edit.Replacement)}
		s.addSingle(f, seen, edit.Kind, own, slips.Odds(f.Text, edit))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if s.Order != SourceOrder && s.Order != EvidenceOrder {
		s.addExpected(f, seen, f.LinesSpan(first, last))
	}
	for _, proposed := range s.hostEdits(f, first, last) {
		s.addSingle(f, seen, proposed.kind, proposed.Edit, proposed.odds)
	}
	for _, member := range s.neighbours(l) {
		if !member.drafted && f.IsOutlined {
			member.singles = append(member.singles, s.importAttempts(member)...)
		}
		member.drafted = true
	}
	return nil
}

// hostEdits need a failing test, as most are wrong.
func (s *search) hostEdits(f *diagnose.File, first, last int) []proposedEdit {
	if len(s.failing) == 0 || !f.IsOutlined {
		return nil
	}
	templater := s.templaterOf(f, first, last)
	return slices.Concat(
		s.siblingEdits(f, first, last),
		statedEdits(f.File, f.LinesSpan(first, last), s.failing),
		templater.edits(),
		templater.idioms(),
		patternEdits(f, f.LinesSpan(first, last), s.failing),
		valueEdits(f.File, f.LinesSpan(first, last), s.failing),
		s.vocabulary().spellingEdits(s.codeOf(f), first, last),
		memberEdits(s.codeOf(f), f.LinesSpan(first, last)),
		argumentEdits(s.codeOf(f), s.templatesOf(f), first, last, s.failing),
	)
}

func (s *search) editsOf(ctx context.Context, f *diagnose.File, first, last int) []sdk.Edit {
	if !f.IsOutlined {
		return nil
	}
	plugin := s.Scan.Plugins.ForFile(f.Path)
	if !slices.Contains(plugin.Manifest().Ops, sdk.OpEdits) {
		return nil
	}
	edits, truncated, err := plugin.Edits(ctx, []byte(f.Text), sdk.Span(f.LinesSpan(first, last)), 0)
	switch {
	case ctx.Err() != nil:
		return nil
	case err != nil:
		s.notes.Add("No edits were listed at %s:%d: %v.", f.Path, first, err)
	case truncated:
		s.notes.Add("Only the first %d edits from %s:%d on were listed.", len(edits), f.Path, first)
	}
	return edits
}

// addSingle gives an edit to the line where it first changes the text. Two ways to the same text add up.
func (s *search) addSingle(
	f *diagnose.File,
	seen map[source.Edit]*attempt,
	kind sdk.EditKind,
	edit source.Edit,
	odds float64,
) {
	narrow := edit.Narrow(f.Text)
	suspect, isSuspect := f.SuspectAt(f.LineAt(min(narrow.Start, len(f.Text)-1)))
	if !isSuspect {
		suspect, isSuspect = f.SuspectAt(f.LineAt(edit.Start))
	}
	changesNothing := narrow.Len()+len(narrow.Replacement) == 0
	if !isSuspect || s.lines[suspect].drafted || changesNothing || f.Outline.TouchesTests(sdk.Span(narrow.Span)) {
		return
	}
	if s.Order != EvidenceOrder {
		odds *= s.surpriseAt(f, narrow.Span)
	}
	if same := seen[narrow]; same != nil {
		if !same.hasRun() {
			same.odds += odds
		}
		return
	}
	l := s.lines[suspect]
	seen[narrow] = s.orEarlier(&attempt{kind: kind, lines: []*line{l}, edits: []source.Edit{edit}, odds: odds})
	seen[narrow].judged = seen[narrow].judged || kind == trialExit
	if kind == sdk.ForceCondition || kind == expectedText {
		seen[narrow].urgency = trialUrgency
	}
	l.singles = append(l.singles, seen[narrow])
}

func (s *search) sortQueue(l *line) {
	slices.SortStableFunc(l.queue, func(a, b *attempt) int {
		if s.Order == SourceOrder {
			return a.edits[0].Start - b.edits[0].Start
		}
		return cmp.Compare(b.turn(), a.turn())
	})
}

// surpriseAt favours edits where the model was surprised, which costs nothing to know. It is about 1 on average.
func (s *search) surpriseAt(f *diagnose.File, span source.Span) float64 {
	tokens := s.reader.TokensIn(f.Path, span)
	if len(tokens) == 0 {
		return 1
	}
	nats := 0.0
	for _, token := range tokens[:min(len(tokens), 3)] {
		nats = max(nats, float64(token.Surprisal))
	}
	return 0.5 + min(nats, 6)/4
}

// lexeme matches a token that is a word, in its first group, or an operator.
var lexeme = regexp.MustCompile(`^\s*(?:([\pL\pN_]+)|([-+*/%<>=!&|^~]+))$`)

var wordBefore = regexp.MustCompile(`[\pL\pN_]+$`)

// addExpected puts what the model expected in place of a surprising word or operator.
func (s *search) addExpected(f *diagnose.File, seen map[source.Edit]*attempt, span source.Span) {
	const leastNats, oddsIfCertain, shareIfUnknown = 2, 0.03, 0.1
	for _, token := range s.reader.TokensIn(f.Path, span) {
		actual := lexeme.FindStringSubmatch(f.Slice(token.Span))
		wanted := lexeme.FindStringSubmatch(s.reader.ExpectedText(token))
		if token.Surprisal < leastNats || actual == nil || wanted == nil {
			continue
		}
		isWord := actual[1] != ""
		if isWord != (wanted[1] != "") {
			continue
		}
		start := token.End - len(strings.TrimSpace(actual[0]))
		edit := source.Edit{Span: source.Span{Start: start, End: token.End}, Replacement: strings.TrimSpace(wanted[0])}
		odds := oddsIfCertain * math.Exp(float64(token.ExpectedLogProb))
		if isWord {
			// The token may be only the start of a word.
			edit.End = start + len(source.Identifier.FindString(f.Text[start:]))
			// So may the expected one, which then makes a name that nothing has.
			word := wordBefore.FindString(f.Text[f.LineSpan(f.LineAt(start)).Start:start]) + edit.Replacement
			if _, isNumber := numberIn(word); !isNumber && !s.codeOf(f).names[word] {
				odds *= shareIfUnknown
			}
		}
		s.addSingle(f, seen, expected, edit, odds)
	}
}

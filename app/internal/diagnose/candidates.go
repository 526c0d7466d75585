package diagnose

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/slips"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// list queues the edits of every suspect in the same function as s.
func (c *Case) list(ctx context.Context, s *suspect) error {
	if err := c.draft(ctx, s); err != nil {
		return err
	}
	first, last := s.surroundings()
	for _, member := range s.file.suspects[first : last+1] {
		if member != nil && member.drafted && !member.listed {
			member.listed, member.queue = true, append(member.queue, member.singles...)
			c.sortQueue(member)
		}
	}
	return nil
}

// surroundings are the lines of its function or, outside one, of its statement.
func (s *suspect) surroundings() (first, last int) {
	f, span := s.file, sdk.Span(s.file.LineSpan(s.line))
	if owner := f.owners[s.line]; owner >= 0 {
		span = f.outline.Functions[owner].Span
	} else if statement := f.statements[s.line]; statement >= 0 {
		span = f.outline.Statements[statement].Span
	}
	return f.linesOf(span)
}

// draft finds the edits that list would queue. A plugin parses the whole file for each call.
func (c *Case) draft(ctx context.Context, s *suspect) error {
	if s.drafted {
		return nil
	}
	f := s.file
	first, last := s.surroundings()
	var edits []sdk.Edit
	if f.plugin != nil && slices.Contains(f.plugin.Manifest().Ops, sdk.OpEdits) {
		var truncated bool
		var err error
		if edits, truncated, err = f.plugin.Edits(ctx, []byte(f.Text), sdk.Span(f.LinesSpan(first, last)), 0); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			c.Note("No edits were listed at %s:%d: %v.", f.Path, first, err)
		} else if truncated {
			c.Note("Only the first %d edits from %s:%d on were listed.", len(edits), f.Path, first)
		}
	}
	seen := map[source.Edit]*Attempt{}
	for _, edit := range edits {
		c.queue(f, seen, edit.Kind, source.Edit{Span: source.Span(edit.Span), Replacement: string(edit.Replacement)}, slips.Odds(f.Text, edit))
	}
	if c.Order != SourceOrder && c.Order != EvidenceOrder {
		c.queueExpected(f, seen, f.LinesSpan(first, last))
	}
	for _, member := range f.suspects[first : last+1] {
		if member != nil {
			member.drafted = true
		}
	}
	return nil
}

// queue gives an edit to the line where it first changes the text. Two ways to the same text add up.
func (c *Case) queue(f *suspectFile, seen map[source.Edit]*Attempt, kind sdk.EditKind, edit source.Edit, odds float64) {
	narrow := edit.Narrow(f.Text)
	line := f.LineAt(min(narrow.Start, len(f.Text)-1))
	if f.suspects[line] == nil {
		line = f.LineAt(edit.Start)
	}
	s := f.suspects[line]
	if s == nil || s.drafted || narrow.Len()+len(narrow.Replacement) == 0 || f.outline.TouchesTests(sdk.Span(narrow.Span)) {
		return
	}
	if c.Order != EvidenceOrder {
		odds *= f.surpriseAt(narrow.Span)
	}
	if same := seen[narrow]; same != nil {
		same.odds += odds
		return
	}
	seen[narrow] = &Attempt{Kind: kind, lines: []*suspect{s}, edits: []source.Edit{edit}, odds: odds}
	s.singles = append(s.singles, seen[narrow])
}

func (c *Case) sortQueue(s *suspect) {
	slices.SortStableFunc(s.queue, func(a, b *Attempt) int {
		if c.Order == SourceOrder {
			return a.edits[0].Start - b.edits[0].Start
		}
		return cmp.Compare(b.weight(), a.weight())
	})
}

// tokensIn gives the reader's tokens that touch a span.
func (f *suspectFile) tokensIn(span source.Span) []evidence.Token {
	if f.inspection == nil {
		return nil
	}
	tokens := f.inspection.Tokens
	from := sort.Search(len(tokens), func(i int) bool { return tokens[i].End > span.Start })
	to := sort.Search(len(tokens), func(i int) bool { return tokens[i].Start >= max(span.End, span.Start+1) })
	return tokens[from:max(from, to)]
}

// surpriseAt favours edits where the reader was surprised, which costs nothing to know. It is about 1 on average.
func (f *suspectFile) surpriseAt(span source.Span) float64 {
	tokens := f.tokensIn(span)
	if len(tokens) == 0 {
		return 1
	}
	nats := 0.0
	for _, token := range tokens[:min(len(tokens), 3)] {
		nats = max(nats, float64(token.Surprisal))
	}
	return 0.5 + min(nats, 6)/4
}

var lexeme = regexp.MustCompile(`^\s*(?:([\pL\pN_]+)|([-+*/%<>=!&|^~]+))$`)

// queueExpected puts what the reader expected in place of a surprising word or operator.
func (c *Case) queueExpected(f *suspectFile, seen map[source.Edit]*Attempt, span source.Span) {
	const leastNats, oddsIfCertain = 2, 0.03
	for _, token := range f.tokensIn(span) {
		actual, expected := lexeme.FindStringSubmatch(f.Slice(token.Span)), lexeme.FindStringSubmatch(c.Engine.TokenText(token.Expected))
		if token.Surprisal < leastNats || actual == nil || expected == nil || (actual[1] == "") != (expected[1] == "") {
			continue
		}
		edit := source.Edit{Span: source.Span{Start: token.End - len(strings.TrimSpace(actual[0])), End: token.End}, Replacement: strings.TrimSpace(expected[0])}
		if actual[1] != "" {
			// The token may be only the start of a word.
			edit.End = edit.Start + len(identifier.FindString(f.Text[edit.Start:]))
		}
		c.queue(f, seen, Expected, edit, oddsIfCertain*math.Exp(float64(token.ExpectedLogProb)))
	}
}

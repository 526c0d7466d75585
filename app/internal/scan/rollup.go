package scan

import (
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// rollUp aggregates the token scores of a file into its lines, units and findings.
func (s *scan) rollUp(ctx context.Context, f *openFile) (report.Scored, error) {
	if err := s.estimateUnread(ctx, f); err != nil {
		return report.Scored{}, err
	}
	s.gatherTokens(f)
	if err := s.findSlips(ctx, f); err != nil {
		return report.Scored{}, err
	}
	scored := report.Scored{File: f.entry}
	for i := range f.tokens {
		if !f.tokens[i].IsUnread {
			scored.Tokens++
		}
	}
	lines, findings, err := s.unitsOf(ctx, f, sdk.ByLine, &scored.File)
	for _, line := range lines {
		scored.Lines = append(scored.Lines, line.Line)
		if line.Unread {
			scored.UnreadLines++
		}
	}
	scored.Parts = f.partsOf(scored.Lines)
	scored.Findings = findings
	if err != nil || s.Unit == sdk.ByLine {
		return scored, err
	}
	units, findings, err := s.unitsOf(ctx, f, s.Unit, &scored.File)
	if len(units) > 0 {
		scored.Units = units
		scored.Findings = findings
	} else {
		scored.Notes = append(scored.Notes, fmt.Sprintf("no %s was found, so lines are ranked", s.Unit))
	}
	return scored, err
}

// gatherTokens places the tokens of every window in the file, and weighs each function's together.
func (s *scan) gatherTokens(f *openFile) {
	count := 0
	for _, tokens := range f.windowTokens {
		count += len(tokens)
	}
	f.tokens = make([]score.Token, 0, count)
	for i, w := range f.windows {
		for _, token := range f.windowTokens[i] {
			token.Start = w.Start + token.Start
			token.End = w.Start + token.End
			f.tokens = append(f.tokens, token)
		}
	}
	f.windowTokens = nil
	if s.probe != nil {
		score.Weigh(f.tokens, s.probe.Calibration)
	}
}

// scoredBy gives the file's tokens as plugins take them.
func (f *openFile) scoredBy(scoreOf func(index int) float64) []sdk.Token {
	tokens := make([]sdk.Token, len(f.tokens))
	for i := range tokens {
		tokens[i] = sdk.Token{Span: sdk.Span(f.tokens[i].Span), Score: scoreOf(i)}
	}
	return tokens
}

// tallies sums the evidence of each unit, by its index. It passes each token's index as its score, so that
// sdk.Aggregate assigns tokens to units exactly as it does for plugins.
func (f *openFile) tallies(unit sdk.Unit) (map[int]score.Tally, error) {
	var inOrder []score.Tally
	scores, err := sdk.Aggregate(
		[]byte(f.file.Text),
		f.outline,
		f.scoredBy(func(i int) float64 { return float64(i) }),
		unit,
		func(indexes []float64) float64 {
			var tally score.Tally
			for _, index := range indexes {
				tally.Add(&f.tokens[int(index)])
			}
			inOrder = append(inOrder, tally)
			return 0
		},
	)
	tallies := make(map[int]score.Tally, len(scores))
	for i, value := range scores {
		tallies[value.Index] = inOrder[i]
	}
	return tallies, err
}

// aggregate asks a plugin to reduce the tokens' heat. If that fails, the host does the sums itself, and the entry says
// so.
func (s *scan) aggregate(ctx context.Context, f *openFile, unit sdk.Unit, entry *report.File) ([]sdk.Score, error) {
	text := []byte(f.file.Text)
	tokens := f.scoredBy(func(i int) float64 {
		if s.Method == score.Surprisal {
			return float64(f.tokens[i].Surprisal)
		}
		return f.tokens[i].Mixed(s.mixture)
	})
	if reducer := s.Reduction.Reducer(); len(f.unread) > 0 &&
		reducer != nil { // an estimate is not worth a plugin's time
		return sdk.Aggregate(text, f.outline, tokens, unit, reducer)
	}
	scores, err := f.aggregator.Aggregate(ctx, text, f.outline, tokens, unit, s.Reduction)
	if err == nil || ctx.Err() != nil {
		return scores, err
	}
	reduction := s.Reduction
	if reduction.Reducer() == nil {
		reduction = sdk.Sum
	}
	entry.Notes = append(
		entry.Notes,
		s.pluginFailed(f, err, fmt.Sprintf("bugmap took the %s of each %s itself", reduction, unit)),
	)
	return sdk.Aggregate(text, f.outline, tokens, unit, reduction.Reducer())
}

// pluginFailed tells the user, once for each way of failing, and returns a note for the file.
func (s *scan) pluginFailed(f *openFile, err error, instead string) string {
	f.degraded = true
	kind := err.Error()
	note := fmt.Sprintf("%v; %s", err, instead)
	if failure, ok := errors.AsType[*plugins.Failure](err); ok {
		kind = failure.Plugin + string(failure.Reason)
	}
	s.noticeOnce(kind, f.file.Path+": "+note)
	return note
}

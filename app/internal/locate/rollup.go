package locate

import (
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/report"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// rollUp turns the token scores of a file into its lines, units and findings.
func (s *scan) rollUp(ctx context.Context, f *openFile) (report.Scored, error) {
	scored := report.Scored{File: f.entry}
	var tokens []sdk.Token
	for i, w := range f.windows {
		for _, token := range f.tokens[i] {
			tokens = append(tokens, sdk.Token{Span: sdk.Span{Start: w.Start + token.Start, End: w.Start + token.End}, Score: float64(token.Surprisal)})
		}
	}
	scored.Tokens = len(tokens)

	scores, err := s.aggregate(ctx, f, tokens, sdk.ByLine, &scored.File)
	lines, findings := f.unitsOf(scores, sdk.ByLine)
	for _, line := range lines {
		scored.Lines = append(scored.Lines, line.Line)
	}
	if scored.Findings = findings; err != nil || s.Unit == sdk.ByLine {
		return scored, err
	}

	if scores, err = s.aggregate(ctx, f, tokens, s.Unit, &scored.File); len(scores) > 0 {
		scored.Units, scored.Findings = f.unitsOf(scores, s.Unit)
	} else {
		scored.Notes = append(scored.Notes, fmt.Sprintf("no %s was found, so lines are ranked", s.Unit))
	}
	return scored, err
}

// aggregate asks a plugin. If that fails, the host does the sums itself, and the entry says so.
func (s *scan) aggregate(ctx context.Context, f *openFile, tokens []sdk.Token, unit sdk.Unit, entry *report.File) ([]sdk.Score, error) {
	text := []byte(f.file.Text)
	scores, err := f.aggregator.Aggregate(ctx, text, f.outline, tokens, unit, s.Reduction)
	if err == nil || ctx.Err() != nil {
		return scores, err
	}
	reduction := s.Reduction
	if reduction.Reducer() == nil {
		reduction = sdk.Sum
	}
	entry.Notes = append(entry.Notes, s.pluginFailed(f, err, fmt.Sprintf("bugmap took the %s of each %s itself", reduction, unit)))
	return sdk.Aggregate(text, f.outline, tokens, unit, reduction.Reducer())
}

// pluginFailed tells the user, once for each way of failing, and returns a note for the file.
func (s *scan) pluginFailed(f *openFile, err error, instead string) string {
	f.degraded = true
	kind, note := err.Error(), fmt.Sprintf("%v; %s", err, instead)
	if failure, ok := errors.AsType[*plugins.Failure](err); ok {
		kind = failure.Plugin + string(failure.Reason)
	}
	s.noticeOnce(kind, f.file.Path+": "+note)
	return note
}

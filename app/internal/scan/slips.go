package scan

import (
	"context"
	"slices"
	"sync"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/repair/slips"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

func (s *scan) finderIdentity() string {
	if !s.Slips {
		return ""
	}
	return slips.Identity()
}

// findSlips searches the windows that the model has read. It gathers their candidates into batches, as one window
// leaves most of a GPU idle.
func (s *scan) findSlips(ctx context.Context, f *openFile) error {
	if !s.Slips {
		return nil
	}
	code := sync.OnceValue(func() *slips.Code { return slips.NewCode(f.file, f.outline) })
	windows := f.slipWindows(s.engine)
	batch := slipBatch{}
	for i, w := range windows {
		if _, isSearched := f.slips[i]; isSearched || len(w.Tokens) == 0 || w.Tokens[0].IsUnread {
			continue
		}
		shortlist := Shortlist{Window: w, Candidates: slips.Shipped().Shortlist(code().Candidates(w), s.slipMargin)}
		if !s.fitsBatch(batch.rows + shortlist.mostRows()) {
			if err := s.judge(ctx, f, batch); err != nil {
				return err
			}
			batch = slipBatch{}
		}
		batch.windows = append(batch.windows, i)
		batch.shortlists = append(batch.shortlists, shortlist)
		batch.rows += shortlist.mostRows()
	}
	if err := s.judge(ctx, f, batch); err != nil {
		return err
	}
	for i := range windows {
		f.found = append(f.found, f.slips[i]...)
	}
	return nil
}

// slipBatch is the shortlists of some windows of a file, with the windows' indices.
type slipBatch struct {
	windows    []int
	shortlists []Shortlist
	rows       int
}

// judge has the model read the candidates, and keeps those that are slips.
func (s *scan) judge(ctx context.Context, f *openFile, batch slipBatch) error {
	if batch.rows > 0 {
		s.engineMutex.Lock()
		err := ReadCandidates(ctx, s.engine, s.Cache, f.file, batch.shortlists...)
		s.engineMutex.Unlock()
		if err != nil {
			return err
		}
	}
	for i, shortlist := range batch.shortlists {
		found := slips.Shipped().Slips(f.file, shortlist.Candidates)
		f.slips[batch.windows[i]] = slices.DeleteFunc(found, func(slip *score.Slip) bool {
			return f.isBrokenBy(ctx, slip.Edit)
		})
	}
	return nil
}

// isBrokenBy reports whether less of the file parses with an edit. The finder knows no grammar.
func (f *openFile) isBrokenBy(ctx context.Context, edit source.Edit) bool {
	edited := f.file.Text[:edit.Start] + edit.Replacement + f.file.Text[edit.End:]
	outline, err := f.outliner.Outline(ctx, []byte(edited))
	f.degraded = f.degraded || err != nil
	return err != nil || len(outline.Errors) > len(f.outline.Errors)
}

// slipIn gives the likeliest slip on some lines, or nil.
func (f *openFile) slipIn(lines lineRange) (best *score.Slip) {
	for _, slip := range f.found {
		if lines.first <= slip.Line && slip.Line <= lines.last && (best == nil || slip.Margin > best.Margin) {
			best = slip
		}
	}
	return best
}

// slipWindows gives the windows of a file whose tokens have been gathered.
func (f *openFile) slipWindows(eng *engine.Engine) []slips.Window {
	windows := make([]slips.Window, len(f.windows))
	tokens := f.tokens
	for i, w := range f.windows {
		count := slices.IndexFunc(tokens, func(t score.Token) bool { return t.Start >= w.End })
		if count < 0 {
			count = len(tokens)
		}
		windows[i] = slips.Window{Start: w.Start, Tokens: tokens[:count], TextOf: eng.TokenText}
		tokens = tokens[count:]
	}
	return windows
}

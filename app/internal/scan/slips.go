package scan

import (
	"context"
	"slices"
	"sync"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/repair/slips"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
)

// variantFormat is part of the keys of the readings of candidates.
const variantFormat = "variant/2"

func (s *scan) finderIdentity() string {
	if !s.Slips {
		return ""
	}
	return slips.Identity()
}

// findSlips searches the windows that the model has read.
func (s *scan) findSlips(ctx context.Context, f *openFile) error {
	if !s.Slips {
		return nil
	}
	code := sync.OnceValue(func() *slips.Code { return slips.NewCode(f.file, f.outline) })
	for i, w := range f.slipWindows(s.engine) {
		if _, isSearched := f.slips[i]; !isSearched && len(w.Tokens) > 0 && !w.Tokens[0].IsUnread {
			found, err := s.slipsIn(ctx, f, code(), w)
			if err != nil {
				return err
			}
			f.slips[i] = found
		}
		f.found = append(f.found, f.slips[i]...)
	}
	return nil
}

func (s *scan) slipsIn(ctx context.Context, f *openFile, code *slips.Code, w slips.Window) ([]*score.Slip, error) {
	finder := slips.Shipped()
	candidates := finder.Shortlist(code.Candidates(w), s.slipMargin)
	if len(candidates) == 0 {
		return nil, nil
	}
	s.engineMutex.Lock()
	err := ReadCandidates(ctx, s.engine, s.Cache, f.file, w, candidates)
	s.engineMutex.Unlock()
	found := finder.Slips(f.file, candidates)
	return slices.DeleteFunc(found, func(slip *score.Slip) bool { return f.isBrokenBy(ctx, slip.Edit) }), err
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
		line := f.file.LineAt(slip.Edit.Start)
		if lines.first <= line && line <= lines.last && (best == nil || slip.Margin > best.Margin) {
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

// ReadCandidates has the model read a window with each candidate, unless the cache has that reading.
func ReadCandidates(
	ctx context.Context,
	eng *engine.Engine,
	store *cache.Store,
	file *source.File,
	w slips.Window,
	candidates []slips.Candidate,
) error {
	original := file.Text[w.Start:w.Tokens[len(w.Tokens)-1].End]
	keyOf := func(variant string) cache.Key {
		return cache.KeyOf(variantFormat, eng.ReaderIdentity(), original, variant)
	}
	var variants []string
	var unread []*slips.Candidate
	for i := range candidates {
		c := &candidates[i]
		variant := file.Text[w.Start:c.Start] + c.Replacement + file.Text[c.End:c.ReadUntil(w)]
		data, _ := store.Get(keyOf(variant))
		tokens, isKept := decodeTokens(data)
		switch {
		case isKept:
			c.AddReading(file, w, tokens)
		case len(variant) <= eng.WindowBytes():
			variants = append(variants, variant)
			unread = append(unread, c)
		}
	}
	if len(unread) == 0 {
		return nil
	}
	readings, err := eng.ReadVariants(ctx, original, variants)
	for i, tokens := range readings {
		_ = store.Put(keyOf(variants[i]), encodeTokens(tokens)) // the scan tells of a cache that cannot be written
		unread[i].AddReading(file, w, tokens)
	}
	return err
}

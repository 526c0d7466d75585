package scan

import (
	"context"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/repair/slips"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
)

// variantFormat is part of the keys of the readings of candidates.
const variantFormat = "variant/2"

// Shortlist is the candidates for a slip in one window that the model is to read.
type Shortlist struct {
	Window     slips.Window
	Candidates []slips.Candidate
}

// mostRows is about the most rows of a batch that reading it takes.
func (s Shortlist) mostRows() int {
	const candidateRows = 32
	if len(s.Candidates) == 0 {
		return 0
	}
	return len(s.Window.Tokens) + candidateRows*len(s.Candidates)
}

// unreadCandidate is one whose reading the cache lacks.
type unreadCandidate struct {
	*slips.Candidate
	window slips.Window
	key    cache.Key
}

// ReadCandidates has the model read each window with each of its candidates, in one batch. It leaves out the readings
// that the cache has.
func ReadCandidates(
	ctx context.Context,
	eng *engine.Engine,
	store *cache.Store,
	file *source.File,
	shortlists ...Shortlist,
) error {
	identity := eng.ReaderIdentity()
	var texts []engine.Varied
	var unread []unreadCandidate
	for _, shortlist := range shortlists {
		w := shortlist.Window
		text := engine.Varied{Original: file.Text[w.Start:w.Tokens[len(w.Tokens)-1].End]}
		for i := range shortlist.Candidates {
			c := &shortlist.Candidates[i]
			variant := file.Text[w.Start:c.Start] + c.Replacement + file.Text[c.End:c.ReadUntil(w)]
			key := cache.KeyOf(variantFormat, identity, text.Original, variant)
			data, _ := store.Get(key)
			tokens, isKept := decodeTokens(data)
			switch {
			case isKept:
				c.AddReading(file, w, tokens)
			case len(variant) <= eng.WindowBytes():
				text.Variants = append(text.Variants, variant)
				unread = append(unread, unreadCandidate{Candidate: c, window: w, key: key})
			}
		}
		if len(text.Variants) > 0 {
			texts = append(texts, text)
		}
	}
	if len(unread) == 0 {
		return nil
	}
	readings, err := eng.ReadVariants(ctx, texts)
	isSameReader := eng.ReaderIdentity() == identity // or else a GPU failed, and another device read them
	for i, tokens := range readings {
		if isSameReader {
			_ = store.Put(unread[i].key, encodeTokens(tokens)) // the scan tells of a cache that cannot be written
		}
		unread[i].AddReading(file, unread[i].window, tokens)
	}
	return err
}

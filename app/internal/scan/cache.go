package scan

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"fmt"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
)

// The cache has two levels. Windows make an edit cheap and let a killed scan resume. Whole files let an unchanged tree
// skip the plugins too. Each format is part of its keys: change it with the encoding, or with anything in this package
// that affects the result.
const (
	windowFormat = "window/2"
	fileFormat   = "file/5"
)

// storedToken has a fixed size.
type storedToken struct {
	Start, End uint32
	score.TokenScores
}

// keyOfText hashes all of the engine's input for a window.
func keyOfText(w engine.Window) cache.Key {
	return cache.KeyOf(w.Text, fmt.Sprint(w.ContextBytes, w.Lines))
}

func windowKey(identity string, text cache.Key) cache.Key {
	return cache.KeyOf(windowFormat, identity, string(text[:]))
}

func (s *scan) storeWindow(identity string, text cache.Key, tokens []score.Token) {
	if s.Cache == nil {
		return
	}
	stored := make([]storedToken, len(tokens))
	for i, token := range tokens {
		stored[i] = storedToken{uint32(token.Start), uint32(token.End), token.TokenScores}
	}
	data, err := binary.Append(nil, binary.LittleEndian, stored)
	s.reportCacheError(cmp.Or(err, s.Cache.Put(windowKey(identity, text), data)))
}

// loadWindow can trust what it gets: the cache checks an entry against its key.
func (s *scan) loadWindow(text cache.Key) ([]score.Token, bool) {
	data, found := s.Cache.Get(windowKey(s.identity, text))
	stored := make([]storedToken, len(data)/binary.Size(storedToken{}))
	_, err := binary.Decode(data, binary.LittleEndian, stored)
	tokens := make([]score.Token, len(stored))
	for i, token := range stored {
		tokens[i] = score.Token{
			Span:        source.Span{Start: int(token.Start), End: int(token.End)},
			TokenScores: token.TokenScores,
		}
	}
	return tokens, found && err == nil
}

func (s *scan) fileKey(f *openFile) cache.Key {
	outliner := ""
	if f.outliner != nil {
		outliner = f.outliner.Hash() + f.outliner.Manifest().Language
	}
	return cache.KeyOf(
		fileFormat,
		windowFormat,
		s.identity,
		outliner,
		f.aggregator.Hash(),
		fmt.Sprintln(s.Unit, s.Reduction, s.Method, s.Context),
		f.file.Text,
	)
}

func (s *scan) storeFile(f *openFile, scored report.Scored) {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(scored); err == nil && !f.degraded {
		s.reportCacheError(s.Cache.Put(s.fileKey(f), data.Bytes()))
	}
}

func (s *scan) loadFile(f *openFile) (scored report.Scored, found bool) {
	data, found := s.Cache.Get(s.fileKey(f))
	found = found && gob.NewDecoder(bytes.NewReader(data)).Decode(&scored) == nil
	return scored, found
}

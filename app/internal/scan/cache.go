package scan

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
)

// The cache has two levels. Windows make an edit cheap and let a killed scan resume. Whole files let an unchanged tree
// skip the plugins too. Each format is part of its keys: change it with the encoding, or with anything in this package
// that affects the result.
const (
	windowFormat = "window/3"
	fileFormat   = "file/9"
)

// storedToken has a fixed size.
type storedToken struct {
	Start, End uint32
	score.TokenScores
}

func encodeTokens(tokens []score.Token) []byte {
	stored := make([]storedToken, len(tokens))
	for i, token := range tokens {
		stored[i] = storedToken{uint32(token.Start), uint32(token.End), token.TokenScores}
	}
	data, _ := binary.Append(nil, binary.LittleEndian, stored) // they have a fixed size
	return data
}

// decodeTokens can trust what it gets: the cache checks an entry against its key.
func decodeTokens(data []byte) (tokens []score.Token, hasAny bool) {
	stored := make([]storedToken, len(data)/binary.Size(storedToken{}))
	_, err := binary.Decode(data, binary.LittleEndian, stored)
	tokens = make([]score.Token, len(stored))
	for i, token := range stored {
		tokens[i] = score.Token{
			Span:        source.Span{Start: int(token.Start), End: int(token.End)},
			TokenScores: token.TokenScores,
		}
	}
	return tokens, err == nil && len(tokens) > 0
}

// keyOfText hashes all of the engine's input for a window.
func keyOfText(w engine.Window) cache.Key {
	return cache.KeyOf(w.Text, fmt.Sprint(w.ContextBytes, w.Lines))
}

func windowKey(identity string, text cache.Key) cache.Key {
	return cache.KeyOf(windowFormat, identity, string(text[:]))
}

func (s *scan) storeWindow(f *openFile, identity string, text cache.Key, tokens []score.Token) {
	err := s.Cache.Put(windowKey(identity, text), encodeTokens(tokens))
	s.reportCacheError(err)
	if isLost := s.Cache == nil || err != nil || identity != s.identity; isLost && len(f.unread) > 0 {
		f.read[text] = tokens
	}
}

func (s *scan) loadWindow(f *openFile, text cache.Key) ([]score.Token, bool) {
	if tokens, found := f.read[text]; found {
		return tokens, true
	}
	data, _ := s.Cache.Get(windowKey(s.identity, text))
	return decodeTokens(data)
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
		s.finderIdentity(),
		f.file.Text,
	)
}

// storeResult keeps a file's scores or its estimate, unless something failed on the way to them.
func (s *scan) storeResult(f *openFile, key cache.Key, result any) {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(result); err == nil && !f.degraded {
		s.reportCacheError(s.Cache.Put(key, data.Bytes()))
	}
}

func loadResult[T any](store *cache.Store, key cache.Key) (result T, found bool) {
	data, found := store.Get(key)
	found = found && gob.NewDecoder(bytes.NewReader(data)).Decode(&result) == nil
	return result, found
}

package locate

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"strconv"

	"bugmap/app/internal/cache"
	"bugmap/app/internal/evidence"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// The cache has two levels. Windows make an edit cheap and let a killed scan resume. Whole files
// spare an unchanged tree the plugins too. Each format is part of its keys: change it with the
// encoding, or with anything in this package that shapes the result.
const (
	windowFormat = "window/1"
	fileFormat   = "file/1"
)

// storedTokenBytes holds a token's start, end and surprisal.
const storedTokenBytes = 12

func windowKey(identity string, file *source.File, w window) cache.Key {
	return cache.KeyOf(windowFormat, identity, strconv.Itoa(w.contextBytes), file.Slice(w.Span))
}

func (s *scan) rememberWindow(identity string, file *source.File, w window, tokens []evidence.Token) {
	data := make([]byte, 0, storedTokenBytes*len(tokens))
	for _, token := range tokens {
		for _, field := range [...]uint32{uint32(token.Start), uint32(token.End), math.Float32bits(token.Surprisal)} {
			data = binary.LittleEndian.AppendUint32(data, field)
		}
	}
	s.cacheTrouble(s.Cache.Put(windowKey(identity, file, w), data))
}

// recallWindow can trust what it gets: the cache checks an entry against its key.
func (s *scan) recallWindow(file *source.File, w window) ([]evidence.Token, bool) {
	data, found := s.Cache.Get(windowKey(s.identity, file, w))
	tokens := make([]evidence.Token, len(data)/storedTokenBytes)
	for i := range tokens {
		field := func(index int) uint32 { return binary.LittleEndian.Uint32(data[i*storedTokenBytes+4*index:]) }
		tokens[i] = evidence.Token{Span: source.Span{Start: int(field(0)), End: int(field(1))}, Surprisal: math.Float32frombits(field(2))}
	}
	return tokens, found
}

func (s *scan) fileKey(f *openFile) cache.Key {
	outliner := ""
	if f.outliner != nil {
		outliner = f.outliner.Hash() + f.outliner.Manifest().Language
	}
	return cache.KeyOf(fileFormat, windowFormat, s.identity, outliner, f.aggregator.Hash(), string(s.Unit), string(s.Reduction), f.file.Text)
}

func (s *scan) rememberFile(f *openFile, scored report.Scored) {
	if data, err := json.Marshal(scored); err == nil && !f.degraded {
		s.cacheTrouble(s.Cache.Put(s.fileKey(f), data))
	}
}

func (s *scan) recallFile(f *openFile) (scored report.Scored, found bool) {
	data, found := s.Cache.Get(s.fileKey(f))
	found = found && json.Unmarshal(data, &scored) == nil
	return scored, found
}

package locate

import (
	"encoding/binary"
	"math"
	"strconv"

	"bugmap/app/internal/cache"
	"bugmap/app/internal/evidence"
	"bugmap/app/internal/source"
)

// storedFormat is part of every key. Change it with the encoding, or with how windows are read.
const storedFormat = "tokens/1"

// storedTokenBytes holds a token's start, end and surprisal.
const storedTokenBytes = 12

func keyOf(identity string, file *source.File, w window) cache.Key {
	return cache.KeyOf(storedFormat, identity, strconv.Itoa(w.contextBytes), file.Slice(w.Span))
}

func encodeTokens(tokens []evidence.Token) []byte {
	data := make([]byte, 0, storedTokenBytes*len(tokens))
	for _, token := range tokens {
		for _, field := range [...]uint32{uint32(token.Start), uint32(token.End), math.Float32bits(token.Surprisal)} {
			data = binary.LittleEndian.AppendUint32(data, field)
		}
	}
	return data
}

// decodeTokens reads the tokens of a window of the given length, and reports whether they fit it.
func decodeTokens(data []byte, length int) ([]evidence.Token, bool) {
	tokens := make([]evidence.Token, len(data)/storedTokenBytes)
	for i := range tokens {
		field := func(index int) uint32 { return binary.LittleEndian.Uint32(data[i*storedTokenBytes+4*index:]) }
		if field(0) >= field(1) || field(1) > uint32(length) {
			return nil, false
		}
		tokens[i] = evidence.Token{Span: source.Span{Start: int(field(0)), End: int(field(1))}, Surprisal: math.Float32frombits(field(2))}
	}
	return tokens, len(data)%storedTokenBytes == 0
}

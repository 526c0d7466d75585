package gguf

import (
	"encoding/binary"
	"fmt"
	"math"
)

// The types of value that are not unsigned numbers.
const (
	typeInt32   = 5
	typeFloat32 = 6
	typeString  = 8
	typeArray   = 9
	typeFloat64 = 12
)

// typeBytes is the size of a value of each type, or 0 where that varies.
var typeBytes = [...]uint64{1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8}

// value is an item of metadata, or an array of them. It stays in the file until it is asked for.
type value struct {
	kind  uint64
	count int
	data  []byte
}

// cursor reads a header. After its first error it gives zeros.
type cursor struct {
	rest       []byte
	err, short error
}

func (c *cursor) fail(format string, values ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, values...)
	}
}

func (c *cursor) take(size uint64) (taken []byte) {
	if size > uint64(len(c.rest)) {
		c.fail("%w", c.short)
	}
	if c.err == nil {
		taken, c.rest = c.rest[:size], c.rest[size:]
	}
	return taken
}

func (c *cursor) number(size uint64) uint64 {
	var padded [8]byte
	copy(padded[:], c.take(size))
	return binary.LittleEndian.Uint64(padded[:])
}

func (c *cursor) count(what string, limit uint64) int {
	count := c.number(8)
	if count > limit {
		c.fail("it claims %d %s, and the limit is %d", count, what, limit)
		return 0
	}
	return int(count)
}

func (c *cursor) name() string { return string(c.take(uint64(c.count("bytes in a name", 256)))) }

func (c *cursor) value() value {
	v := value{kind: c.number(4), count: 1}
	if v.kind == typeArray {
		v.kind, v.count = c.number(4), c.count("items in an array", itemsLimit)
	}
	start := c.rest
	switch {
	case v.kind == typeString:
		for i := 0; i < v.count && c.err == nil; i++ {
			c.take(c.number(8))
		}
	case v.kind >= uint64(len(typeBytes)) || v.kind == typeArray:
		c.fail("its metadata has a value of the unknown type %d", v.kind)
	default:
		c.take(uint64(v.count) * typeBytes[v.kind])
	}
	v.data = start[:len(start)-len(c.rest)]
	return v
}

// The accessors give nothing for a key that is absent or of another type.

func (f *File) texts(key string) (texts []string) {
	v := f.metadata[key]
	for c := (cursor{rest: v.data}); v.kind == typeString && len(texts) < v.count; {
		texts = append(texts, string(c.take(c.number(8))))
	}
	return texts
}

func (f *File) text(key string) string { return append(f.texts(key), "")[0] }

func (f *File) numbers(key string) (numbers []float64) {
	v := f.metadata[key]
	for c := (cursor{rest: v.data}); v.kind != typeString && len(numbers) < v.count; {
		bits := c.number(typeBytes[v.kind])
		number := float64(bits)
		switch v.kind {
		case typeInt32:
			number = float64(int32(bits))
		case typeFloat32:
			number = float64(math.Float32frombits(uint32(bits)))
		case typeFloat64:
			number = math.Float64frombits(bits)
		}
		numbers = append(numbers, number)
	}
	return numbers
}

func (f *File) number(key string) float64 { return append(f.numbers(key), 0)[0] }

func (f *File) whole(key string) int { return int(min(max(f.number(key), -1), math.MaxInt32)) }

package tensor

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"
)

// Encoding is how a file stores numbers. All are little-endian.
type Encoding int

// The encodings of weights. Those from Q80 on are llama.cpp's blocks of small integers: Q8_0, Q4_0 and so on.
const (
	F32 Encoding = iota
	F16
	BF16
	Q80
	Q40
	Q41
	Q50
	Q51
	Q4K
	Q5K
	Q6K
)

func (e Encoding) isKnown() bool { return e >= 0 && int(e) < len(blockFormats) }

// String gives the name that files and tools use.
func (e Encoding) String() string {
	if !e.isKnown() {
		return fmt.Sprint(int(e))
	}
	return blockFormats[e].name
}

// RowBytes is the size of a row of so many values, or 0 if they do not make whole blocks.
func (e Encoding) RowBytes(cols int) int {
	if !e.isKnown() || cols%blockFormats[e].values != 0 {
		return 0
	}
	return cols / blockFormats[e].values * blockFormats[e].bytes
}

// IsQuantised reports whether rows are blocks of small integers.
func (e Encoding) IsQuantised() bool { return e >= Q80 }

// IsFourBit reports whether rows are groups whose values are under 16.
func (e Encoding) IsFourBit() bool { return e == Q40 || e == Q41 || e == Q4K }

// Use says what a constant is for, so that a device keeps only the forms that it needs.
type Use int

// The uses of a constant, which combine with |.
const (
	// Product is the transposed B of a MatMul, or the Vocabulary of LogProbs.
	Product Use = 1 << iota
	// Lookup is the Table of a Gather.
	Lookup
)

// Weights is a row-major matrix on the host, as a model file stores it.
type Weights struct {
	Rows, Cols int
	Encoding   Encoding
	Data       []byte
	Use        Use
}

// WeightsOf encodes float32 values as weights.
func WeightsOf(rows, cols int, values []float32, use Use) Weights {
	data := make([]byte, 4*len(values))
	for i, value := range values {
		binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(value))
	}
	return Weights{Rows: rows, Cols: cols, Encoding: F32, Data: data, Use: use}
}

// Check reports weights that a device cannot load.
func (w Weights) Check() error {
	if !w.Encoding.isKnown() || w.Use&(Product|Lookup) == 0 {
		return fmt.Errorf("weights have encoding %d and use %d", w.Encoding, w.Use)
	}
	if w.Rows <= 0 || w.rowBytes() <= 0 || len(w.Data) != w.Rows*w.rowBytes() {
		return fmt.Errorf("weights of %dx%d cannot fill %d bytes", w.Rows, w.Cols, len(w.Data))
	}
	return nil
}

// Row returns the stored bytes of one row.
func (w Weights) Row(row int) []byte {
	return w.Data[row*w.rowBytes():][:w.rowBytes()]
}

// DecodeRow writes one row into out[:Cols].
func (w Weights) DecodeRow(out []float32, row int) {
	data, out := w.Row(row), out[:w.Cols]
	format := blockFormats[w.Encoding]
	switch {
	case w.Encoding == F32:
		for i := range out {
			out[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	case w.Encoding == F16:
		for i := range out {
			out[i] = half(data[2*i:])
		}
	case w.Encoding == BF16:
		for i := range out {
			out[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		}
	case format.group != nil:
		for index, group := range w.Groups(row) {
			for i, value := range group.Values {
				out[index*GroupValues+i] = group.Scale*float32(value) + group.Offset
			}
		}
	default:
		for block := range w.Cols / format.values {
			format.decode(out[block*format.values:], data[block*format.bytes:])
		}
	}
}

// Groups gives the groups of one row, with their indices. The encoding has four or five bits.
func (w Weights) Groups(row int) iter.Seq2[int, Group] {
	data, format := w.Row(row), blockFormats[w.Encoding]
	perBlock := format.values / GroupValues
	return func(yield func(int, Group) bool) {
		for block := range w.Cols / format.values {
			for i := range perBlock {
				if !yield(block*perBlock+i, format.group(data[block*format.bytes:], i)) {
					return
				}
			}
		}
	}
}

func (w Weights) rowBytes() int { return w.Encoding.RowBytes(w.Cols) }

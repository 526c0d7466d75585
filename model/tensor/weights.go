package tensor

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/x448/float16"
)

// Encoding is how a file stores numbers. All are little-endian.
type Encoding int

// The encodings of weights.
const (
	F32 Encoding = iota
	F16
	BF16
)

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
	if w.Encoding < F32 || w.Encoding > BF16 || w.Use&(Product|Lookup) == 0 {
		return fmt.Errorf("weights have encoding %d and use %d", w.Encoding, w.Use)
	}
	if w.Rows <= 0 || w.Cols <= 0 || len(w.Data) != w.Rows*w.rowBytes() {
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
	switch w.Encoding {
	case F32:
		for i := range out {
			out[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	case F16:
		for i := range out {
			out[i] = float16.Frombits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		}
	case BF16:
		for i := range out {
			out[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		}
	}
}

func (w Weights) rowBytes() int {
	if w.Encoding == F32 {
		return 4 * w.Cols
	}
	return 2 * w.Cols
}

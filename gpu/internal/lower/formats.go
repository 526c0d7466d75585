package lower

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/x448/float16"

	"bugmap/model/tensor"
)

// format is how a row of weights is stored on the device, as formats.glsl reads it.
type format int

const (
	halves format = iota
	eightBits
	fourBits
)

// groupWordBytes is the size of a group's scale and offset.
const groupWordBytes = 4

// formatOn is the format of weights on a tier. Four bits stay as they are, and five to eight take eight. A table of floats
// that is only looked up is not rounded to eight, which would save no time.
func formatOn(tier Tier, weights tensor.Weights) format {
	switch {
	case weights.Encoding.IsFourBit():
		return fourBits
	case weights.Encoding.IsQuantised(), tier == Dot && weights.Use&tensor.Product != 0:
		return eightBits
	}
	return halves
}

func (f format) valuesBytes(depth int) int { return 2 * depth >> f }

// rowBytes is a whole number of uvec4s.
func (f format) rowBytes(depth int) int {
	if f == halves {
		return f.valuesBytes(depth)
	}
	return f.valuesBytes(depth) + 16*blocks(depth/tensor.GroupValues*groupWordBytes, 16)
}

// weightBytes is the room that one weight takes.
func (f format) weightBytes() float64 {
	const depth = 4 * tensor.GroupValues // needs no padding
	return float64(f.rowBytes(depth)) / depth
}

// rowWriter converts rows of weights. It leaves the padding of a row as it was.
type rowWriter struct {
	weights tensor.Weights
	format  format
	// decoded has the padded depth.
	decoded []float32
}

func newRowWriter(weights tensor.Weights, f format) rowWriter {
	return rowWriter{weights: weights, format: f, decoded: make([]float32, paddedDepth(weights.Cols))}
}

func (w rowWriter) write(out []byte, row int) {
	valuesEnd := w.format.valuesBytes(len(w.decoded))
	switch w.format {
	case halves:
		w.writeHalves(out, row)
	case eightBits:
		w.writeEightBits(out[:valuesEnd], out[valuesEnd:], row)
	case fourBits:
		w.writeFourBits(out[:valuesEnd], out[valuesEnd:], row)
	}
}

// halfOfBF16 is several times quicker than converting each weight.
var halfOfBF16 = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for bits := range table {
		table[bits] = float16.Fromfloat32(math.Float32frombits(uint32(bits) << 16)).Bits()
	}
	return &table
})

func (w rowWriter) writeHalves(out []byte, row int) {
	if w.weights.Encoding == tensor.BF16 {
		data, table := w.weights.Row(row), halfOfBF16()
		for at := 0; at < len(data); at += 2 {
			binary.LittleEndian.PutUint16(out[at:], table[binary.LittleEndian.Uint16(data[at:])])
		}
		return
	}
	w.weights.DecodeRow(w.decoded, row)
	for i, value := range w.decoded {
		putHalf(out[2*i:], value)
	}
}

func putHalf(out []byte, value float32) {
	binary.LittleEndian.PutUint16(out, float16.Fromfloat32(value).Bits())
}

func (w rowWriter) writeEightBits(values, groupWords []byte, row int) {
	w.weights.DecodeRow(w.decoded, row)
	for index := range len(w.decoded) / tensor.GroupValues {
		group := w.decoded[index*tensor.GroupValues:][:tensor.GroupValues]
		// Compared by its bits, a NaN is the largest magnitude, and so is not lost.
		largest := math.Float32bits(1e-30)
		for _, value := range group {
			largest = max(largest, math.Float32bits(value)&math.MaxInt32)
		}
		scale := math.Float32frombits(largest) / math.MaxInt8
		binary.LittleEndian.PutUint32(groupWords[index*groupWordBytes:], math.Float32bits(scale))
		inverse, out := 1/scale, values[index*tensor.GroupValues:][:tensor.GroupValues]
		for i, value := range group {
			out[i] = byte(int32(math.RoundToEven(float64(value * inverse))))
		}
	}
}

func (w rowWriter) writeFourBits(values, groupWords []byte, row int) {
	for index, group := range w.weights.Groups(row) {
		putHalf(groupWords[index*groupWordBytes:], group.Scale)
		putHalf(groupWords[index*groupWordBytes+2:], group.Offset)
		for first := 0; first < tensor.GroupValues; first += 8 {
			low := binary.LittleEndian.Uint32(group.Values[first:])
			high := binary.LittleEndian.Uint32(group.Values[first+4:])
			binary.LittleEndian.PutUint32(values[(index*tensor.GroupValues+first)/2:], low|high<<4)
		}
	}
}

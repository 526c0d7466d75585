package kernel

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// Weights of four bits are multiplied as their file has them, in groups that each have a scale and an offset. They cannot
// be rotated without rounding them again, so the activations have a scale for each group too.
const (
	groupValues = 32
	// activationGroupBytes holds a signed byte for each value, and two float32s: their scale, and their scaled sum.
	activationGroupBytes = groupValues + 8
	// weightGroupBytes holds, for one column, two float16s and half a byte for each value.
	weightGroupBytes = 4 + groupValues/2
	// FourBitBytes is the room that one weight takes.
	FourBitBytes = float64(weightGroupBytes) / groupValues
)

// HasFourBit reports whether the set has ProductFourBit.
func (s *Set) HasFourBit() bool { return s.fourBit.tile != nil }

// FourBitRowBytes is the size of a row from QuantizeGroups.
func FourBitRowBytes(depth int) int { return depth / groupValues * activationGroupBytes }

// FourBitPanelBytes is the size of a panel from PackGroup.
func (s *Set) FourBitPanelBytes(depth int) int {
	return s.PanelCols * depth / groupValues * weightGroupBytes
}

// QuantizeGroups writes x, which is whole groups, as one row of the left side of ProductFourBit.
func (s *Set) QuantizeGroups(out []byte, x []float32) {
	for index := range len(x) / groupValues {
		values, group := x[index*groupValues:][:groupValues], out[index*activationGroupBytes:]
		// Compared as integers, a NaN is the largest magnitude, and so is not lost.
		var largest uint32
		for _, value := range values {
			largest = max(largest, math.Float32bits(value)&math.MaxInt32)
		}
		scale := math.Float32frombits(largest) / math.MaxInt8
		sum := s.round(group, values, scale, 0)
		binary.LittleEndian.PutUint32(group[groupValues:], math.Float32bits(scale))
		binary.LittleEndian.PutUint32(group[groupValues+4:], math.Float32bits(scale*float32(sum)))
	}
}

// PackGroup writes one group of one column of a panel.
//
// A group is every column's scale, every column's offset, and four rows of four bytes a column. In each of those rows,
// the low halves of the bytes are four values, and the high halves the next four.
func (s *Set) PackGroup(panel []byte, col, index int, scale, offset float32, values *[groupValues]byte) {
	group := panel[index*s.PanelCols*weightGroupBytes:]
	binary.LittleEndian.PutUint16(group[2*col:], float16.Fromfloat32(scale).Bits())
	binary.LittleEndian.PutUint16(group[2*(s.PanelCols+col):], float16.Fromfloat32(offset).Bits())
	for row := range groupValues / 8 {
		low, high := binary.LittleEndian.Uint32(values[8*row:]), binary.LittleEndian.Uint32(values[8*row+4:])
		binary.LittleEndian.PutUint32(group[4*((1+row)*s.PanelCols+col):], low|high<<4)
	}
}

// ProductFourBit computes at least the first count rows of a tile. Both out and rows have room for TileRows rows.
func (s *Set) ProductFourBit(out []float32, outStride int, rows []byte, count int, panel []byte, depth int) {
	stride, groups := FourBitRowBytes(depth), depth/groupValues
	rows, panel = rows[:TileRows*stride], panel[:s.FourBitPanelBytes(depth)]
	if count > mostSingleRows {
		count = TileRows
	}
	for row := range count {
		clear(out[row*outStride:][:s.PanelCols])
	}
	if count == TileRows {
		s.fourBit.tile(&out[0], 4*outStride, &rows[0], stride, &panel[0], groups)
		return
	}
	for row := range count {
		s.fourBit.row(&out[row*outStride], 0, &rows[row*stride], 0, &panel[0], groups)
	}
}

package kernel

import (
	"encoding/binary"
	"math"
	"slices"
)

// Block is the run of values that is rotated as one. The depth of an integer product is padded to it.
//
// A few huge activations would use up a row's eight bits. So both sides of a product go through a
// Hadamard transform, which leaves dot products alone (but for a factor of Block) and spreads each
// outlier over its block. One scale then serves a whole row, and the inner loop is integers only.
const Block = 64

// weightLimit bounds a quantised weight.
const weightLimit = 127

// smallestScale keeps the factor of a row of zeros finite.
const smallestScale = 1e-30

// RowBytes is the size of a quantised row. It is an odd number of cache lines, or else the rows of a tile can compete for
// the same few sets of the cache, which halves the speed of a grouped product at a depth of 8,192.
func (s *Set) RowBytes(depth int) int {
	const cacheLine = 64
	bytes := depth
	if s.grouped != nil {
		bytes += depth / groupSteps
	}
	return RoundUp(bytes, cacheLine) | cacheLine
}

// QuantizeRow writes x, whose length is a multiple of Block, as one row of the left side of
// ProductInt8, and returns the row's scale. It overwrites spare, which may be x.
func (s *Set) QuantizeRow(out []byte, x, spare []float32) float32 {
	spare = spare[:len(x)]
	largest := s.rotate(spare, x)
	if s.grouped != nil {
		return s.quantizeGrouped(out, spare, largest)
	}
	scale := largest / float32(s.activationLimit)
	s.round(out, spare, scale, s.activationOffset())
	return scale
}

// activationOffset is added to each quantised activation, where the product needs it not to be negative.
func (s *Set) activationOffset() int32 {
	if s.signed {
		return 0
	}
	return s.activationLimit
}

// PanelBytes is the size of a packed panel.
func (s *Set) PanelBytes(depth int) int { return s.PanelCols * (8 + depth) }

// PackColumn writes x, whose length is a multiple of Block, as one column of a panel. It overwrites
// x and the spares, which are as long.
//
// A panel is rows of four bytes a column: an int32 that cancels the offset of the activations, a
// float32 scale, and then four weights a row.
func (s *Set) PackColumn(panel []byte, col int, x, spare []float32, spareBytes []byte) {
	largest := s.rotate(x, x)
	if s.grouped != nil {
		s.packGrouped(panel[4*col:], x, largest, spareBytes)
		return
	}
	scale := largest / weightLimit
	if s.pairLimit > 0 {
		pairs := spare[:len(x)-1]
		s.AddScaled(pairs, x, x[1:], 1)
		highest := s.Highest(pairs)
		s.AddScaled(pairs, pairs, pairs, -2)
		scale = max(scale, max(highest, s.Highest(pairs))/float32(s.pairLimit))
	}
	sum := s.round(spareBytes, x, scale, 0)

	stride := 4 * s.PanelCols
	column := panel[4*col:]
	binary.LittleEndian.PutUint32(column, uint32(-s.activationOffset()*sum))
	binary.LittleEndian.PutUint32(column[stride:], math.Float32bits(scale/Block))
	for step := range len(x) / 4 {
		*(*[4]byte)(column[(2+step)*stride:]) = [4]byte(spareBytes[4*step:])
	}
}

// rotate applies the Hadamard transform to each block, and returns the largest magnitude written.
func (s *Set) rotate(out, x []float32) (largest float32) {
	if s.lanes > 0 {
		return s.hadamard(&out[0], &x[0], len(x))
	}
	copy(out, x)
	for block := range slices.Chunk(out, Block) {
		for gap := 1; gap < Block; gap *= 2 {
			for start := 0; start < Block; start += 2 * gap {
				for i := start; i < start+gap; i++ {
					block[i], block[i+gap] = block[i]+block[i+gap], block[i]-block[i+gap]
				}
			}
		}
		for _, value := range block {
			largest = max(largest, value, -value)
		}
	}
	return largest
}

// round writes the low byte of round(x/scale) + offset, and returns the sum of the rounded values.
func (s *Set) round(out []byte, x []float32, scale float32, offset int32) (sum int32) {
	out, factor := out[:len(x)], 1/max(scale, smallestScale)
	if s.lanes > 0 {
		return int32(s.quantize(&out[0], &x[0], len(x), factor, offset))
	}
	for i, value := range x {
		rounded := int32(math.RoundToEven(float64(value * factor)))
		out[i], sum = byte(rounded+offset), sum+rounded
	}
	return sum
}

package kernel

import (
	"encoding/binary"
	"math"
)

// A processor without VNNI needs a second multiply to widen each step's sums from 16 bits to 32. A grouped product adds
// groupSteps steps in 16 bits first. Those sums wrap around, and are still exact, because the true value fits: a group
// is two bytes of each step, and its dot product is at most the product of the two sides' norms, which the scales
// bound.
//
// The steps of a group lie an eighth of a row apart, so that the block of one outlier does not fill it. Weights are the
// unsigned side. What their offset adds to each group follows the row of activations, as 16-bit corrections.
const groupSteps, weightOffset = 8, 127

// Rounding adds at most 2 to the norm of 16 values, and (208+2) * (154+2) fits 16 bits. It adds at most 1 to the sum of
// two neighbouring activations, and (128+1) * 2*weightOffset does not saturate VPMADDUBSW.
const weightNormLimit, activationNormLimit, activationPairLimit = 208, 154, 128

// grouping is the assembly that only a grouped product needs. In both, n is an eighth of the row's length.
type grouping struct {
	// bounds multiplies x by factor, and returns the largest magnitude of a pair's sum, and a group's sum of squares.
	bounds      func(x *float32, n int, factor float32) (pair, squares float32)
	corrections func(row *byte, n int)
}

// extremes gives the largest sum of a pair, and norm of a group, of x, in which no magnitude passes largest.
func (g *grouping) extremes(x []float32, largest float32) (pair, norm float32) {
	largest = max(largest, smallestScale) // dividing by it keeps the squares from overflow and underflow
	pair, squares := g.bounds(&x[0], len(x)/groupSteps, 1/largest)
	return pair * largest, float32(math.Sqrt(float64(squares))) * largest
}

func (s *Set) quantizeGrouped(out []byte, rotated []float32, largest float32) float32 {
	out = out[:s.RowBytes(len(rotated))]
	pair, norm := s.grouped.extremes(rotated, largest)
	scale := max(largest/float32(s.activationLimit), pair/activationPairLimit, norm/activationNormLimit)
	s.round(out, rotated, scale, 0)
	s.grouped.corrections(&out[0], len(rotated)/groupSteps)
	return scale
}

// packGrouped writes the steps of a column in the order in which the product takes them.
func (s *Set) packGrouped(column []byte, rotated []float32, largest float32, spare []byte) {
	_, norm := s.grouped.extremes(rotated, largest)
	scale := max(largest/weightLimit, norm/weightNormLimit)
	s.round(spare, rotated, scale, weightOffset)

	stride, hop := 4*s.PanelCols, len(rotated)/groupSteps
	binary.LittleEndian.PutUint32(column[stride:], math.Float32bits(scale/Block))
	for step := range len(rotated) / 4 {
		*(*[4]byte)(column[(2+step)*stride:]) = [4]byte(spare[step%groupSteps*hop+step/groupSteps*4:])
	}
}

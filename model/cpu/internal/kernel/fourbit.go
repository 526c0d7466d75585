package kernel

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/x448/float16"
)

// Weights of four bits are multiplied as their file has them, in groups that each have a scale and an offset. They cannot
// be rotated without rounding them again, so the activations have a scale for each group too.
const (
	groupValues = 32
	// activationGroupBytes holds a signed byte for each value, and two float32s: their scale, and their scaled sum.
	activationGroupBytes = groupValues + 8
	// weightGroupBytes holds, for one column, two bytes for the scale and the offset, and half a byte for each value.
	weightGroupBytes = 2 + groupValues/2
	// unitBytes holds, for one column, the two float16s of a block.
	unitBytes = 4
)

// GroupsPerBlock is how many groups share the units of their scales and offsets. Each has a byte for its steps of either unit.
type GroupsPerBlock int

// Symmetric groups have no units. Each has a float16 as its scale, and its offset is -8 times that.
const Symmetric GroupsPerBlock = 0

// HasFourBit reports whether the set has ProductFourBit.
func (s *Set) HasFourBit() bool { return s.fourBit.tile != nil }

// FourBitRowBytes is the size of a row from QuantizeGroups.
func FourBitRowBytes(depth int) int { return depth / groupValues * activationGroupBytes }

// FourBitPanelBytes is the size of a panel from PackGroup.
func (s *Set) FourBitPanelBytes(perBlock GroupsPerBlock, depth int) int {
	groups := depth / groupValues
	if perBlock == Symmetric {
		return s.PanelCols * groups * weightGroupBytes
	}
	return s.PanelCols * (groups*weightGroupBytes + groups/int(perBlock)*unitBytes)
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

// Group is the weights of one group of one column. Units and Steps are of the scale, and then of the offset.
type Group struct {
	Units  [2]float32
	Steps  [2]byte
	Values *[groupValues]byte
}

// PackGroup writes the group with an index, in one column of a panel.
//
// A block is every column's unit of scales, every column's unit of offsets, and its groups. A group is every column's
// steps of the one, then of the other, or else every column's symmetric scale. Four rows of four bytes a column follow. In
// each of those, the low halves of the bytes are four values, and the high halves the next four.
func (s *Set) PackGroup(panel []byte, perBlock GroupsPerBlock, col, index int, group Group) {
	putHalf := func(to []byte, col int, value float32) {
		binary.LittleEndian.PutUint16(to[2*col:], float16.Fromfloat32(value).Bits())
	}
	out := panel[s.FourBitPanelBytes(perBlock, index*groupValues):]
	if perBlock == Symmetric {
		putHalf(out, col, group.Units[0])
	} else {
		if index%int(perBlock) == 0 {
			putHalf(out, col, group.Units[0])
			putHalf(out, s.PanelCols+col, group.Units[1])
		}
		out = out[s.PanelCols*unitBytes:]
		out[col] = group.Steps[0]
		out[s.PanelCols+col] = group.Steps[1]
	}
	out = out[2*s.PanelCols:]
	for row := range groupValues / 8 {
		low := binary.LittleEndian.Uint32(group.Values[8*row:])
		high := binary.LittleEndian.Uint32(group.Values[8*row+4:])
		binary.LittleEndian.PutUint32(out[4*(row*s.PanelCols+col):], low|high<<4)
	}
}

// ProductFourBit computes at least count rows of PanelCols values. Both out and rows have room for whole tiles.
func (s *Set) ProductFourBit(
	out []float32,
	outStride int,
	rows []byte,
	count int,
	panel []byte,
	perBlock GroupsPerBlock,
	depth int,
) {
	stride, groups := FourBitRowBytes(depth), depth/groupValues
	rows, panel = rows[:RoundUp(count, TileRows)*stride], panel[:s.FourBitPanelBytes(perBlock, depth)]
	blockBytes := s.FourBitPanelBytes(perBlock, int(perBlock)*groupValues)
	for row := 0; row < count; {
		routine, taken := s.fourBit.tile, TileRows
		if count-row <= mostSingleRows {
			routine, taken = s.fourBit.row, 1
		}
		for i := range taken {
			clear(out[(row+i)*outStride:][:s.PanelCols])
		}
		target, left := &out[row*outStride], rows[row*stride:]
		if perBlock == Symmetric {
			routine(target, 4*outStride, &left[0], stride, &panel[0], groups, nil)
		} else {
			for block := range slices.Chunk(panel, blockBytes) {
				routine(target, 4*outStride, &left[0], stride, &block[s.PanelCols*unitBytes], int(perBlock), &block[0])
				left = left[int(perBlock)*activationGroupBytes:]
			}
		}
		row += taken
	}
}

package tensor

import (
	"encoding/binary"

	"github.com/x448/float16"
)

// GroupValues is how many values a Group has.
const GroupValues = 32

// Group is a run of weights as small unsigned integers. Each weight is Scale times its value, plus Offset.
type Group struct {
	Scale, Offset float32
	Values        [GroupValues]byte
	// Units and Steps are the scale and the offset as the file has them. Each is a unit, which the groups of a block
	// share and a float16 holds, times a number of steps.
	Units [2]float32
	Steps [2]byte
}

func newGroup(units [2]float32, steps [2]byte) Group {
	return Group{Scale: units[0] * float32(steps[0]), Offset: units[1] * float32(steps[1]), Units: units, Steps: steps}
}

// blockFormat is how an encoding stores a run of values. Encodings of single values have neither function.
type blockFormat struct {
	name          string
	values, bytes int
	// group reads one of a block's groups, and decode a block that is not made of groups.
	group  func(block []byte, index int) Group
	decode func(out []float32, block []byte)
}

var blockFormats = [...]blockFormat{
	F32:  {name: "F32", values: 1, bytes: 4},
	F16:  {name: "F16", values: 1, bytes: 2},
	BF16: {name: "BF16", values: 1, bytes: 2},
	Q80:  {name: "Q8_0", values: 32, bytes: 34, decode: decodeEightBits},
	Q40: {name: "Q4_0", values: 32, bytes: 18, group: func(b []byte, _ int) Group {
		return onlyGroup(b[2:], 0, half(b), -8*half(b))
	}},
	Q41: {name: "Q4_1", values: 32, bytes: 20, group: func(b []byte, _ int) Group {
		return onlyGroup(b[4:], 0, half(b), half(b[2:]))
	}},
	Q50: {name: "Q5_0", values: 32, bytes: 22, group: func(b []byte, _ int) Group {
		return onlyGroup(b[6:], binary.LittleEndian.Uint32(b[2:]), half(b), -16*half(b))
	}},
	Q51: {name: "Q5_1", values: 32, bytes: 24, group: func(b []byte, _ int) Group {
		return onlyGroup(b[8:], binary.LittleEndian.Uint32(b[4:]), half(b), half(b[2:]))
	}},
	Q4K: {name: "Q4_K", values: 256, bytes: 144, group: func(b []byte, index int) Group {
		return groupOfEight(b, b[16:], &[32]byte{}, index)
	}},
	Q5K: {name: "Q5_K", values: 256, bytes: 176, group: func(b []byte, index int) Group {
		return groupOfEight(b, b[48:], (*[32]byte)(b[16:]), index)
	}},
	Q6K: {name: "Q6_K", values: 256, bytes: 210, decode: decodeSixBits},
}

func half(data []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(data)).Float32() }

func decodeEightBits(out []float32, block []byte) {
	scale := half(block)
	for i, value := range block[2:34] {
		out[i] = scale * float32(int8(value))
	}
}

// onlyGroup reads 32 values: the low halves of 16 bytes, then the high halves, each with its bit of fifths.
func onlyGroup(nibbles []byte, fifths uint32, scale, offset float32) Group {
	group := newGroup([2]float32{scale, offset}, [2]byte{1, 1})
	for i, pair := range nibbles[:16] {
		group.Values[i] = pair&15 | byte(fifths>>i&1<<4)
		group.Values[i+16] = pair>>4 | byte(fifths>>(i+16)&1<<4)
	}
	return group
}

// groupOfEight reads one of a block's eight groups. The block starts with two halves, and twelve bytes that give each
// group a 6-bit multiple of the one as its scale, and of the other as its minimum.
func groupOfEight(block, nibbles []byte, fifths *[32]byte, index int) Group {
	packed := block[4:16]
	scaleSteps, minimumSteps := packed[index]&63, packed[index+4]&63
	if index >= 4 {
		scaleSteps = packed[index+4]&15 | packed[index-4]>>6<<4
		minimumSteps = packed[index+4]>>4 | packed[index]>>6<<4
	}
	group := newGroup([2]float32{half(block), -half(block[2:])}, [2]byte{scaleSteps, minimumSteps})
	for i, pair := range nibbles[index/2*32:][:32] {
		group.Values[i] = pair>>(index%2*4)&15 | fifths[i]>>index&1<<4
	}
	return group
}

// decodeSixBits reads 128 bytes of low nibbles, 64 of high pairs of bits, a scale for every 16 values, and a half.
func decodeSixBits(out []float32, block []byte) {
	for group := range 16 {
		scale := half(block[208:]) * float32(int8(block[192+group]))
		side, quarter, first := group/8, group%8/2, group%2*16
		lows, highs := block[64*side+quarter%2*32+first:][:16], block[128+32*side+first:][:16]
		for i, low := range lows {
			out[16*group+i] = scale * float32(int(low>>(quarter/2*4)&15|highs[i]>>(2*quarter)&3<<4)-32)
		}
	}
}

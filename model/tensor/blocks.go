package tensor

import (
	"encoding/binary"

	"github.com/x448/float16"
)

// blockFormat is how an encoding stores a run of values.
type blockFormat struct {
	name          string
	values, bytes int
	// decode is nil for the encodings of single values.
	decode func(out []float32, block []byte)
}

var blockFormats = [...]blockFormat{
	F32: {"F32", 1, 4, nil}, F16: {"F16", 1, 2, nil}, BF16: {"BF16", 1, 2, nil},
	Q80: {"Q8_0", 32, 34, func(out []float32, b []byte) {
		scale := half(b)
		for i, q := range b[2:34] {
			out[i] = scale * float32(int8(q))
		}
	}},
	Q40: {"Q4_0", 32, 18, func(out []float32, b []byte) { decodeNibbles(out, b[2:], 0, half(b), -8*half(b)) }},
	Q41: {"Q4_1", 32, 20, func(out []float32, b []byte) { decodeNibbles(out, b[4:], 0, half(b), half(b[2:])) }},
	Q50: {"Q5_0", 32, 22, func(out []float32, b []byte) {
		decodeNibbles(out, b[6:], binary.LittleEndian.Uint32(b[2:]), half(b), -16*half(b))
	}},
	Q51: {"Q5_1", 32, 24, func(out []float32, b []byte) {
		decodeNibbles(out, b[8:], binary.LittleEndian.Uint32(b[4:]), half(b), half(b[2:]))
	}},
	Q4K: {"Q4_K", 256, 144, func(out []float32, b []byte) { decodeGroups(out, b, b[16:], &[32]byte{}) }},
	Q5K: {"Q5_K", 256, 176, func(out []float32, b []byte) { decodeGroups(out, b, b[48:], (*[32]byte)(b[16:])) }},
	Q6K: {"Q6_K", 256, 210, decodeSixBits},
}

func half(data []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(data)).Float32() }

// decodeNibbles reads 32 values: the low halves of 16 bytes, then the high halves, each with its bit of fifths.
func decodeNibbles(out []float32, nibbles []byte, fifths uint32, scale, offset float32) {
	for i, pair := range nibbles[:16] {
		out[i] = scale*float32(uint32(pair&15)|fifths>>i&1<<4) + offset
		out[i+16] = scale*float32(uint32(pair>>4)|fifths>>(i+16)&1<<4) + offset
	}
}

// decodeGroups reads eight groups of 32 values. The block starts with two halves, and twelve bytes that give each
// group a 6-bit multiple of the one as its scale, and of the other as its minimum.
func decodeGroups(out []float32, block, nibbles []byte, fifths *[32]byte) {
	packed := block[4:16]
	for group := range 8 {
		scaleSteps, minimumSteps := packed[group]&63, packed[group+4]&63
		if group >= 4 {
			scaleSteps, minimumSteps = packed[group+4]&15|packed[group-4]>>6<<4, packed[group+4]>>4|packed[group]>>6<<4
		}
		scale, minimum := half(block)*float32(scaleSteps), half(block[2:])*float32(minimumSteps)
		for i, pair := range nibbles[group/2*32:][:32] {
			out[32*group+i] = scale*float32(pair>>(group%2*4)&15|fifths[i]>>group&1<<4) - minimum
		}
	}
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

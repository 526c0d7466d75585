package vulkan

import "encoding/binary"

// The parts of SPIR-V that say what a specialisation constant is by default.
const (
	headerWords    = 5
	opSpecConstant = 50 // type, result, value
	opDecorate     = 71 // target, decoration, operands
	specID         = 1
)

// specialise gives one of bugmap's shaders with the constants as its defaults. Passing them to the driver is not enough:
// MoltenVK before 1.3 keeps the default of a constant that sizes an array.
func specialise(code []byte, constants []uint32) []uint32 {
	words := make([]uint32, len(code)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(code[4*i:])
	}
	values := map[uint32]uint32{} // by result; decorations come before what they decorate
	for at := headerWords; at < len(words); at += int(words[at] >> 16) {
		operands := words[at+1:]
		switch words[at] & 0xffff {
		case opDecorate:
			if operands[1] == specID {
				values[operands[0]] = constants[operands[2]]
			}
		case opSpecConstant:
			if value, isGiven := values[operands[1]]; isGiven {
				operands[2] = value
			}
		}
	}
	return words
}

package kernel

import "golang.org/x/sys/cpu"

func assemblySets() []*Set {
	// Go itself needs NEON, so every processor that gets here has it.
	neon := Set{Name: "neon", PanelCols: 16, activationLimit: 127, signed: true, lanes: 16, routines: routines{
		productFloatNEON, hadamardNEON, quantizeNEON, widenNEON, sumSquaresNEON,
		highestNEON, scaleNEON, addScaledNEON, turnNEON, exponentiateNEON, swiGLUNEON, dotsNEON, addRowsNEON,
	}}
	neon.eightBit.tile = productInt8NEON
	if !cpu.ARM64.HasASIMDDP {
		return []*Set{&neon}
	}
	dot := neon
	dot.Name = "neon-dot"
	dot.eightBit = eightBitRoutines{productInt8Dot, rowInt8Dot}
	dot.fourBit = fourBitRoutines{productFourBitDot, rowFourBitDot}
	return []*Set{&dot, &neon}
}

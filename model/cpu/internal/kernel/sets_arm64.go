package kernel

import "golang.org/x/sys/cpu"

func assemblySets() []*Set {
	// Go itself needs NEON, so every processor that gets here has it.
	neon := Set{Name: "neon", PanelCols: 16, activationLimit: 127, signed: true, lanes: 16, routines: routines{
		productInt8NEON, productFloatNEON, hadamardNEON, quantizeNEON, widenNEON, sumSquaresNEON,
		highestNEON, scaleNEON, addScaledNEON, turnNEON, exponentiateNEON, swiGLUNEON, dotsNEON, addRowsNEON,
	}}
	if !cpu.ARM64.HasASIMDDP {
		return []*Set{&neon}
	}
	dot := neon
	dot.Name, dot.productInt8 = "neon-dot", productInt8Dot
	dot.fourBit = &fourBitRoutines{fourBitTileDot, fourBitRowDot}
	return []*Set{&dot, &neon}
}

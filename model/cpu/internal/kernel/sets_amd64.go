package kernel

import "golang.org/x/sys/cpu"

// Without VNNI, VPMADDUBSW saturates when two products pass 32,767. Bytes up to 2*90, times a pair of weights that
// sums to at most 181+1 after rounding, just fit: half a bit more than 7-bit activations.
const narrowActivations, narrowPairs = 90, 181

func assemblySets() (sets []*Set) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx512 := cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512BW
	avx512VNNI := avx512 && cpu.X86.HasAVX512VNNI
	if avx512VNNI {
		sets = append(sets, wideSet("avx512-vnni", productInt8AVX512VNNI, fourBitTileAVX512VNNI, fourBitRowAVX512VNNI))
	}
	if cpu.X86.HasAVXVNNI {
		sets = append(sets, narrowSet("avx-vnni", productInt8AVX2VNNI, fourBitTileAVX2VNNI, fourBitRowAVX2VNNI))
	} else if avx512VNNI {
		// The same instructions in their other encoding let more machines test this tier.
		sets = append(sets, narrowSet("avx-vnni", productInt8AVX2EVEX, fourBitTileAVX2EVEX, fourBitRowAVX2EVEX))
	}
	if avx512 {
		set := wideSet("avx512", productInt8AVX512BW, fourBitTileAVX512, fourBitRowAVX512)
		set.activationLimit, set.pairLimit = narrowActivations, narrowPairs
		sets = append(sets, set)
	}
	avx2 := narrowSet("avx2", productGroupedAVX2, fourBitTileAVX2, fourBitRowAVX2)
	avx2.grouped = &grouping{groupBoundsAVX2, groupCorrectionsAVX2}
	return append(sets, avx2)
}

func wideSet(name string, product integerProduct, tile, row fourBitProduct) *Set {
	fourBit := &fourBitRoutines{tile, row}
	return &Set{Name: name, PanelCols: 64, activationLimit: 127, fourBit: fourBit, lanes: 16, routines: routines{
		product,
		productFloatAVX512,
		hadamardAVX512,
		quantizeAVX512,
		widenAVX512,
		sumSquaresAVX512,
		highestAVX512,
		scaleAVX512,
		addScaledAVX512,
		turnAVX512,
		exponentiateAVX512,
		swiGLUAVX512,
		dotsAVX512,
		addRowsAVX512,
	}}
}

func narrowSet(name string, product integerProduct, tile, row fourBitProduct) *Set {
	fourBit := &fourBitRoutines{tile, row}
	return &Set{Name: name, PanelCols: 16, activationLimit: 127, fourBit: fourBit, lanes: 8, routines: routines{
		product, productFloatAVX2, hadamardAVX2, quantizeAVX2, widenAVX2, sumSquaresAVX2,
		highestAVX2, scaleAVX2, addScaledAVX2, turnAVX2, exponentiateAVX2, swiGLUAVX2, dotsAVX2, addRowsAVX2,
	}}
}

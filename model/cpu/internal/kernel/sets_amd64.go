package kernel

import "golang.org/x/sys/cpu"

// Without VNNI, VPMADDUBSW saturates when two products pass 32,767. Bytes up to 2*90, times a pair of weights that
// sums to at most 181+1 after rounding, just fit: half a bit more than 7-bit activations.
const narrowActivations, narrowPairs = 90, 181

func assemblySets() []*Set {
	var sets []*Set
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512BW {
		wide := routines{
			productInt8AVX512, productFloatAVX512, hadamardAVX512, quantizeAVX512, widenAVX512, sumSquaresAVX512,
			highestAVX512, scaleAVX512, addScaledAVX512, turnAVX512, exponentiateAVX512, swiGLUAVX512, dotsAVX512, addRowsAVX512,
		}
		if cpu.X86.HasAVX512VNNI {
			sets = append(sets, &Set{Name: "avx512-vnni", PanelCols: 64, activationLimit: 127, lanes: 16, routines: wide})
		}
		wide.productInt8 = productInt8AVX512BW
		sets = append(sets, &Set{Name: "avx512", PanelCols: 64, activationLimit: narrowActivations, pairLimit: narrowPairs, lanes: 16, routines: wide})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, &Set{Name: "avx2", PanelCols: 16, activationLimit: narrowActivations, pairLimit: narrowPairs, lanes: 8, routines: routines{
			productInt8AVX2, productFloatAVX2, hadamardAVX2, quantizeAVX2, widenAVX2, sumSquaresAVX2,
			highestAVX2, scaleAVX2, addScaledAVX2, turnAVX2, exponentiateAVX2, swiGLUAVX2, dotsAVX2, addRowsAVX2,
		}})
	}
	return sets
}

package kernel

import "golang.org/x/sys/cpu"

// Without VNNI, VPMADDUBSW saturates when two products pass 32,767. Bytes up to 2*90, times a pair of weights that
// sums to at most 181+1 after rounding, just fit: half a bit more than 7-bit activations.
const narrowActivations, narrowPairs = 90, 181

var (
	wideRounding   = roundingRoutines{pairUpAVX512, rowSquaresAVX512, rowHighestAVX512, weighAVX512, narrowAVX512}
	narrowRounding = roundingRoutines{pairUpAVX2, rowSquaresAVX2, rowHighestAVX2, weighAVX2, narrowAVX2}
)

func assemblySets() (sets []*Set) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx512 := cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512BW
	avx512VNNI := avx512 && cpu.X86.HasAVX512VNNI
	if avx512VNNI {
		sets = append(sets, wideSet("avx512-vnni", integerProducts{
			eightBitRoutines{productInt8AVX512VNNI, rowInt8AVX512VNNI},
			fourBitRoutines{productFourBitAVX512VNNI, rowFourBitAVX512VNNI},
			wordRoutines{productWordsAVX512VNNI, wideRounding},
		}))
	}
	if cpu.X86.HasAVXVNNI {
		sets = append(sets, narrowSet("avx-vnni", integerProducts{
			eightBitRoutines{productInt8AVX2VNNI, rowInt8AVX2VNNI},
			fourBitRoutines{productFourBitAVX2VNNI, rowFourBitAVX2VNNI},
			wordRoutines{productWordsAVX2VNNI, narrowRounding},
		}))
	} else if avx512VNNI {
		// The same instructions in their other encoding let more machines test this tier.
		sets = append(sets, narrowSet("avx-vnni", integerProducts{
			eightBitRoutines{productInt8AVX2EVEX, rowInt8AVX2EVEX},
			fourBitRoutines{productFourBitAVX2EVEX, rowFourBitAVX2EVEX},
			wordRoutines{productWordsAVX2EVEX, narrowRounding},
		}))
	}
	if avx512 {
		set := wideSet("avx512", integerProducts{
			eightBitRoutines{productInt8AVX512BW, rowInt8AVX512BW},
			fourBitRoutines{productFourBitAVX512BW, rowFourBitAVX512BW},
			wordRoutines{productWordsAVX512, wideRounding},
		})
		set.activationLimit, set.pairLimit = narrowActivations, narrowPairs
		sets = append(sets, set)
	}
	avx2 := narrowSet("avx2", integerProducts{
		eightBitRoutines{productGroupedAVX2, rowGroupedAVX2},
		fourBitRoutines{productFourBitAVX2, rowFourBitAVX2},
		wordRoutines{productWordsAVX2, narrowRounding},
	})
	avx2.grouped = &grouping{groupBoundsAVX2, groupCorrectionsAVX2}
	return append(sets, avx2)
}

func wideSet(name string, products integerProducts) *Set {
	return &Set{
		Name:            name,
		PanelCols:       64,
		activationLimit: 127,
		integerProducts: products,
		lanes:           16,
		routines: routines{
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
		},
	}
}

func narrowSet(name string, products integerProducts) *Set {
	return &Set{
		Name:            name,
		PanelCols:       16,
		activationLimit: 127,
		integerProducts: products,
		lanes:           8,
		routines: routines{
			productFloatAVX2, hadamardAVX2, quantizeAVX2, widenAVX2, sumSquaresAVX2,
			highestAVX2, scaleAVX2, addScaledAVX2, turnAVX2, exponentiateAVX2, swiGLUAVX2, dotsAVX2, addRowsAVX2,
		},
	}
}

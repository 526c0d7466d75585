package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachAssemblySet also gives the test the portable form, with the same limits.
func eachAssemblySet(t *testing.T, test func(t *testing.T, set, portable *Set)) {
	for _, set := range assemblySets() {
		t.Run(set.Name, func(t *testing.T) {
			test(t, set, &Set{PanelCols: set.PanelCols, activationLimit: set.activationLimit, pairLimit: set.pairLimit})
		})
	}
}

// tileOf quantises and multiplies rows and columns that fill makes.
func tileOf(s *Set, depth int, fill func(x []float32, random *rand.Rand)) []float32 {
	random := rand.New(rand.NewPCG(1, 2))
	x, spare, spareBytes := make([]float32, depth), make([]float32, depth), make([]byte, depth)
	rows, scales, panel := make([]byte, TileRows*depth), make([]float32, TileRows), make([]byte, s.PanelBytes(depth))
	for row := range TileRows {
		fill(x, random)
		scales[row] = s.QuantizeRow(rows[row*depth:], x, spare)
	}
	for col := range s.PanelCols {
		fill(x, random)
		s.PackColumn(panel, col, x, spare, spareBytes)
	}
	out := make([]float32, TileRows*s.PanelCols)
	s.ProductInt8(out, s.PanelCols, rows, scales, panel, depth, false)
	return out
}

// The op harness must allow for rounding to eight bits, which could hide a lost step or an overflow.
func TestIntegerProductsEqualThePortableOnes(t *testing.T) {
	fills := map[string]func([]float32, *rand.Rand){
		"noise": func(x []float32, random *rand.Rand) {
			for i := range x {
				x[i] = float32(random.NormFloat64())
			}
		},
		// The transform spreads the first value of a block evenly over it.
		"every byte at its limit": func(x []float32, random *rand.Rand) {
			clear(x)
			sign := float32(1 - 2*random.IntN(2))
			for i := 0; i < len(x); i += Block {
				x[i] = sign
			}
		},
	}
	eachAssemblySet(t, func(t *testing.T, set, portable *Set) {
		for name, fill := range fills {
			for _, depth := range []int{Block, 25 * Block} {
				if got, want := tileOf(set, depth, fill), tileOf(portable, depth, fill); !slices.Equal(got, want) {
					t.Errorf("%s, depth %d:\ngot  %v\nwant %v", name, depth, got, want)
				}
			}
		}
	})
}

// A score that is not finite is how a broken model is noticed.
func TestNaNIsNotLost(t *testing.T) {
	eachAssemblySet(t, func(t *testing.T, set, _ *Set) {
		for at := range 2 * Block {
			x, out := make([]float32, 2*Block), make([]float32, 2*Block)
			x[at] = float32(math.NaN())
			scale := set.QuantizeRow(make([]byte, len(x)), x, out)
			set.SwiGLU(out, x, make([]float32, len(x)))
			sum, _ := set.Exponentiate(x, 0)
			for name, value := range map[string]float32{"QuantizeRow": scale, "SwiGLU": out[at], "Exponentiate": sum} {
				if !math.IsNaN(float64(value)) {
					t.Fatalf("%s made %v of a NaN at %d", name, value, at)
				}
			}
		}
	})
}

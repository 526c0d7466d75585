package kernel

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func eachAssemblySet(t *testing.T, test func(t *testing.T, set *Set)) {
	for _, set := range assemblySets() {
		t.Run(set.Name, func(t *testing.T) { test(t, set) })
	}
}

// integers are what x must have become, given the scale that the kernel chose for it.
func integers(s *Set, x []float32, scale float32) []int32 {
	rotated, whole := make([]float32, len(x)), make([]int32, len(x))
	s.rotate(rotated, x)
	for i, value := range rotated {
		whole[i] = int32(math.RoundToEven(float64(value * (1 / scale))))
	}
	return whole
}

// checkTile multiplies rows and columns that, once rotated, are as fill makes them.
func checkTile(t *testing.T, s *Set, depth int, fill func(i, depth int, random *rand.Rand) float64) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	next := func() []float32 {
		x, sign := make([]float32, depth), float64(1-2*random.IntN(2))
		for i := range x {
			x[i] = float32(sign * fill(i, depth, random))
		}
		s.rotate(x, x) // the transform is its own inverse
		return x
	}
	rows := make([]byte, TileRows*s.RowBytes(depth))
	scales := make([]float32, TileRows)
	panel := make([]byte, s.PanelBytes(depth))
	spare, left, want := make([]float32, depth), make([][]int32, TileRows), make([]float32, TileRows*s.PanelCols)
	for row := range TileRows {
		x := next()
		scales[row] = s.QuantizeRow(rows[row*s.RowBytes(depth):], x, spare)
		left[row] = integers(s, x, scales[row])
	}
	for col := range s.PanelCols {
		x := next()
		s.PackColumn(panel, col, slices.Clone(x), spare, make([]byte, depth))
		scale := math.Float32frombits(binary.LittleEndian.Uint32(panel[4*(s.PanelCols+col):]))
		right := integers(s, x, scale*Block)
		for row := range TileRows {
			var sum int32
			for i, weight := range right {
				sum += left[row][i] * weight
			}
			want[row*s.PanelCols+col] = float32(sum) * scale * scales[row]
		}
	}
	for _, count := range []int{1, mostSingleRows, TileRows} {
		got := make([]float32, len(want))
		s.ProductInt8(got, s.PanelCols, rows, scales, count, panel, depth, false)
		if !slices.Equal(got[:count*s.PanelCols], want[:count*s.PanelCols]) {
			t.Errorf("%d rows of depth %d:\ngot  %v\nwant %v", count, depth, got, want)
		}
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// The op harness must allow for rounding to eight bits, which could hide a lost step or an overflow.
func TestIntegerProductsAreExact(t *testing.T) {
	fills := map[string]func(i, depth int, random *rand.Rand) float64{
		"noise":                   func(_, _ int, random *rand.Rand) float64 { return random.NormFloat64() },
		"every byte at its limit": func(int, int, *rand.Rand) float64 { return 1 },
		"neighbours that cancel":  func(i, _ int, _ *rand.Rand) float64 { return float64(1 - i%2*2) },
		"one value":               func(i, depth int, _ *rand.Rand) float64 { return oneIf(i == depth-1) },
		"one pair":                func(i, depth int, _ *rand.Rand) float64 { return oneIf(i >= depth-2) },
		"one group":               func(i, depth int, _ *rand.Rand) float64 { return oneIf(i%(depth/groupSteps)/2 == 3) },
	}
	for _, set := range Supported() {
		t.Run(set.Name, func(t *testing.T) {
			for name, fill := range fills {
				t.Run(name, func(t *testing.T) {
					checkTile(t, set, Block, fill)
					checkTile(t, set, 25*Block, fill)
				})
			}
		})
	}
}

// A score that is not finite is how a broken model is noticed.
func TestNaNIsNotLost(t *testing.T) {
	eachAssemblySet(t, func(t *testing.T, set *Set) {
		for at := range 2 * Block {
			x, out := make([]float32, 2*Block), make([]float32, 2*Block)
			x[at] = float32(math.NaN())
			scale := set.QuantizeRow(make([]byte, set.RowBytes(len(x))), x, out)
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

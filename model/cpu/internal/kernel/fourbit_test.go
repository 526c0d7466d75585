package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Whole numbers with scales that are powers of two leave nothing to round, so a lost step or an overflow shows.
func TestFourBitIntegerProductsAreExact(t *testing.T) {
	eachAssemblySet(t, func(t *testing.T, set *Set) {
		if !set.HasFourBit() {
			return
		}
		random := rand.New(rand.NewPCG(1, 2))
		for _, perBlock := range []GroupsPerBlock{Symmetric, 1, 2} {
			checkFourBitTile(t, set, perBlock, random.IntN)
			checkFourBitTile(t, set, perBlock, func(limit int) int { return limit - 1 })
		}
	})
}

func checkFourBitTile(t *testing.T, set *Set, perBlock GroupsPerBlock, draw func(limit int) int) {
	t.Helper()
	const groups, depth = 4, 4 * groupValues
	rows, left := make([]byte, TileRows*FourBitRowBytes(depth)), make([]float32, TileRows*depth)
	for i := range left {
		value := draw(255) - 127
		if i%groupValues == 0 {
			value = 127
		}
		left[i] = float32(value << (i / groupValues % 2))
	}
	set.QuantizeGroups(rows, left)

	stride := set.PanelCols + 3
	panel, want := make([]byte, set.FourBitPanelBytes(perBlock, depth)), make([]float32, TileRows*stride)
	for col := range set.PanelCols {
		var units [2]float32
		for group := range groups {
			if perBlock == Symmetric || group%int(perBlock) == 0 {
				units = [2]float32{float32(draw(3) - 1), float32(draw(2) - 2)}
			}
			steps := [2]byte{byte(draw(6)), byte(draw(64))}
			scale, offset := units[0]*float32(steps[0]), units[1]*float32(steps[1])
			if perBlock == Symmetric {
				scale, offset = units[0], -8*units[0]
			}
			var values [groupValues]byte
			for i := range values {
				values[i] = byte(draw(16))
				for row := range TileRows {
					want[row*stride+col] += left[row*depth+group*groupValues+i] * (scale*float32(values[i]) + offset)
				}
			}
			set.PackGroup(panel, perBlock, col, group, Group{units, steps, &values})
		}
	}
	for count := 1; count <= TileRows; count++ {
		got := make([]float32, len(want))
		set.ProductFourBit(got, stride, rows, count, panel, perBlock, depth)
		if !slices.Equal(got[:count*stride], want[:count*stride]) {
			t.Errorf("%d rows, blocks of %d:\ngot  %v\nwant %v", count, perBlock, got, want)
		}
	}
}

func TestFourBitRowsRoundAlikeInAnyBatchAndKeepANaN(t *testing.T) {
	eachAssemblySet(t, func(t *testing.T, set *Set) {
		if !set.HasFourBit() {
			return
		}
		const depth = 5 * groupValues
		random := rand.New(rand.NewPCG(1, 2))
		left := make([]float32, TileRows*depth)
		for i := range left {
			left[i] = float32(random.NormFloat64())
		}
		left[len(left)-2] = float32(math.NaN())
		rows, panel := make([]byte, TileRows*FourBitRowBytes(depth)), make([]byte, set.FourBitPanelBytes(1, depth))
		set.QuantizeGroups(rows, left)
		for i := range set.PanelCols * depth / groupValues {
			values := [groupValues]byte{byte(i % 16), 7, 31: 15}
			group := Group{[2]float32{random.Float32(), -random.Float32()}, [2]byte{3, 5}, &values}
			set.PackGroup(panel, 1, i%set.PanelCols, i/set.PanelCols, group)
		}
		alone, together := make([]float32, TileRows*set.PanelCols), make([]float32, TileRows*set.PanelCols)
		set.ProductFourBit(alone, set.PanelCols, rows, 1, panel, 1, depth)
		set.ProductFourBit(together, set.PanelCols, rows, TileRows, panel, 1, depth)
		if !slices.Equal(alone[:set.PanelCols], together[:set.PanelCols]) {
			t.Errorf("alone %v\ntogether %v", alone, together)
		}
		if last := together[len(together)-1]; !math.IsNaN(float64(last)) {
			t.Errorf("a NaN became %v", last)
		}
	})
}

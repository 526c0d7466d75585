package cpu

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"bugmap/model/tensor"
)

const headWidth = 64

// attend runs causal attention with one head, on rows that three functions fill.
func attend(t *testing.T, device tensor.Device, rows int, fills [3]func(row, col int) float64) []float32 {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	var tensors [4]tensor.Tensor
	values := make([]float32, rows*headWidth)
	for i := range tensors {
		var err error
		tensors[i], err = device.Alloc(rows, headWidth)
		check(err)
	}
	for i, fill := range fills {
		for at := range values {
			values[at] = float32(fill(at/headWidth, at%headWidth))
		}
		check(device.Write(tensors[i], values))
	}
	all := tensor.Range{End: rows}
	check(device.Run(t.Context(), []tensor.Op{tensor.Attention{
		Q: tensors[0], K: tensors[1], V: tensors[2], Out: tensors[3], Heads: 1, KVHeads: 1, Causal: true,
		Sequences: []tensor.Sequence{{Queries: all, Keys: []tensor.Range{all}}},
	}}))
	check(device.Read(tensors[3], values))
	return values
}

func noise(seed uint64) func(row, col int) float64 {
	return func(row, col int) float64 {
		return rand.New(rand.NewPCG(seed, uint64(row*headWidth+col))).NormFloat64()
	}
}

func oneColumn(value float64) func(row, col int) float64 {
	return func(_, col int) float64 { return value * float64(1-min(col, 1)) }
}

func TestAttentionHoldsAtTheLimitsOfItsIntegers(t *testing.T) {
	if testing.Short() {
		t.Skip("the reference is slow on long sequences")
	}
	biased := func(row, col int) float64 { return noise(4)(row, col) + oneColumn(100)(row, col) }
	for name, fills := range map[string][3]func(row, col int) float64{
		"equal weights on values of one number": {oneColumn(3), oneColumn(-3), oneColumn(-7)},
		"zeros":                                 {oneColumn(0), oneColumn(0), oneColumn(0)},
		"keys with a large bias":                {noise(1), biased, noise(3)},
	} {
		want := attend(t, Reference(), 600, fills)
		for _, tier := range Tiers() {
			for i, got := range attend(t, open(t, Options{Tier: tier}), 600, fills) {
				if !(math.Abs(float64(got-want[i])) < 0.01) {
					t.Fatalf("%s on %s: value %d is %v, not %v", name, tier, i, got, want[i])
				}
			}
		}
	}
}

func TestLaterTokensDoNotChangeAttentionAndANaNIsNotLost(t *testing.T) {
	growing := func(row, col int) float64 { return float64(row) * noise(3)(row, col) }
	for _, tier := range Tiers() {
		device := open(t, Options{Tier: tier})
		fills := [3]func(row, col int) float64{noise(1), noise(2), growing}
		if !slices.Equal(attend(t, device, 41, fills), attend(t, device, 100, fills)[:41*headWidth]) {
			t.Errorf("%s: the first rows depend on later ones", tier)
		}
		for i := range fills {
			broken := fills
			broken[i] = oneColumn(math.NaN())
			if got := attend(t, device, 20, broken)[19*headWidth]; !math.IsNaN(float64(got)) {
				t.Errorf("%s: a NaN in input %d gave %v", tier, i, got)
			}
		}
	}
}

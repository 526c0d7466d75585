package cpu

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/tensor"
	"bugmap/model/tensortest"
)

func open(t *testing.T, options Options) tensor.Device {
	t.Helper()
	device, err := Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { device.Close() })
	return device
}

func TestEveryOpOnEveryTier(t *testing.T) {
	if want := strings.Fields(os.Getenv("BUGMAP_TEST_TIERS")); len(want) > 0 && !slices.Equal(Tiers(), want) {
		t.Fatalf("this processor was given the tiers %q, not %q", Tiers(), want)
	}
	for _, tier := range Tiers() {
		t.Run(tier, func(t *testing.T) {
			device := open(t, Options{Tier: tier})
			if got := device.Info().Tier; got != tier {
				t.Fatalf("opened %s", got)
			}
			for _, c := range tensortest.Cases() {
				if err := c.Compare(t.Context(), device, Reference(), tolerance); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

// tampering runs ops properly and then spoils the result, as a broken kernel would.
type tampering struct {
	tensor.Device
	spoil func(values []float32)
}

func (d tampering) Read(t tensor.Tensor, values []float32) error {
	err := d.Device.Read(t, values)
	d.spoil(values)
	return err
}

func TestHarnessCatchesBrokenDevices(t *testing.T) {
	for name, spoil := range map[string]func([]float32){
		"stray write": func(v []float32) { v[0] += 1e-3 },
		"wrong value": func(v []float32) { v[len(v)/2] += 50 },
		"not finite":  func(v []float32) { v[len(v)/2] = float32(math.NaN()) },
	} {
		for _, c := range tensortest.Cases()[:5] {
			if c.Compare(t.Context(), tampering{Reference(), spoil}, Reference(), tolerance) == nil {
				t.Errorf("%s passed with a %s", c.Name, name)
			}
		}
	}
}

func TestTiersThatFailTheirSelfCheckAreNamed(t *testing.T) {
	var notices []string
	options := Options{Notice: func(message string) { notices = append(notices, message) }}
	_, err := openFirstWorking(t.Context(), kernel.Supported(), options, tensortest.Tolerance{})
	if err == nil || len(notices) != len(Tiers()) || !strings.Contains(notices[0], Tiers()[0]) {
		t.Errorf("with no tolerance at all: error %v, notices %q", err, notices)
	}
}

func TestUnknownTierListsTheKnownOnes(t *testing.T) {
	if _, err := Open(t.Context(), Options{Tier: "mmx"}); err == nil || !strings.Contains(err.Error(), "portable") {
		t.Errorf("error is %v", err)
	}
}

func TestBadOpsAreRefusedBeforeTheyRun(t *testing.T) {
	device := open(t, Options{})
	x, _ := device.Alloc(4, 8)
	y, _ := device.Alloc(4, 8)
	lookupOnly, _ := device.Load(tensor.WeightsOf(8, 8, make([]float32, 64), tensor.Lookup))
	sequence := func(queries, keys int) []tensor.Sequence {
		return []tensor.Sequence{{Queries: tensor.Range{End: queries}, Keys: []tensor.Range{{End: keys}}}}
	}
	for name, op := range map[string]tensor.Op{
		"shapes differ":      tensor.Add{Out: x, A: y, B: y.Slice(0, 3)},
		"missing operand":    tensor.Add{Out: x, A: y},
		"partial overlap":    tensor.Add{Out: x.Slice(0, 2), A: x.Slice(1, 3), B: y.Slice(0, 2)},
		"row past the table": tensor.Gather{Out: x.Slice(0, 1), Table: y, Rows: []int32{4}},
		"wrong use":          tensor.MatMul{Out: x, A: y, B: lookupOnly, TransposeB: true},
		"missing gain":       tensor.RMSNorm{Out: x, In: y},
		"keys past the end":  tensor.Attention{Out: x, Q: y, K: y, V: y, Heads: 1, KVHeads: 1, Sequences: sequence(4, 5)},
		"too few keys":       tensor.Attention{Out: x, Q: y, K: y, V: y, Heads: 1, KVHeads: 1, Causal: true, Sequences: sequence(4, 3)},
		"range backwards":    tensor.Pool{Out: x.Slice(0, 1), In: y, Ranges: []tensor.Range{{Start: 2, End: 1}}},
	} {
		if device.Run(t.Context(), []tensor.Op{op}) == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, device := range []tensor.Device{open(t, Options{}), Reference()} {
		x, _ := device.Alloc(1, 1)
		if err := device.Run(ctx, []tensor.Op{tensor.Add{Out: x, A: x, B: x}}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: error is %v", device.Info().Kind, err)
		}
	}
}

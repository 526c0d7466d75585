package gpu

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/lower"
	"bugmap/model"
	"bugmap/model/cpu"
	"bugmap/model/tensor"
	"bugmap/model/tensortest"
)

// eachDevice runs a test on the devices in BUGMAP_TEST_DEVICES, each of which must open.
func eachDevice(t *testing.T, test func(t *testing.T, selector string)) {
	selectors := strings.Fields(os.Getenv("BUGMAP_TEST_DEVICES"))
	if len(selectors) == 0 {
		t.Skip(`name the GPUs to test, as in BUGMAP_TEST_DEVICES="vulkan/half gl"`)
	}
	for _, selector := range selectors {
		t.Run(selector, func(t *testing.T) { test(t, selector) })
	}
}

func open(t *testing.T, selector string) tensor.Device {
	t.Helper()
	d, err := Open(
		t.Context(),
		Options{Selector: selector, Oracle: cpu.Reference(), Notice: func(message string) { t.Error(message) }},
	)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	t.Logf("%s, tier %s", d.Info().Name, d.Info().Tier)
	return d
}

func runCases(t *testing.T, d tensor.Device) {
	t.Helper()
	for _, c := range tensortest.Cases() {
		if err := c.Compare(t.Context(), d, cpu.Reference(), toleranceOf(lower.Tier(d.Info().Tier))); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryOp(t *testing.T) {
	eachDevice(t, func(t *testing.T, selector string) { runCases(t, open(t, selector)) })
}

// counting is a driver that knows how much memory is in use.
type counting struct {
	driver.Driver
	live        map[driver.Buffer]int
	allocations int
}

func (c *counting) NewBuffer(bytes int) (driver.Buffer, error) {
	buffer, err := c.Driver.NewBuffer(bytes)
	c.live[buffer], c.allocations = bytes, c.allocations+1
	return buffer, err
}

func (c *counting) Free(buffer driver.Buffer) {
	delete(c.live, buffer)
	c.Driver.Free(buffer)
}

// openCounted opens a device with no check, on a counting driver, after change has had its way with the config.
func openCounted(t *testing.T, text string, change func(*lower.Config)) (*lower.Device, *counting) {
	t.Helper()
	wanted, _ := parseSelector(text)
	found, err := apis[slices.IndexFunc(apis, func(a api) bool { return a.name == wanted.api })].search(
		t.Context(),
		nil,
		newGuard(nil),
	)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(found.release)
	adapter := found.candidates(wanted)[0]
	opened, err := adapter.Open(nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(opened.Close)
	counted := &counting{Driver: opened, live: map[driver.Buffer]int{}}
	config := lower.Config{Features: adapter.Features, Tier: cmp.Or(wanted.tier, lower.Baseline)}
	change(&config)
	return lower.New(counted, config), counted
}

func TestWorkIsSplitToFitSmallLimits(t *testing.T) {
	eachDevice(t, func(t *testing.T, selector string) {
		// The largest constants of the cases now take two buffers, and each submission one tile of rows.
		d, _ := openCounted(t, selector, func(c *lower.Config) { c.Features.BufferBytes, c.FLOPS = 1250<<10, 1 })
		runCases(t, d)
	})
}

func TestMoreWorkgroupsThanOneDimensionHolds(t *testing.T) {
	eachDevice(t, func(t *testing.T, selector string) {
		const rows = driver.MostGroups + 2
		d, values := open(t, selector), slices.Repeat([]float32{-3}, rows)
		x, _ := d.Alloc(rows, 1)
		gain, _ := d.Alloc(1, 1)
		err := errors.Join(d.Write(x, values), d.Write(gain, []float32{2}),
			d.Run(t.Context(), []tensor.Op{tensor.RMSNorm{Out: x, In: x, Gain: gain}}), d.Read(x, values))
		if err != nil || slices.Min(values) < -2.001 || slices.Max(values) > -1.999 {
			t.Errorf("values from %v to %v, not -2: %v", slices.Min(values), slices.Max(values), err)
		}
	})
}

func TestAThousandBatchesLeakNothing(t *testing.T) {
	eachDevice(t, func(t *testing.T, selector string) {
		d, counted := openCounted(t, selector, func(*lower.Config) {})
		m, _ := model.Random("tiny")
		reader, err := m.Load(t.Context(), d)
		if err != nil {
			t.Fatal(err)
		}
		warmedUp := 0
		for batch := range 1001 {
			tokens := make([]int32, 8-batch%8)
			if _, err := reader.Read(t.Context(), []model.Window{{Tokens: tokens}}); err != nil {
				t.Fatal(err)
			}
			warmedUp = cmp.Or(warmedUp, counted.allocations)
		}
		reader.Close()
		if err := d.Close(); err != nil || counted.allocations != warmedUp || len(counted.live) > 0 {
			t.Errorf(
				"%d allocations after the first batch, and %d never freed: %v",
				counted.allocations-warmedUp,
				len(counted.live),
				err,
			)
		}
	})
}

type mapMemory map[string][]byte

func (m mapMemory) Recall(key string) []byte          { return m[key] }
func (m mapMemory) Remember(key string, value []byte) { m[key] = value }

// asked is an oracle that notes being used.
type asked struct {
	tensor.Device
	runs *int
}

func (a asked) Run(ctx context.Context, ops []tensor.Op) error {
	*a.runs++
	return a.Device.Run(ctx, ops)
}

func TestADeviceIsCheckedOnFirstUseOnly(t *testing.T) {
	eachDevice(t, func(t *testing.T, selector string) {
		memory := mapMemory{}
		for use := range 2 {
			runs := 0
			d, err := Open(
				t.Context(),
				Options{Selector: selector, Oracle: asked{cpu.Reference(), &runs}, Memory: memory},
			)
			if err != nil {
				t.Fatal(err)
			}
			d.Close()
			if (runs > 0) != (use == 0) {
				t.Errorf("use %d asked the oracle %d times", use, runs)
			}
		}
	})
}

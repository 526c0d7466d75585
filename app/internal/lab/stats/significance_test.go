package stats

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
)

func within(share float64) func(a, b float64) bool {
	return func(a, b float64) bool { return math.Abs(a-b) <= share*math.Abs(b) }
}

func TestTheStudysPublishedValues(t *testing.T) {
	for counts, want := range map[[2]int]float64{{3, 40}: 3.0213414e-9, {11, 1}: 0.00634765625, {25, 7}: 0.0021024016, {0, 5}: 0.0625, {5, 5}: 1, {0, 0}: 1} {
		if got := McNemar(counts[0], counts[1]); !within(1e-7)(got, want) {
			t.Errorf("McNemar of %v is %v, not %v", counts, got, want)
		}
	}
	if got := Holm(
		[]float64{McNemar(3, 40), McNemar(11, 1), 0.5, 1},
	); !slices.EqualFunc(
		got[:2],
		[]float64{1.2085e-8, 0.019043},
		within(1e-4),
	) {
		t.Errorf("Holm gives %v", got)
	}
	if got := Holm(
		[]float64{.01, .04, .03, .005},
	); !slices.EqualFunc(
		got,
		[]float64{.03, .06, .06, .02},
		within(1e-12),
	) {
		t.Errorf("Holm gives %v", got)
	}
	if got := Bootstrap([]float64{0, -.25, -.5, .125}); got != (Estimate{Mean: -0.15625, Low: -0.375, High: 0.0625}) {
		t.Errorf("the bootstrap gives %#v", got)
	}
}

func TestAgreementWithSciPyAndStatsmodels(t *testing.T) {
	var cases []struct {
		B, C                                            int
		McNemar, Wilson, Family, Holm, Leads, Bootstrap []float64
	}
	content, _ := os.ReadFile("testdata/significance.json")
	if err := json.Unmarshal(content, &cases); err != nil || len(cases) == 0 {
		t.Fatal(err)
	}
	for _, c := range cases {
		if p := McNemar(c.B, c.C); !slices.EqualFunc([]float64{p, p}, c.McNemar, within(1e-9)) {
			t.Errorf("McNemar of %d:%d is %v, not %v", c.B, c.C, p, c.McNemar)
		}
		if got := Wilson(c.B, c.B+c.C); math.Abs(got.Low-c.Wilson[0])+math.Abs(got.High-c.Wilson[1]) > 1e-12 {
			t.Errorf("Wilson of %d:%d is %#v, not %v", c.B, c.C, got, c.Wilson)
		}
		if got := Holm(c.Family); !slices.EqualFunc(got, c.Holm, within(1e-12)) {
			t.Errorf("Holm of %v is %v, not %v", c.Family, got, c.Holm)
		}
		// The two draw different resamples. A 90% interval would be off by 8% of the width.
		if got, slack := Bootstrap(
			c.Leads,
		), 0.03*(c.Bootstrap[1]-c.Bootstrap[0]); max(
			math.Abs(got.Low-c.Bootstrap[0]),
			math.Abs(got.High-c.Bootstrap[1]),
		) > slack {
			t.Errorf("the bootstrap gives %#v, not %v", got, c.Bootstrap)
		}
	}
}

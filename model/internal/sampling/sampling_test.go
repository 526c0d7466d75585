package sampling

import (
	"math"
	"slices"
	"testing"
)

func TestTokensComeAsOftenAsTemperatureAndTopPSay(t *testing.T) {
	var logits []float32
	for _, p := range []float64{0.1, 0.5, 0.1, 0.3} {
		logits = append(logits, float32(math.Log(p))+7)
	}
	for _, c := range []struct {
		temperature, topP float64
		want              [4]float64
	}{
		{0, 0, [4]float64{0, 1, 0, 0}},
		{1, 0, [4]float64{0.1, 0.5, 0.1, 0.3}},
		{1, 0.7, [4]float64{0, 0.625, 0, 0.375}},
		{1, 0.01, [4]float64{0, 1, 0, 0}},
		{0.5, 1, [4]float64{1.0 / 36, 25.0 / 36, 1.0 / 36, 9.0 / 36}},
	} {
		const draws = 20000
		sampler, got := New(c.temperature, c.topP, 1), [4]float64{}
		for range draws {
			token, _ := sampler.Pick(logits)
			got[token] += 1.0 / draws
		}
		if !slices.EqualFunc(
			got[:],
			c.want[:],
			func(a, b float64) bool { return math.Abs(a-b) < 0.01 && (a == 0) == (b == 0) },
		) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestALogitThatIsNotFiniteIsRefused(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1)} {
		if _, finite := New(1, 1, 1).Pick([]float32{0, float32(bad)}); finite {
			t.Errorf("%v passed", bad)
		}
	}
}

func TestADraftFollowsTheLongestEarlierRun(t *testing.T) {
	for _, c := range []struct{ text, want []int32 }{
		{[]int32{1, 2, 3, 4, 5, 6, 9, 2, 3, 7, 1, 2, 3}, []int32{4, 5}},
		{[]int32{1, 2, 3, 9, 2}, nil},
		{[]int32{1}, nil},
	} {
		if got := Draft(c.text, 8); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v", c.text, got)
		}
	}
}

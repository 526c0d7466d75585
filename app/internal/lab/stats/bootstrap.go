package stats

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

const resamples = 10000

// Estimate is a mean with its 95% interval.
type Estimate struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// FewestForInterval is the number of values under which a bootstrap interval would mislead.
const FewestForInterval = 20

// Percent writes an estimate that was made from count values.
func (e Estimate) Percent(count int) string {
	if count < FewestForInterval || e.Low == e.High {
		return fmt.Sprintf("%.1f", 100*e.Mean)
	}
	return e.String()
}

// String is in percent.
func (e Estimate) String() string {
	return fmt.Sprintf("%.1f (%.1f to %.1f)", 100*e.Mean, 100*e.Low, 100*e.High)
}

// Mean is the mean of values, which must not be empty.
func Mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// Bootstrap gives the mean of values, which must not be empty, with a percentile interval from a fixed seed.
func Bootstrap(values []float64) Estimate {
	return BootstrapGroups(values, slices.Repeat([]float64{1}, len(values)))
}

// BootstrapGroups is Bootstrap for values that come in groups, which are resampled whole. It takes each group's sum and
// size, and gives the mean of all the values.
func BootstrapGroups(sums, sizes []float64) Estimate {
	random := rand.New(rand.NewPCG(1, 1))
	means := make([]float64, resamples)
	for i := range means {
		size := 0.0
		for range sums {
			drawn := random.IntN(len(sums))
			means[i] += sums[drawn]
			size += sizes[drawn]
		}
		means[i] /= size
	}
	slices.Sort(means)
	return Estimate{Mean: Mean(sums) / Mean(sizes), Low: means[resamples/40], High: means[resamples-1-resamples/40]}
}

// Median is the middle of values, or 0 if there are none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

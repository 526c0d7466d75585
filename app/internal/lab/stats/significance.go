package stats

import (
	"cmp"
	"math"
	"math/big"
	"slices"
)

// McNemar is the exact two-sided p of a paired comparison, in which only one side succeeded b times, and only the other
// c.
func McNemar(b, c int) float64 {
	n := int64(b + c)
	tail := new(big.Int)
	ways := big.NewInt(1)
	for i := range int64(min(b, c) + 1) {
		tail.Add(tail, ways)
		ways.Mul(ways, big.NewInt(n-i)).Quo(ways, big.NewInt(i+1))
	}
	p, _ := new(big.Float).SetMantExp(new(big.Float).SetInt(tail), 1-b-c).Float64()
	return min(p, 1)
}

// Holm adjusts a family of p values, and keeps their order.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted := make([]float64, len(p))
	highest := 0.0
	for place, i := range order {
		highest = max(highest, min(float64(len(p)-place)*p[i], 1))
		adjusted[i] = highest
	}
	return adjusted
}

// Wilson gives a share of count, which is not 0, with its score interval. Unlike the bootstrap's, that has a width
// when all or none succeed.
func Wilson(successes, count int) Estimate {
	const z = 1.959963984540054
	n := float64(count)
	share := float64(successes) / float64(count)
	centre := share + z*z/(2*n)
	reach := z * math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	return Estimate{Mean: share, Low: max((centre-reach)/(1+z*z/n), 0), High: min((centre+reach)/(1+z*z/n), 1)}
}

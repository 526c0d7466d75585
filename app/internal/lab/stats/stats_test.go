package stats

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachOrder visits every permutation of r[from:].
func eachOrder(r Ranking, from int, visit func(Ranking)) {
	if from == len(r) {
		visit(slices.Clone(r))
	}
	for i := from; i < len(r); i++ {
		r[from], r[i] = r[i], r[from]
		eachOrder(r, from+1, visit)
		r[from], r[i] = r[i], r[from]
	}
}

func TestTiesAreAveragedOverEveryOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 200 {
		r, k := make(Ranking, random.IntN(7)), 1+random.IntN(5)
		for i := range r {
			r[i] = Ranked{Score: float64(random.IntN(3)), Faulty: random.IntN(3) == 0}
		}
		var hits, ranks, found []float64
		eachOrder(r, 0, func(order Ranking) {
			slices.SortStableFunc(order, func(a, b Ranked) int { return cmp.Compare(b.Score, a.Score) })
			count := 0.0
			for _, item := range order[:min(k, len(order))] {
				if item.Faulty {
					count++
				}
			}
			first := slices.IndexFunc(
				append(order, Ranked{Faulty: true}),
				func(item Ranked) bool { return item.Faulty },
			)
			hits, ranks, found = append(hits, min(count, 1)), append(ranks, float64(first+1)), append(found, count)
		})
		for name, pair := range map[string][2]float64{
			"top-k": {r.TopK(k), Mean(hits)}, "first rank": {r.FirstRank(), Mean(ranks)}, "faulty in top": {r.FaultyInTop(k), Mean(found)},
		} {
			if !(math.Abs(pair[0]-pair[1]) < 1e-9) {
				t.Fatalf("%s of %v with k = %d is %v, not %v", name, r, k, pair[0], pair[1])
			}
		}
	}
}

func TestAUC(t *testing.T) {
	if got := AUC([]float64{3, 1}, []float64{1, 2}); got != 0.625 {
		t.Error(got)
	}
}

// The interval is that of all 256 resamples.
func TestBootstrap(t *testing.T) {
	got := Bootstrap([]float64{0, -0.25, -0.5, 0.125})
	if got.Mean != -0.15625 || got.Low != -0.375 || got.High != 0.0625 {
		t.Errorf("%+v", got)
	}
}

package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/score"
)

func bugsOf(projects, each int) (bugs []corpus.Bug) {
	for i := range projects * each {
		bugs = append(bugs, corpus.Bug{ID: fmt.Sprint(i), Project: fmt.Sprint("Project", i/each)})
	}
	return bugs
}

func TestASplitKeepsProjectsApart(t *testing.T) {
	for _, patterns := range [][]string{nil, {"project1?"}} {
		kept, held, err := split(bugsOf(12, 10), patterns, 1)
		if err != nil || len(kept) != 100 || len(held) != 20 {
			t.Fatalf("%d and %d, %v", len(kept), len(held), err)
		}
		for _, bug := range held {
			if slices.ContainsFunc(kept, func(other corpus.Bug) bool { return other.Project == bug.Project }) {
				t.Errorf("%s is on both sides", bug.Project)
			}
		}
	}
	if _, _, err := split(bugsOf(2, 2), []string{"other"}, 1); err == nil {
		t.Error("a pattern that matches nothing was accepted")
	}
}

func TestOneHistoryHoldsBackItsLatestRealFixes(t *testing.T) {
	bugs := append([]corpus.Bug{{ID: "planted", Project: "Project0", Synthetic: true}}, bugsOf(1, 12)...)
	if kept, held, _ := split(bugs, nil, 1); len(kept) != 11 || held[0].ID != "0" || held[1].ID != "1" {
		t.Errorf("held back %v", held)
	}
}

func TestCalibrationFindsWhatWasPutIn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var observations []observation
	for i := range 2000 {
		// The head is right three times in four, BAP the fourth, and surprisal never.
		h := observation{
			lines:  []score.ModelValues{{Head: 1}, {BAP: 1}, {Surprisal: 1}},
			faulty: []bool{i%4 > 0, i%4 == 0, false},
		}
		// Length is what makes a function likely to be fixed, and the others say nothing.
		a := [4]float64{
			1,
			random.NormFloat64(),
			random.NormFloat64(),
			random.NormFloat64(),
		}
		b := [4]float64{
			1,
			random.NormFloat64(),
			random.NormFloat64(),
			random.NormFloat64(),
		}
		if random.Float64() > 1/(1+math.Exp(b[3]-a[3])) {
			a, b = b, a
		}
		h.features, h.bystanderFeatures = a, &b
		observations = append(observations, h)
	}
	mixture := fitMixture(observations)
	factors, err := fitSuspicion(observations)
	if err != nil {
		t.Fatal(err)
	}
	rates := rankRates(observations, mixture)
	for i, pair := range [][2]float64{{mixture.Head, 0.75}, {mixture.BAP, 0.25}, {factors[1], 0}, {factors[2], 0}, {factors[3], 1}, {rates[0], 0.75}, {rates[1], 0.25}, {rates[2], 0}} {
		if math.Abs(pair[0]-pair[1]) > 0.12 {
			t.Errorf("case %d: %v, not %v", i, pair[0], pair[1])
		}
	}
}

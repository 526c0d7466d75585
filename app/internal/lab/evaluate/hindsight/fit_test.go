package hindsight

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"bugmap/app/internal/score"
)

// churned makes a project of one-line functions, whose chance of a fault is their heat times the odds of their churn.
func churned(seed uint64) *Sample {
	random := rand.New(rand.NewPCG(seed, 0))
	s := &Sample{}
	for i := range 4000 {
		heat := 0.02 * random.Float64()
		churn := 3 * random.Float64()
		l := line{part: i}
		l.scores[modelOnly] = heat / (1 + heat)
		s.lines = append(s.lines, l)
		features := score.Features{"history.churn": churn, "shape.long": random.Float64()}
		s.parts = append(s.parts, sampledPart{features: features, heat: heat, isFitted: true})
		if random.Float64() < heat*math.Exp(churn) {
			s.faultLines = append(s.faultLines, []int{i})
			s.faultParts = append(s.faultParts, []int{i})
		}
	}
	return s
}

func TestAFitFindsWhatWasPutIn(t *testing.T) {
	var table strings.Builder
	weights, err := Fit([]*Sample{churned(1), churned(2), churned(3)}, &table)
	if err != nil {
		t.Fatal(err)
	}
	if math.Abs(weights["history.churn"]-1) > 0.15 || math.Abs(weights["shape.long"]) > 0.3 ||
		weights["role.set_apart"] != score.ProjectWeights["role.set_apart"] {
		t.Errorf("%v", weights)
	}
	if !regexp.MustCompile(`(?s)all signals +\S+ +2\d\.\d .*without history +\S+ +(\d|1[0-4])\.\d `).
		MatchString(table.String()) {
		t.Errorf("the top 5%% should hold about 24%% with history, and 10%% without:\n%s", &table)
	}
}

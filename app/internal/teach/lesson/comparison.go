package lesson

import (
	"context"
	"slices"

	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/score"
	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/source"
)

// Placebo points at lines by chance.
const Placebo Witness = "placebo"

// mostPointed is the most lines that an arm is allowed.
const mostPointed = 4

// Comparison is an experiment: a witness points at some lines of a function, and a few edits are tried on each.
type Comparison struct {
	// Edits is how many are tried on a line.
	Edits int       `json:"edits"`
	Bugs  []Planted `json:"bugs"`
	Arms  []Arm     `json:"arms"`
}

// Planted is a function with a planted bug. Its lines count from its first.
type Planted struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Menders are the lines on which one of the edits passes every test.
	Menders []int           `json:"menders"`
	Ochiai  map[int]float64 `json:"ochiai"`
}

// Arm is one witness, pointing at so many lines.
type Arm struct {
	Witness Witness `json:"witness"`
	Lines   int     `json:"lines"`
	// Mended is a share of the bugs, with ties averaged. The leads are on the same bugs.
	Mended      stats.Estimate `json:"mended"`
	OverPlacebo stats.Estimate `json:"overPlacebo"`
	OverLongest stats.Estimate `json:"overLongest"`
}

var compared = []Witness{Witness(score.Surprisal), Witness(score.Fused), Witness(spectrum.Ochiai), Longest, Placebo}

// Compare reads the bugs, and measures every arm.
func (r *Reader) Compare(ctx context.Context, bugs []Planted) (arms []Arm, err error) {
	rankings := make([]map[Witness]stats.Ranking, len(bugs))
	for i, bug := range bugs {
		if rankings[i], err = r.rankingsOf(ctx, bug); err != nil {
			return nil, err
		}
	}
	for lines := 1; lines <= mostPointed; lines++ {
		lead := func(witness, other Witness) stats.Estimate {
			values := make([]float64, len(bugs))
			for i, ranking := range rankings {
				values[i] = ranking[witness].TopK(lines) - ranking[other].TopK(lines)
			}
			e := stats.Bootstrap(values)
			return stats.Estimate{Mean: brief(e.Mean), Low: brief(e.Low), High: brief(e.High)}
		}
		for _, witness := range compared {
			const nothing = "" // an empty ranking mends no bug
			arms = append(arms, Arm{witness, lines, lead(witness, nothing), lead(witness, Placebo), lead(witness, Longest)})
		}
	}
	return arms, nil
}

// rankingsOf ranks the lines of code after the first, on which there is nothing to edit.
func (r *Reader) rankingsOf(ctx context.Context, bug Planted) (map[Witness]stats.Ranking, error) {
	inspection, err := r.inspect(ctx, source.Location{Path: bug.Path, Text: bug.Text}, score.Fused, nil)
	if err != nil {
		return nil, err
	}
	rankings, code := map[Witness]stats.Ranking{}, inspection.File.CodeLines(inspection.Outline)
	for _, line := range inspection.Scored.Lines {
		if line.Line == 1 {
			continue
		}
		scores := []float64{line.Evidence.Surprisal, line.Score, bug.Ochiai[line.Line], lengthOf(inspection.File, inspection.Outline, code, line.Line), 0}
		for i, witness := range compared {
			rankings[witness] = append(rankings[witness], stats.Ranked{Score: scores[i], Faulty: slices.Contains(bug.Menders, line.Line)})
		}
	}
	return rankings, nil
}

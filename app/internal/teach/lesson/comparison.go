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
const Placebo Method = "placebo"

// maxChosenLines is the most lines that an arm is allowed.
const maxChosenLines = 4

// Comparison is an experiment: a method picks some lines of a function, and a few edits are tried on each.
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
	// FixingLines are the lines on which one of the edits passes every test.
	FixingLines []int           `json:"menders"`
	Ochiai      map[int]float64 `json:"ochiai"`
}

// Arm is one method, with the number of lines that it may pick.
type Arm struct {
	Method Method `json:"witness"`
	Lines  int    `json:"lines"`
	// Mended is a share of the bugs, with ties averaged. The leads are on the same bugs.
	Mended      stats.Estimate `json:"mended"`
	OverPlacebo stats.Estimate `json:"overPlacebo"`
	OverLongest stats.Estimate `json:"overLongest"`
}

var compared = []Method{Method(score.Surprisal), Method(score.Fused), Method(spectrum.Ochiai), Longest, Placebo}

// Compare reads the bugs, and measures every arm.
func (r *Reader) Compare(ctx context.Context, bugs []Planted) (arms []Arm, err error) {
	rankings := make([]map[Method]stats.Ranking, len(bugs))
	for i, bug := range bugs {
		if rankings[i], err = r.rankingsOf(ctx, bug); err != nil {
			return nil, err
		}
	}
	for lines := 1; lines <= maxChosenLines; lines++ {
		lead := func(method, other Method) stats.Estimate {
			values := make([]float64, len(bugs))
			for i, ranking := range rankings {
				values[i] = ranking[method].TopK(lines) - ranking[other].TopK(lines)
			}
			e := stats.Bootstrap(values)
			return stats.Estimate{
				Mean: roundToFourDigits(e.Mean),
				Low:  roundToFourDigits(e.Low),
				High: roundToFourDigits(e.High),
			}
		}
		for _, method := range compared {
			const nothing = "" // an empty ranking fixes no bug
			arms = append(arms, Arm{method, lines, lead(method, nothing), lead(method, Placebo), lead(method, Longest)})
		}
	}
	return arms, nil
}

// rankingsOf ranks the lines of code after the first, on which there is nothing to edit.
func (r *Reader) rankingsOf(ctx context.Context, bug Planted) (map[Method]stats.Ranking, error) {
	inspection, err := r.inspect(ctx, source.Location{Path: bug.Path, Text: bug.Text}, score.Fused, nil)
	if err != nil {
		return nil, err
	}
	rankings := map[Method]stats.Ranking{}
	code := inspection.File.CodeLines(inspection.Outline)
	for _, line := range inspection.Scored.Lines {
		if line.Line == 1 {
			continue
		}
		scores := []float64{
			line.Evidence.Surprisal,
			line.Score,
			bug.Ochiai[line.Line],
			lengthOf(inspection.File, inspection.Outline, code, line.Line),
			0,
		}
		for i, method := range compared {
			rankings[method] = append(
				rankings[method],
				stats.Ranked{Score: scores[i], Faulty: slices.Contains(bug.FixingLines, line.Line)},
			)
		}
	}
	return rankings, nil
}

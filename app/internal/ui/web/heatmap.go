package web

import (
	"cmp"
	"math"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/plugins/sdk"
)

// Heatmap is one text as one method scores it.
type Heatmap struct {
	Text   string       `json:"text"`
	Lines  []ScoredLine `json:"lines"`
	Units  Units        `json:"units"`
	Tokens Tokens       `json:"tokens"`
}

// ScoredLine is a line, and its rank in its function or its stretch of code outside functions.
type ScoredLine struct {
	score.Line
	Function string `json:"function"`
	// Rank counts from 1 among the Among lines, and equal scores share one. Hottest is the line of the finding.
	Rank    int `json:"rank"`
	Among   int `json:"among"`
	Hottest int `json:"hottest"`
	// ProjectWeight has the weight that the project's signals give its function, and their reasons.
	ProjectWeight *score.ProjectWeight `json:"standing,omitempty"`
}

// Units are the scored parts of a text that are larger than lines.
type Units struct {
	Statement []Unit `json:"statement"`
	Block     []Unit `json:"block"`
	Function  []Unit `json:"function"`
}

// Unit is a statement, a block or a function.
type Unit struct {
	Line    int     `json:"line"`
	EndLine int     `json:"endLine"`
	Score   float64 `json:"score"`
}

// Tokens are those of code, in columns, as a long file has hundreds of thousands. From and To count UTF-16 code units.
type Tokens struct {
	From      []int     `json:"from"`
	To        []int     `json:"to"`
	Heat      []float32 `json:"heat"`
	Surprisal []float32 `json:"surprisal"`
	// Expected is what the reader thought likeliest in each place, and ExpectedChance how likely.
	Expected       []string  `json:"expected"`
	ExpectedChance []float32 `json:"expectedChance"`
	// Heads has a column for each of BAP's attention heads, if the method is BAP.
	Heads [][]float32 `json:"heads,omitempty"`
}

func heatmapOf(inspection *core.Inspection) *Heatmap {
	return &Heatmap{inspection.File.Text, rankLines(inspection), unitsOf(inspection), tokensOf(inspection)}
}

func rankLines(inspection *core.Inspection) []ScoredLine {
	groups := map[int][]score.Unit{}
	for _, unit := range inspection.Units[sdk.ByLine] {
		group := inspection.Groups[unit.Line.Line]
		groups[group] = append(groups[group], unit)
	}
	findingLines := map[int]int{} // a finding that is more than a line starts above the hottest one
	for _, finding := range slices.Backward(inspection.Scored.Findings) {
		findingLines[inspection.Groups[finding.Line.Line]] = finding.Line.Line
	}
	lines := []ScoredLine{}
	for number, group := range groups {
		slices.SortFunc(group, report.CompareUnits)
		hottest := cmp.Or(findingLines[number], group[0].Line.Line)
		rank := 0
		for i, unit := range group {
			if i == 0 || unit.Score != group[i-1].Score {
				rank = i + 1
			}
			unit.Slip = report.PlainSlip(unit.Slip)
			lines = append(
				lines,
				ScoredLine{unit.Line, report.Plain(unit.Function), rank, len(group), hottest, unit.ProjectWeight},
			)
		}
	}
	slices.SortFunc(lines, func(a, b ScoredLine) int { return a.Line.Line - b.Line.Line })
	return lines
}

func unitsOf(inspection *core.Inspection) Units {
	of := func(kind sdk.Unit) []Unit {
		units := []Unit{}
		for _, unit := range inspection.Units[kind] {
			units = append(units, Unit{unit.Line.Line, unit.EndLine, unit.Score})
		}
		return units
	}
	return Units{Statement: of(sdk.ByStatement), Block: of(sdk.ByBlock), Function: of(sdk.ByFunction)}
}

func tokensOf(inspection *core.Inspection) Tokens {
	tokens := inspection.CodeTokens()
	offsets := inspection.File.UTF16Offsets()
	columns := Tokens{
		From:      column(tokens, func(t *score.Token) int { return offsets[t.Start] }),
		To:        column(tokens, func(t *score.Token) int { return offsets[t.End] }),
		Heat:      column(tokens, func(t *score.Token) float32 { return float32(inspection.Heat(t)) }),
		Surprisal: column(tokens, func(t *score.Token) float32 { return rounded(t.Surprisal) }),
		Expected:  column(tokens, inspection.Expected),
		ExpectedChance: column(
			tokens,
			func(t *score.Token) float32 { return rounded(float32(math.Exp(float64(t.ExpectedLogProb)))) },
		),
	}
	if inspection.Method == score.BAP {
		for head := range core.AttentionHeads {
			columns.Heads = append(
				columns.Heads,
				column(tokens, func(t *score.Token) float32 { return rounded(t.AttentionByHead()[head]) }),
			)
		}
	}
	return columns
}

func column[T any](tokens []score.Token, of func(*score.Token) T) []T {
	values := make([]T, len(tokens))
	for i := range tokens {
		values[i] = of(&tokens[i])
	}
	return values
}

// rounded keeps three decimals, which halves the JSON.
func rounded(value float32) float32 { return float32(math.Round(float64(value)*1000) / 1000) }

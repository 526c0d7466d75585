package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/report"
)

const (
	// functionsWithReasons is how many of the first functions get their reason.
	functionsWithReasons = 3
	longestLine          = 140
)

// function is the lines of one that are shown.
type function struct {
	file  *diagnose.File
	name  string
	share float64
	// hottest is the index of its most suspicious line among the suspects.
	hottest int
	lines   []int
}

// suspects gives as many of the likeliest lines as fit in some tokens, by function.
func (b Brief) suspects(room int) (text string, lines map[string][]int) {
	if !b.Ranking.HasSuspects() {
		return "", nil
	}
	order := b.byWorth()
	// More lines never take fewer tokens, so the most that fit can be found by halving.
	count, _ := slices.BinarySearchFunc(countsUpTo(min(len(order), max(room, 0))), room+1, func(count, limit int) int {
		return Tokens(b.writeFunctions(b.functionsOf(order[:count]))) - limit
	})
	functions := b.functionsOf(order[:max(count-1, 0)])
	lines = map[string][]int{}
	for _, f := range functions {
		lines[f.file.Path] = append(lines[f.file.Path], f.lines...)
	}
	return b.writeFunctions(functions), lines
}

func countsUpTo(most int) (counts []int) {
	for count := range most + 1 {
		counts = append(counts, count)
	}
	return counts
}

// byWorth orders the suspects by their own probability and their function's. Functions are ranked better than lines are.
func (b Brief) byWorth() []int {
	scores := b.Ranking.Scores
	shares := scores.FunctionShares()
	sizes := make([]float64, len(shares))
	for _, candidate := range scores.Facts.Candidates {
		sizes[candidate.Function]++
	}
	worth := scores.Probabilities()
	for i, candidate := range scores.Facts.Candidates {
		worth[i] += shares[candidate.Function] / sizes[candidate.Function]
	}
	order := b.Ranking.ByProbability()
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(worth[j], worth[i]) })
	return order
}

func (b Brief) functionsOf(suspects []int) (functions []*function) {
	scores := b.Ranking.Scores
	shares := scores.FunctionShares()
	byIndex := map[int]*function{}
	for _, i := range suspects {
		index := scores.Facts.Candidates[i].Function
		line := b.Ranking.Facts.Suspects[i].Line
		f := byIndex[index]
		if f == nil {
			f = &function{
				file:    b.Ranking.Facts.FileOf(i),
				name:    scores.Facts.Functions[index].Name,
				share:   shares[index],
				hottest: i,
			}
			if header := f.file.HeaderOf(line); header > 0 {
				f.lines = []int{header}
			}
			byIndex[index] = f
			functions = append(functions, f)
		}
		f.lines = append(f.lines, line)
	}
	for _, f := range functions {
		slices.Sort(f.lines)
		f.lines = slices.Compact(f.lines)
	}
	slices.SortStableFunc(functions, func(a, b *function) int { return cmp.Compare(b.share, a.share) })
	return functions
}

func (b Brief) writeFunctions(functions []*function) string {
	var text strings.Builder
	text.WriteString("\n## Where to look\n\n")
	if confidence := b.Ranking.Confidence(); confidence != nil {
		text.WriteString(span(confidence.Summary, 200) + " ")
	}
	text.WriteString("Only the likeliest lines are shown, and > marks a function's first.\n")
	for rank, f := range functions {
		fmt.Fprintf(&text, "\n%s %.0f%%", span(strings.TrimSpace(b.Shown(f.file.Path)+" "+f.name), 160), 100*f.share)
		if rank < functionsWithReasons {
			text.WriteString(": " + span(b.Ranking.Scores.Explain(f.hottest).Why, 160))
		}
		text.WriteString("\n" + report.CodeBlock(f.code(b.Ranking.Facts.Suspects[f.hottest].Line)))
	}
	return text.String()
}

// code has a space for each level of indentation that its lines have among themselves.
func (f *function) code(hottest int) string {
	var indents []int
	for _, line := range f.lines {
		indents = append(indents, f.file.Indent(line))
	}
	slices.Sort(indents)
	indents = slices.Compact(indents)
	var lines []string
	for _, line := range f.lines {
		mark := " "
		if line == hottest {
			mark = ">"
		}
		level := strings.Repeat(" ", slices.Index(indents, f.file.Indent(line)))
		lines = append(
			lines,
			fmt.Sprint(line, mark, level, report.Cut(report.Plain(strings.TrimSpace(f.file.Line(line))), longestLine)),
		)
	}
	return strings.Join(lines, "\n")
}

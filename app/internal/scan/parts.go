package scan

import (
	"math"
	"slices"

	"bugmap/app/internal/score"
	"bugmap/plugins/sdk"
)

// partsOf divides a file's scored lines as its findings do.
func (f *openFile) partsOf(lines []score.Line) (parts []score.Part) {
	lengths := slices.Repeat([]int{1}, f.file.LineCount()+1) // of the innermost statement, by line
	for _, statement := range f.outline.Statements {
		held := linesOf(f.file, statement.Span)
		for line := held.first; line <= held.last; line++ {
			lengths[line] = held.last - held.first + 1
		}
	}
	groups := f.groupsByLine()
	indexes := map[int]int{}
	for _, line := range lines {
		group := groups[line.Line]
		if _, found := indexes[group]; !found {
			indexes[group] = len(parts)
			parts = append(parts, score.Part{IsFunction: group >= 0, IsTest: true})
		}
		part := &parts[indexes[group]]
		part.IsTest = part.IsTest && f.isTestLine(line.Line)
		part.Lines = append(part.Lines, line.Line)
		part.Sprawl += math.Log(float64(lengths[line.Line]))
	}
	for i, part := range parts {
		parts[i].Sprawl = math.Round(100*math.Exp(part.Sprawl/float64(len(part.Lines)))) / 100
	}
	return parts
}

func (f *openFile) isTestLine(line int) bool {
	return f.outline.TouchesTests(sdk.Span(f.file.LineSpan(line)))
}

package locate

import (
	"maps"
	"slices"
	"sort"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/report"
	"bugmap/plugins/sdk"
)

// unitsOf places scores on lines, and picks the findings: the hottest unit of each function, and of
// each window of code outside functions.
func (f *openFile) unitsOf(scores []sdk.Score, kind sdk.Unit) (units, findings []evidence.Unit) {
	owners, hottest := f.ownersByLine(), map[int]evidence.Unit{}
	for _, score := range scores {
		lines := linesOf(f.file, score.Span)
		group, name, isSignature := owners[lines.first], "", false
		if kind == sdk.ByFunction {
			group = score.Index
		}
		if group >= 0 {
			function := f.outline.Functions[group]
			name, isSignature = qualifiedName(function), f.isSignature(function, score.Span)
		} else {
			group = -1 - sort.Search(len(f.windows), func(w int) bool { return f.windows[w].End > score.Start })
		}
		unit := evidence.Unit{Line: evidence.FromSurprisal(lines.first, score.Value, isSignature), EndLine: lines.last, Function: name}
		if holder, taken := hottest[group]; !taken || unit.Score > holder.Score {
			hottest[group] = unit
		}
		units = append(units, unit)
	}
	return units, slices.SortedFunc(maps.Values(hottest), report.CompareUnits)
}

// isSignature reports whether a unit holds nothing past a function's decorators and signature. The
// first line of an unnamed function is mostly the statement that holds it.
func (f *openFile) isSignature(function sdk.Function, unit sdk.Span) bool {
	statements := f.outline.Statements
	first := sort.Search(len(statements), func(i int) bool { return statements[i].Start >= function.Body.Start })
	return function.Name != "" && linesOf(f.file, unit).last <= linesOf(f.file, function.Signature).last &&
		(first == len(statements) || statements[first].Start >= unit.End)
}

// ownersByLine gives the innermost function of each line, or -1. A short lambda is part of the code around it.
func (f *openFile) ownersByLine() []int {
	owners := slices.Repeat([]int{-1}, f.file.LineCount()+1)
	for index, function := range f.outline.Functions {
		lines := linesOf(f.file, function.Span)
		for line := lines.first; line <= lines.last && !isShortLambda(function, lines); line++ {
			owners[line] = index
		}
	}
	return owners
}

func qualifiedName(function sdk.Function) string {
	if function.Owner != "" && function.Name != "" {
		return function.Owner + "." + function.Name
	}
	return function.Name
}

package locate

import (
	"slices"
	"sort"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/report"
	"bugmap/plugins/sdk"
)

// unitsOf places scores on lines, and picks the findings: the hottest unit of each function, and of
// each window of code outside functions.
func (f *openFile) unitsOf(scores []sdk.Score, kind sdk.Unit) (units, findings []evidence.Unit) {
	type best struct {
		index       int
		inSignature bool
	}
	owners, hottest := f.ownersByLine(), map[int]best{}
	for i, score := range scores {
		lines := linesOf(f.file, score.Span)
		unit := evidence.Unit{Line: evidence.FromSurprisal(lines.first, score.Value), EndLine: lines.last}
		group, candidate := owners[lines.first], best{index: i}
		if kind == sdk.ByFunction {
			group = score.Index
		}
		if group >= 0 {
			function := f.outline.Functions[group]
			unit.Function = qualifiedName(function)
			// The reader meets a signature cold, so its surprisal says how new the names are, and little else.
			candidate.inSignature = score.End <= function.Body.Start || lines.last <= linesOf(f.file, function.Signature).last
		} else {
			group = -1 - sort.Search(len(f.windows), func(w int) bool { return f.windows[w].End > score.Start })
		}
		units = append(units, unit)

		holder, taken := hottest[group]
		if !taken || holder.inSignature && !candidate.inSignature || holder.inSignature == candidate.inSignature && unit.Score > units[holder.index].Score {
			hottest[group] = candidate
		}
	}
	for _, winner := range hottest {
		findings = append(findings, units[winner.index])
	}
	slices.SortFunc(findings, report.CompareUnits)
	return units, findings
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

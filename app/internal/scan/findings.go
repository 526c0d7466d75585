package scan

import (
	"context"
	"maps"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// unitsOf scores the units of one kind, and picks the findings: the hottest unit of each function, and of
// each window of code outside functions.
func (s *scan) unitsOf(
	ctx context.Context,
	f *openFile,
	kind sdk.Unit,
	entry *report.File,
) (units, findings []score.Unit, err error) {
	scores, err := s.aggregate(ctx, f, kind, entry)
	if err != nil {
		return nil, nil, err
	}
	tallies, err := f.tallies(kind)
	owners := Owners(f.file, f.outline)
	groups := make([]int, 0, len(scores))
	for _, value := range scores {
		lines := linesOf(f.file, value.Span)
		group := owners[lines.first]
		name := ""
		signature := false
		if kind == sdk.ByFunction {
			group = value.Index
		}
		if group >= 0 {
			function := f.outline.Functions[group]
			name = QualifiedName(function)
			signature = isSignature(f.file, f.outline, function, value.Span)
		} else {
			group = f.groupOutsideFunctions(value.Start)
		}
		unit := score.Unit{EndLine: lines.last, Function: name}
		if tally := tallies[value.Index]; s.Method == score.Surprisal {
			unit.Line = tally.BySurprisal(lines.first, value.Value, signature)
		} else {
			unit.Line = tally.ByMixture(lines.first, value.Value, s.mixture)
		}
		units = append(units, unit)
		groups = append(groups, group)
	}
	hottest := hottestOf(units, groups)
	if len(f.found) > 0 {
		for i, unit := range units {
			if slip := f.slipIn(lineRange{unit.Line.Line, unit.EndLine}); slip != nil {
				units[i].MarkSlip(slip, hottest[groups[i]].Score)
			}
		}
		hottest = hottestOf(units, groups)
	}
	findings = slices.SortedFunc(maps.Values(f.dropInert(hottest)), report.CompareUnits)
	for i, finding := range findings {
		findings[i].Surprise = s.surpriseOn(f, f.file.LineSpan(finding.Line.Line))
	}
	return units, findings, err
}

// inertLine matches a line with no word, one that only imports or opens something, and a path in a list of imports.
var inertLine = regexp.MustCompile(`^(\W*|(\w+ )?"[\w./-]+"|#\s*(include|pragma|ifn?def|else|endif)\b.*|` +
	`((pub|public|export|final|abstract) )*(import|from|package|use|using|mod|namespace|class)\s[^=]*)$`)

// dropInert takes out the findings of the code between functions that does nothing, such as imports and the brace that
// closes a class. A file that has only such code keeps them, as every file with code has a finding.
func (f *openFile) dropInert(hottest map[int]score.Unit) map[int]score.Unit {
	isActive := map[int]bool{}
	groups := f.groupsByLine()
	for line, code := range f.file.CodeLines(f.outline) {
		if groups[line] < 0 && !inertLine.MatchString(code) {
			isActive[groups[line]] = true
		}
	}
	active := maps.Clone(hottest)
	maps.DeleteFunc(active, func(group int, _ score.Unit) bool { return group < 0 && !isActive[group] })
	if len(active) == 0 {
		return hottest
	}
	return active
}

// hottestOf gives the first unit of each group that has its highest score.
func hottestOf(units []score.Unit, groups []int) map[int]score.Unit {
	hottest := map[int]score.Unit{}
	for i, unit := range units {
		if holder, taken := hottest[groups[i]]; !taken || unit.Score > holder.Score {
			hottest[groups[i]] = unit
		}
	}
	return hottest
}

// surpriseOn gives the most surprising token of code on a line, among those in whose place the model was fairly sure of
// another. It may be nil.
func (s *scan) surpriseOn(f *openFile, line source.Span) (surprise *score.Surprise) {
	const leastChance = 0.5
	var mostNats float32
	first := sort.Search(len(f.tokens), func(i int) bool { return f.tokens[i].End > line.Start })
	for _, token := range f.tokens[first:] {
		if token.Start >= line.End {
			break
		}
		chance := math.Exp(float64(token.ExpectedLogProb))
		if token.Line == 0 || token.Surprisal <= mostNats || chance < leastChance {
			continue
		}
		found := strings.TrimSpace(f.file.Slice(token.Span))
		expected := strings.TrimSpace(s.engine.TokenText(token.Expected))
		// A token may be only a part of a character.
		if found != "" && expected != "" && found != expected && utf8.ValidString(found) && utf8.ValidString(expected) {
			mostNats = token.Surprisal
			surprise = &score.Surprise{
				Start: token.Start, End: token.End, Expected: expected, Chance: math.Round(1000*chance) / 1000,
			}
		}
	}
	return surprise
}

// groupOutsideFunctions numbers the windows from -1 down, apart from the functions' indexes. A window has a second
// number for its test code, which would otherwise hide the finding of the code beside it.
func (f *openFile) groupOutsideFunctions(offset int) int {
	window := sort.Search(len(f.windows), func(w int) bool { return f.windows[w].End > offset })
	if f.isTestLine(f.file.LineAt(offset)) {
		return -2 - 2*window
	}
	return -1 - 2*window
}

// groupsByLine gives two lines the same number if they compete for one finding.
func (f *openFile) groupsByLine() []int {
	groups := Owners(f.file, f.outline)
	for line := 1; line < len(groups); line++ {
		if groups[line] < 0 {
			groups[line] = f.groupOutsideFunctions(f.file.LineSpan(line).Start)
		}
	}
	return groups
}

// isSignature reports whether a unit holds nothing past a function's decorators and signature. The
// first line of an unnamed function is mostly the statement that holds it.
func isSignature(file *source.File, outline *sdk.Outline, function sdk.Function, unit sdk.Span) bool {
	statements := outline.Statements
	first := sort.Search(len(statements), func(i int) bool { return statements[i].Start >= function.Body.Start })
	return function.Name != "" && linesOf(file, unit).last <= linesOf(file, function.Signature).last &&
		(first == len(statements) || statements[first].Start >= unit.End)
}

// Owners gives the innermost function of each line, or -1. A short lambda is part of the code around it.
func Owners(file *source.File, outline *sdk.Outline) []int {
	owners := slices.Repeat([]int{-1}, file.LineCount()+1)
	for index, function := range outline.Functions {
		lines := linesOf(file, function.Span)
		for line := lines.first; line <= lines.last && !isShortLambda(function, lines); line++ {
			owners[line] = index
		}
	}
	return owners
}

// QualifiedName is what reports call a function.
func QualifiedName(function sdk.Function) string {
	if function.Owner != "" && function.Name != "" {
		return function.Owner + "." + function.Name
	}
	return function.Name
}

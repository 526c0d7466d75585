package score

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

func init() {
	Register(&Signal{
		Name: "syntax", Meaning: "What kind of code it is", Order: 28, Needs: NeedsTests,
		Features: []string{
			"number",          // it has a number
			"pattern",         // it has a regular expression
			"continues",       // it is not the first line of its statement
			"raises",          // it raises an error, and so only reports a fault
			"message",         // it has a string of several words, as a log entry or an error has
			"position",        // how far it is through its function's candidates, from 0 to 1
			"nested",          // the log of how many less indented candidates of its function lead to it
			"no_branches",     // its function has no condition or loop
			"constructor",     // its function makes an object
			"function_length", // the log of how many lines its function has, with those that did not run
		},
		Compute: computeSyntax,
	})
}

var (
	wholeNumber = regexp.MustCompile(`\b\d+\b`)
	raising     = regexp.MustCompile(`\b(raise|throw|panic|Errorf|errors\.New)\b`)
	// patternSyntax matches what is common in regular expressions, and rare in other code.
	patternSyntax = regexp.MustCompile(`\\[swdbSWD.(\[]|\(\?[:=!<P]|\[\^|[\])][*+?]|\w-\w\]`)
)

func hasMessage(code string) bool {
	const leastWords = 3
	return slices.ContainsFunc(source.StringLiteral.FindAllString(code, -1), func(literal string) bool {
		return len(strings.Fields(literal)) >= leastWords
	})
}

func isConstructor(function *Function) bool {
	owner, own, isMethod := strings.Cut(function.Name, ".")
	return isMethod && slices.Contains([]string{owner, "__init__", "constructor", "new"}, own)
}

// placesInFunctions gives the positions and the depths of the candidates. Outside functions they are 0.
func placesInFunctions(facts *Facts) (positions, depths []float64) {
	positions = make([]float64, len(facts.Candidates))
	depths = make([]float64, len(facts.Candidates))
	ofFunction := make([][]int, len(facts.Functions))
	for i, candidate := range facts.Candidates {
		if !facts.functionOf(i).IsOutside {
			ofFunction[candidate.Function] = append(ofFunction[candidate.Function], i)
		}
	}
	for function, candidates := range ofFunction {
		slices.SortFunc(candidates, func(a, b int) int { return facts.Candidates[a].Line - facts.Candidates[b].Line })
		var outerIndents []int
		for place, i := range candidates {
			line := facts.Functions[function].File.Line(facts.Candidates[i].Line)
			indent := len(line) - len(strings.TrimLeft(line, source.Whitespace))
			outerIndents = slices.DeleteFunc(outerIndents, func(outer int) bool { return outer >= indent })
			positions[i] = float64(place) / float64(max(len(candidates)-1, 1))
			depths[i] = float64(len(outerIndents))
			outerIndents = append(outerIndents, indent)
		}
	}
	return positions, depths
}

func computeSyntax(facts *Facts) func(int, Setter) {
	lengths := make([]float64, len(facts.Functions))
	for i, function := range facts.Functions {
		lengths[i] = math.Log1p(float64(strings.Count(function.Text, "\n")))
	}
	positions, depths := placesInFunctions(facts)
	return func(i int, set Setter) {
		candidate := facts.Candidates[i]
		function := facts.functionOf(i)
		set("number", flag(wholeNumber.MatchString(candidate.Code)))
		set("pattern", flag(patternSyntax.MatchString(candidate.Code)))
		set("continues", flag(candidate.Continues))
		set("raises", flag(raising.MatchString(candidate.Code)))
		set("message", flag(hasMessage(candidate.Code)))
		set("position", positions[i])
		set("nested", math.Log1p(depths[i]))
		set("no_branches", flag(!function.IsOutside && function.Branches == 0))
		set("constructor", flag(isConstructor(function)))
		set("function_length", lengths[candidate.Function])
	}
}

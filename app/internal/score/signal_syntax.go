package score

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

func init() {
	Register(&Signal{
		Name: "syntax", Meaning: "What kind of code it is", Order: 28, Needs: NeedsTests,
		Features: []string{
			"number",          // it has a number
			"index",           // it takes an element or a slice
			"pattern",         // it has a regular expression
			"continues",       // it is not the first line of its statement
			"no_branches",     // its function has no condition or loop
			"constructor",     // its function makes an object
			"function_length", // the log of how many lines its function has, with those that did not run
		},
		Compute: computeSyntax,
	})
}

var (
	wholeNumber = regexp.MustCompile(`\b\d+\b`)
	indexing    = regexp.MustCompile(`[\w)]\[`)
	// patternSyntax matches what is common in regular expressions, and rare in other code.
	patternSyntax = regexp.MustCompile(`\\[swdbSWD.(\[]|\(\?[:=!<P]|\[\^|[\])][*+?]|\w-\w\]`)
)

func isConstructor(function *Function) bool {
	owner, own, isMethod := strings.Cut(function.Name, ".")
	return isMethod && slices.Contains([]string{owner, "__init__", "constructor", "new"}, own)
}

func computeSyntax(facts *Facts) func(int, Setter) {
	lengths := make([]float64, len(facts.Functions))
	for i, function := range facts.Functions {
		lengths[i] = math.Log1p(float64(strings.Count(function.Text, "\n")))
	}
	return func(i int, set Setter) {
		candidate := facts.Candidates[i]
		function := facts.functionOf(i)
		set("number", flag(wholeNumber.MatchString(candidate.Code)))
		set("index", flag(indexing.MatchString(candidate.Code)))
		set("pattern", flag(patternSyntax.MatchString(candidate.Code)))
		set("continues", flag(candidate.Continues))
		set("no_branches", flag(!function.IsOutside && function.Branches == 0))
		set("constructor", flag(isConstructor(function)))
		set("function_length", lengths[candidate.Function])
	}
}

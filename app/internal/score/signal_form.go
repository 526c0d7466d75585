package score

import "math"

func init() {
	Register(&Signal{
		Name: "form", Meaning: "How often code of this size and kind is fixed", Order: 38, Needs: NeedsMatches,
		Features: []string{
			"length",            // the log of how many lines of code its function has
			"branches",          // the same, of its conditions and loops
			"names",             // the same, of the different words of its code
			"calls",             // the same, of its calls
			"strings",           // the same, of the words in its strings, which match a report for less reason than code does
			"comments",          // the same, of those in its comments
			"file_length",       // the same, of its file's words
			"constructor",       // its function makes an object
			"unnamed",           // its function has no name
			"outside_functions", // it is in no function
			"set_apart",         // it is generated or vendored, or an example
		},
		Compute: computeForm,
	})
}

func computeForm(facts *Facts) func(int, Setter) {
	const usualFileWords = 2000
	return func(i int, set Setter) {
		match := facts.matchOf(i)
		function := facts.functionOf(i)
		if !function.IsOutside {
			set("length", math.Log1p(float64(match.CodeLines)))
			set("branches", math.Log1p(float64(match.Branches)))
			set("strings", math.Log1p(float64(match.StringWords)))
			set("comments", math.Log1p(float64(match.CommentWords)))
		}
		set("calls", math.Log1p(float64(match.Calls)))
		set("names", math.Log1p(float64(match.Names)))
		if match.FileWords > 0 { // else the search did not rank it
			set("file_length", math.Log(float64(match.FileWords)/usualFileWords))
		}
		set("constructor", flag(isConstructor(function)))
		set("unnamed", flag(!function.IsOutside && function.Name == ""))
		set("outside_functions", flag(function.IsOutside))
		set("set_apart", flag(match.IsSetApart))
	}
}

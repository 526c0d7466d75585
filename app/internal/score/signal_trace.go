package score

import "fmt"

func init() {
	Register(&Signal{
		Name: "trace", Meaning: "Its place in the stack trace", Order: 20, Needs: NeedsStack | NeedsTests,
		Features: []string{
			"line",     // 1 over its place in a stack trace
			"function", // the same, of its function
		},
		Compute: computeTrace, Reason: traceReason,
	})
}

func computeTrace(facts *Facts) func(int, Setter) {
	inverse := func(place int) float64 { return flag(place > 0) / float64(max(place, 1)) }
	hasLine := make([]bool, len(facts.Functions))
	for i, candidate := range facts.Candidates {
		hasLine[candidate.Function] = hasLine[candidate.Function] || facts.Stack[i].Line > 0
	}
	return func(i int, set Setter) {
		place := facts.Stack[i].Line
		if !hasLine[facts.Candidates[i].Function] { // a trace of another version names only the function
			place = facts.Stack[i].Function
		}
		set("line", inverse(place))
		set("function", inverse(facts.Stack[i].Function))
	}
}

func traceReason(facts *Facts, candidate int) string {
	place := facts.Stack[candidate]
	switch {
	case place.Line == 1:
		return "the innermost frame of the stack trace"
	case place.Line > 1:
		return fmt.Sprintf("frame %d of the stack trace", place.Line)
	case place.Function > 0 && len(facts.Tests.Failing) == 0:
		return "its function is in the stack trace"
	}
	return ""
}

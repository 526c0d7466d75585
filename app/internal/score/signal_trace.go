package score

import (
	"cmp"
	"fmt"
	"math"
)

func init() {
	Register(&Signal{
		Name: "trace", Meaning: "Its place in the stack trace", Order: 20, Needs: NeedsStack | NeedsTests,
		Features: []string{
			"line",     // 1 over its place in a stack trace
			"function", // the same, of its function
			"on_frame", // it is the line of a frame
			"depth",    // the log of its function's place
			"distance", // the log of how many lines it is from a frame in its function
		},
		Compute: computeTrace, Reason: traceReason,
	})
}

func computeTrace(facts *Facts) func(int, Setter) {
	const unknownDistance = 5
	inverse := func(place int) float64 { return flag(place > 0) / float64(max(place, 1)) }
	frameLines := make([][]int, len(facts.Functions))
	outermost := 0
	for i, candidate := range facts.Candidates {
		outermost = max(outermost, facts.Stack[i].Function)
		if facts.Stack[i].Line > 0 {
			frameLines[candidate.Function] = append(frameLines[candidate.Function], candidate.Line)
		}
	}
	return func(i int, set Setter) {
		candidate := facts.Candidates[i]
		place := facts.Stack[i]
		distance := unknownDistance
		if lines := frameLines[candidate.Function]; lines != nil {
			distance = distanceToNearest(candidate.Line, lines)
			set("line", inverse(place.Line))
		} else { // a trace of another version names only the function
			set("line", inverse(place.Function))
		}
		set("function", inverse(place.Function))
		set("on_frame", flag(place.Line > 0))
		set("depth", math.Log(float64(cmp.Or(place.Function, outermost+1))))
		set("distance", math.Log1p(float64(distance)))
	}
}

// isInnermost reports whether a function has the innermost frame of a trace.
func isInnermost(facts *Facts, function int) bool {
	for i, place := range facts.Stack {
		if place.Function == 1 && facts.Candidates[i].Function == function {
			return true
		}
	}
	return false
}

func distanceToNearest(line int, others []int) int {
	nearest := math.MaxInt
	for _, other := range others {
		nearest = min(nearest, max(line-other, other-line))
	}
	return nearest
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

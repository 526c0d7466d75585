package study

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAPlaceboIsDisjointAllCodeAndAsLongAsTheSuspectSpan(t *testing.T) {
	random, outcomes := rand.New(rand.NewPCG(3, 3)), map[Stage]int{}
	for range 20000 {
		var body, tied []int
		for line := range 2 + random.IntN(25) {
			if random.IntN(5) > 0 {
				body = append(body, 10+line)
			}
		}
		if len(body) == 0 {
			continue
		}
		for range 1 + random.IntN(2) {
			tied = append(tied, body[random.IntN(len(body))])
		}
		codeIn := func(span Lines) int {
			return len(
				slices.DeleteFunc(
					slices.Clone(body),
					func(line int) bool { return line < span.First || line > span.Last },
				),
			)
		}
		widen, narrow := random.IntN(2), Lines{slices.Min(tied), slices.Max(tied)}
		length := codeIn(
			narrow,
		) + min(
			widen,
			codeIn(Lines{0, narrow.First - 1}),
		) + min(
			widen,
			codeIn(Lines{narrow.Last + 1, 99}),
		)
		suspect, placebo, leftOut := spansOf(body, tied, widen, random)
		outcomes[leftOut]++
		switch {
		case (leftOut == TooWide) != (10*length > 6*len(body)):
			t.Fatalf("%d lines of %v: %q", length, body, leftOut)
		case leftOut == NoPlacebo && widen == 0:
			for _, first := range body {
				if span := (Lines{first, first + length - 1}); codeIn(span) == length &&
					(span.Last < narrow.First || span.First > narrow.Last) {
					t.Fatalf("%v would do beside %v in %v", span, narrow, body)
				}
			}
		case leftOut != "":
		case suspect.First > narrow.First || suspect.Last < narrow.Last || codeIn(suspect) != length,
			placebo.First <= suspect.Last && suspect.First <= placebo.Last,
			codeIn(placebo) != length || placebo.Last-placebo.First+1 != length:
			t.Fatalf("%v and %v, for %v widened by %d in %v", suspect, placebo, tied, widen, body)
		}
	}
	if outcomes[""] < 1000 || outcomes[TooWide] < 1000 || outcomes[NoPlacebo] < 1000 {
		t.Error(outcomes)
	}
}

func TestEveryPlaceboIsAsLikely(t *testing.T) {
	random, counts := rand.New(rand.NewPCG(4, 4)), map[int]int{}
	for range 4000 {
		_, placebo, _ := spansOf([]int{1, 2, 3, 4, 5}, []int{2}, 0, random)
		counts[placebo.First]++
	}
	for _, line := range []int{1, 3, 4, 5} {
		if counts[line] < 900 || counts[line] > 1100 {
			t.Error(counts)
		}
	}
}

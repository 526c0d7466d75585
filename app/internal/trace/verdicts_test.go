package trace

import (
	"reflect"
	"strings"
	"testing"

	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
)

func TestOnlyVerdictsThatSayTrueOrFalseAreRead(t *testing.T) {
	got := parseJudgements(`<think>{"block": 9, "correct": false}</think>Here they are {in order}:
{"block": 1, "correct": true, "explanation": " It makes {} for \"x\". "}
{"verdicts": [{"block": "BLOCK-2", "Correct": "False", "explanation": "Off by one."},
  {"block": 2, "correct": true}]}
{"block": 3, "correct": "partly", "explanation": "Hm."}
{"block": 4, "explanation": "No verdict."}
{"block": "5 and 6", "correct": false}
{"block": -7, "correct": false}
{"block": 8, "correct": false, "explanation": "Cut of`)
	want := map[int]*score.Judgement{
		1: {Correct: true, Explanation: `It makes {} for "x".`},
		2: {Explanation: "Off by one."},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%v", got)
	}
}

func TestEveryCutIsVisibleAndValuesStayText(t *testing.T) {
	trace, long := &Trace{Granularity: ByBlock}, strings.Repeat("é", 50)+"middle"+strings.Repeat("z", 50)
	for i := range 13 {
		trace.Entries = append(
			trace.Entries,
			Entry{
				Number:    i + 1,
				Code:      "x\n",
				Variables: []Variable{{Name: "x", Before: "\x1b[2J", After: long, Changed: true}},
			},
		)
	}
	var short, whole strings.Builder
	must(0, trace.WriteText(&short, report.Terminal{}, false))
	must(0, trace.WriteText(&whole, report.Terminal{}, true))
	if text := short.String(); !strings.Contains(text, "3 entries left out") ||
		!strings.Contains(text, `* x = \x1b[2J → `+strings.Replace(long, "middle", "…", 1)) ||
		!strings.Contains(text, "#5\n") ||
		strings.Contains(text, "#6\n") ||
		strings.Contains(text, "#8\n") ||
		!strings.Contains(text, "#9\n") {
		t.Error(text)
	}
	if strings.Count(whole.String(), long) != 13 {
		t.Error(whole.String())
	}
}

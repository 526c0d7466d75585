package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"bugmap/app/internal/lab/evaluate"
)

func TestAPromptedWritersLinesAreRankedInItsOrder(t *testing.T) {
	enter(t, map[string]string{"evens.py": evens})
	address, prompts := scripted(t, "It looks fine to me.",
		`[{"code": "total -=  v", "line": 2}, {"code": "made up", "line": 99}, {"code": "reworded", "line": "6"}]`)
	r := run(t, "scan", "--method", "prompt", "--writer", address, "--writer-model", "m", "--format", "json").report(t)
	if len(r.Findings) != 1 || r.Findings[0].Line.Line != 9 || r.Findings[0].Function != "sum_even" ||
		len(r.Files[0].Notes) != 1 ||
		!strings.Contains((*prompts)[1], "\n1: def sum_even") {
		t.Fatalf("%+v", r)
	}
	for _, line := range r.Files[0].Lines {
		if want := map[int]float64{9: 1, 10: 0.5}[line.Line]; line.Score != want {
			t.Errorf("%+v", line)
		}
	}
}

func TestEvalMeasuresPromptingBesideTheOtherMethods(t *testing.T) {
	enter(t, map[string]string{"set.jsonl": bugSet})
	address, _ := scripted(t, `{"code": "x = a + b", "line": 2}`, "Who knows?")
	o := run(
		t,
		"eval",
		"--model",
		tiny,
		"--prompt",
		"--writer",
		address,
		"--writer-model",
		"m",
		"--format",
		"json",
		"set.jsonl",
	)
	var result evaluate.Result
	if err := json.Unmarshal([]byte(o.stdout), &result); err != nil {
		t.Fatalf("%v in %+v", err, o)
	}
	methods := result.Groups[0].Methods
	if prompt := methods[len(methods)-1]; prompt.Method != "prompt" || prompt.Top1.Mean != (1+2.0/4)/2 ||
		prompt.AUC != nil ||
		result.Unanswered != 1 {
		t.Errorf("%+v", result)
	}
}

func TestFlagsThatWouldDoNothingAreRefused(t *testing.T) {
	enter(t, nil)
	for args, want := range map[string]string{
		"scan --method prompt":                         "needs --writer",
		"scan --writer m":                              "needs --method prompt",
		"scan --method prompt --writer m --unit block": "takes no",
		"eval --prompt set.jsonl":                      "needs --writer",
		"fix --writer m --rounds 3":                    "ldb takes --rounds",
		"fix --writer m --strategy ldb --rounds 11":    "from 1 to 10",
		"debug --steps 0":                              "from 1 to",
		"study --log a.jsonl set.jsonl":                "name both",
		"study --log a.jsonl --html a.jsonl":           "must end in .html",
	} {
		if o := run(t, strings.Fields(args)...); o.exit != exitFailed || !strings.Contains(o.stderr, want) {
			t.Errorf("%s: %+v", args, o)
		}
	}
}

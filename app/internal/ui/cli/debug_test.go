package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/trace"
)

const (
	evens      = "def is_even(n):\n    return n % 2 == 0\n\n\ndef sum_even(values):\n    total = 0\n    for v in values:\n        if is_even(v):\n            total -= v\n    return total\n"
	evensTests = "from evens import *\ndef test_none(): assert sum_even([1]) == 0\ndef test_some():\n    assert sum_even([3, 4]) == 4\n"
	// The sixth block is total -= v.
	evensVerdicts = `{"block": 1, "correct": true, "explanation": "It starts at 0."}` + "\nBlock 2 is fine.\n" + `{"block": 6, "correct": false, "explanation": "It should add."}`
)

func enterEvens(t *testing.T) {
	t.Helper()
	enterTested(
		t,
		map[string]string{"evens.py": "\ufeff" + strings.ReplaceAll(evens, "\n", "\r\n"), "test_evens.py": evensTests},
	)
}

func TestDebugTracesTheSuspectAndShowsVerdicts(t *testing.T) {
	enterEvens(t)
	address, prompts := scripted(t, evensVerdicts)
	o := run(
		t,
		"debug",
		"--trust",
		"--model",
		tiny,
		"--writer",
		address,
		"--writer-model",
		"m",
		"--spec",
		"Add the even ones.",
	)
	for _, want := range []string{"evens.py:5  sum_even, call 1 of 1", "#6\n   9 │             total -= v\n", "* total = 0 → -4\n", "✗ judged wrong: It should add.", "sum_even returns -4", "For 6 of the 8 entries"} {
		if !strings.Contains(o.stdout, want) {
			t.Errorf("no %q in %+v", want, o)
		}
	}
	for _, want := range []string{"Add the even ones.", "`assert sum_even([3, 4]) == 4`", "[Block 6]\n# before: values=[3, 4], total=0, v=4\n            total -= v\n# after: total=-4\n"} {
		if len(*prompts) != 1 || !strings.Contains((*prompts)[0], want) {
			t.Errorf("no %q in %q", want, *prompts)
		}
	}
}

func TestDebugTracesTheFunctionThatIsNamed(t *testing.T) {
	enterEvens(t)
	var traced trace.Trace
	o := run(t, "debug", "--trust", "--function", "./evens.py:2", "--call", "1", "--by", "function", "--format", "json")
	if err := json.Unmarshal(
		[]byte(o.stdout),
		&traced,
	); err != nil || traced.Function != "is_even" || traced.Calls != 2 || len(traced.Entries) != 1 ||
		traced.Exit.Value != "False" {
		t.Errorf("%v in %+v", err, o)
	}
	for flag, want := range map[string]string{"--function=sum_odd": "sum_even (evens.py:5)", "--test=test_none": "one that fails is test_evens.py::test_some"} {
		if o := run(t, "debug", "--trust", "--function", "sum_even", flag); o.exit != exitFailed ||
			!strings.Contains(o.stderr, want) {
			t.Errorf("%s: %+v", flag, o)
		}
	}
	if o := run(t, "debug", "--trust", "--", "pytest", "-k", "none"); o.exit != exitUnmet {
		t.Errorf("%+v", o)
	}
}

func TestVerdictsAreEvidenceOnTheHeatmap(t *testing.T) {
	enterEvens(t)
	for reply, want := range map[string][3]float64{
		evensVerdicts: {0, 1, 0},
		`{"block": 8, "correct": false} {"block": 1, "correct": false} {"block": 6, "correct": true}`: {1, 0, 0.5},
		`{"block": 1, "correct": false} {"block": 6, "correct": false}`:                               {},
	} {
		address, _ := scripted(t, reply)
		r := scanTested(t, "--tests", "--model", tiny, "--edits", "none", "--writer", address, "--writer-model", "m")
		file, _ := r.File("evens.py")
		unjudged, _ := file.Line(2) // weights are against the mean suspect
		for i, number := range []int{6, 9, 10} {
			line, _ := file.Line(number)
			if line.Tests.Weights["verdicts"]-unjudged.Tests.Weights["verdicts"] != want[i] ||
				want[i] > 0 && !strings.Contains(line.Tests.Why, "judges its block wrong") {
				t.Errorf("after %s, line %d has %+v", reply, number, line.Tests)
			}
		}
	}
}

func fenced(code string) string { return "```python\n" + code + "```" }

func evensWith(statement string) string {
	_, function, _ := strings.Cut(evens, "\n\n\n")
	return fenced(strings.Replace(function, "total -= v", statement, 1))
}

func TestLDBTracesEachNewFunctionUntilOnePasses(t *testing.T) {
	enterEvens(t)
	address, prompts := scripted(
		t,
		evensVerdicts,
		evensWith("v *= 2\n            total += v"),
		"No idea.",
		evensWith("total += v"),
	)
	o, proposal := fixWith(t, address, "--strategy", "ldb")
	if w := proposal.Written; o.exit != exitDone || proposal.Patches[0].Kind != "ldb" ||
		!strings.Contains(proposal.Patches[0].Diff, "+            total += v\n") ||
		w.Rounds != 2 ||
		w.Verdicts != 2 ||
		w.Blocks != 16 {
		t.Fatalf("%+v", o)
	}
	for i, want := range []string{"returns -4", "This block is wrong. It should add.", "# after: total=8, v=8", "assert 8 == 4"} {
		if !strings.Contains((*prompts)[i], want) {
			t.Errorf("no %q in %s", want, (*prompts)[i])
		}
	}
}

func TestLDBStopsAtARepeatAndAtItsLastRound(t *testing.T) {
	enterEvens(t)
	for rounds, want := range map[string]int{"10": 3, "2": 2} {
		address, _ := scripted(t, "", evensWith("total = 1"), "", evensWith("total = 2"), "", evensWith("total = 1"))
		if o, proposal := fixWith(t, address, "--strategy", "ldb", "--rounds", rounds); o.exit != exitUnmet ||
			proposal.Written.Rounds != want {
			t.Errorf("%+v", o)
		}
	}
}

func TestEvalJudgesLDBAndResamplingByHiddenTests(t *testing.T) {
	record, _ := json.Marshal(map[string]string{
		"language":      "python",
		"buggy":         evens,
		"spec":          "Add the even ones.",
		"example_tests": "assert sum_even([3, 4]) == 4",
		"tests":         "def check(f):\n    assert f([3, 4]) == 4\n    assert f([2, 4]) == 6\ncheck(sum_even)\n",
	})
	enterTested(t, map[string]string{"set.jsonl": string(record)})
	address, prompts := scripted(t, evensVerdicts, evensWith("total = v"), evensWith("total += v"))
	o := run(
		t,
		"eval",
		"--public",
		"--trust",
		"--model",
		tiny,
		"--edits",
		"none",
		"--writer",
		address,
		"--writer-model",
		"m",
		"--strategy",
		"ldb",
		"--format",
		"json",
		"set.jsonl",
	)
	var result tested.Result
	if err := json.Unmarshal([]byte(o.stdout), &result); err != nil || len(result.Groups) != 1 {
		t.Fatalf("%v in %+v", err, o)
	}
	if g := result.Groups[0]; g.Repairs.Passing != 1 || g.Versus.LDB.Fixed != 0 || g.Versus.Resampling.Alone != 1 ||
		len(g.Methods) > 0 {
		t.Errorf("%+v", o)
	}
	if all, blind := strings.Join(
		*prompts,
		"",
	), (*prompts)[2]; strings.Contains(all, "[2, 4]") || strings.Contains(blind, "[3, 4]") ||
		!strings.Contains(blind, "Add the even ones.") {
		t.Errorf("%q", *prompts)
	}
}

package web

import (
	"slices"
	"testing"
)

func TestTestsCountForLessThanTheSameCodeElsewhere(t *testing.T) {
	p := openFiles(t, map[string]string{"a.py": function("mean"), "test_a.py": function("mean")})
	p.untilPhase("done")
	if code, test := p.files["a.py"].Findings[0], p.files["test_a.py"].Findings[0]; test.Score >= code.Score ||
		test.Line != code.Line {
		t.Errorf("the code has %+v, and the test %+v", code, test)
	}
}

func TestAFileOpenedAheadOfTheScanHasTheSameFindings(t *testing.T) {
	p := openFiles(t, map[string]string{"test_a.py": "# bugmap:ignore never empty\n" + function("mean")})
	p.untilPhase("done")
	want := p.files["test_a.py"].Findings
	p.change(func() { p.project.moveFiles(scored, notReached) })
	p.untilPhase("stopped")
	_, err := p.Inspect(t.Context(), Subject{Path: "test_a.py"})
	must(t, err)
	p.untilPhase("done")
	if got := p.files["test_a.py"].Findings; !slices.EqualFunc(got, want, Finding.equalAsShown) ||
		got[0].Suppression == "" {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheSourceViewHasTheWeightsAtEveryUnit(t *testing.T) {
	p := openFiles(t, map[string]string{"a.py": function("mean"), "test_a.py": function("mean")})
	p.untilPhase("done")
	code, err := p.Inspect(t.Context(), Subject{Path: "a.py"})
	must(t, err)
	test, err := p.Inspect(t.Context(), Subject{Path: "test_a.py"})
	must(t, err)
	for name, pair := range map[string][2]float64{
		"line":      {code.Lines[1].Score, test.Lines[1].Score},
		"statement": {code.Units.Statement[0].Score, test.Units.Statement[0].Score},
		"function":  {code.Units.Function[0].Score, test.Units.Function[0].Score},
		"token":     {float64(slices.Max(code.Tokens.Heat)), float64(slices.Max(test.Tokens.Heat))},
	} {
		if pair[1] <= 0 || pair[1] >= pair[0] {
			t.Errorf("a %s scores %v in code, and %v in a test", name, pair[0], pair[1])
		}
	}
}

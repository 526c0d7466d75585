package findings

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

var host *plugins.Host

func TestMain(m *testing.M) {
	plugins.HandOver()
	var err error
	host, err = plugins.Open(plugins.Options{})
	if err != nil {
		panic(err)
	}
	defer host.Close()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTriage(t *testing.T) Triage {
	t.Helper()
	return Triage{project.Workspace{Root: t.TempDir()}, host, func(message string) { t.Error(message) }}
}

// scanned saves a file, and ranks it so that the given lines are the hottest of their functions.
func scanned(t *testing.T, triage Triage, name, text string, hottest ...int) *File {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(triage.Workspace.Root, name), []byte(text), 0o600))
	file := source.New(name, []byte(text))
	names := triage.NewFile(t.Context(), name, file, report.Scored{}).structure().names
	var scored report.Scored
	for _, line := range hottest {
		unit := score.Unit{Line: score.Line{Line: line, Score: 0.5}, EndLine: line, Function: names[line][0]}
		scored.Findings = append(scored.Findings, unit)
	}
	return triage.NewFile(t.Context(), name, file, scored)
}

func placed(t *testing.T, triage Triage, files ...*File) *Placement {
	t.Helper()
	decisions, err := triage.Workspace.Triage()
	must(t, err)
	return triage.Place(t.Context(), decisions, files...)
}

func markBug(t *testing.T, triage Triage, f *File) {
	t.Helper()
	must(t, triage.Decide(t.Context(), placed(t, triage, f).Findings(f)[0], Change{Verdict: new(project.Bug)}))
}

func TestFingerprintsAreThoseOfStoredFiles(t *testing.T) {
	// printf 'f\nreturna+1\n0' | sha256sum | cut -c-24
	if got := fingerprintOf("f", "\treturn a + 1", 0); got != "878b470f9bb857ec521e9554" {
		t.Error(got)
	}
}

func TestADecisionHoldsWhileItsLineIsInItsFunction(t *testing.T) {
	const call = "def f(a):\n    return g(a, 'x', [1, 2])\n"
	const split = "def f(a):\n    return g(\n        a,\n        \"x\",\n        [1, 2],\n    )\n"
	const twins = "def f(a):\n    if a:\n        return None\n    if g(a):\n        return None\n    return 1\n"
	const sum = "def f(a):\n    return a + b * c\n"
	for name, c := range map[string]struct {
		before string
		line   int
		after  string
		want   int // 0 if it lapses
	}{
		"tabs and CRLF":        {call, 2, "def f(a):\r\n\r\n\treturn g(a,'x',[1,2])\r\n", 3},
		"a log line":           {call, 2, "def f(a):\n    print(a)\n    return g(a, 'x', [1, 2])\n", 3},
		"split":                {call, 2, split, 2},
		"joined, first line":   {split, 2, call, 2},
		"joined, an argument":  {split, 4, call, 2},
		"joined, the last one": {split, 5, call, 2},
		"wrapped":              {sum, 2, "def f(a):\n    return (\n        a\n        + b * c\n    )\n", 2},
		"a comment beside it":  {sum, 2, "def f(a):\n    return a + b * c  # so\n", 2},
		"the second twin":      {twins, 5, "\n" + strings.Replace(twins, "    if g", "    print(a)\n    if g", 1), 7},
		"the other twin went":  {twins, 5, "def f(a):\n    if g(a):\n        return None\n    return 1\n", 3},
		"its twin stays":       {twins, 5, "def f(a):\n    if a:\n        return None\n    return 2\n", 0},
		"edited":               {sum, 2, "def f(a):\n    return a - b * c\n", 0},
		"made longer":          {sum, 2, "def f(a):\n    return a + b * c + 1\n", 0},
		"regrouped":            {sum, 2, "def f(a):\n    return (a + b) * c\n", 0},
		"commented out":        {sum, 2, "def f(a):\n    # return a + b * c\n    pass\n", 0},
		"in another function":  {sum, 2, "def f(a):\n    pass\ndef g(a):\n    return a + b * c\n", 0},
	} {
		t.Run(name, func(t *testing.T) {
			triage := newTriage(t)
			markBug(t, triage, scanned(t, triage, "a.py", c.before, c.line))
			first := 1 + len(c.after) - len(strings.TrimLeft(c.after, "\n"))
			after := scanned(t, triage, "a.py", c.after, first)
			p := placed(t, triage, after)
			findings := p.Findings(after)
			if got := p.Decisions[0].Line(); got != c.want || len(findings) != 1 {
				t.Fatalf("it is on line %d, want %d, among %+v", got, c.want, findings)
			}
			f := findings[0]
			if c.want > 0 && (f.Line.Line != c.want || f.Verdict != project.Bug || f.Hottest != first) {
				t.Errorf("the finding is %+v", f)
			}
			if f := p.FindingsOfFailure(after)[0]; f.Line.Line != first || f.Verdict != "" {
				t.Errorf("a failing test's finding is %+v", f)
			}
		})
	}
}

func TestAFingerprintAloneFindsItsLineAfterAFormatter(t *testing.T) {
	triage := newTriage(t)
	stored := []project.Decision{{Path: "a.py", Fingerprint: fingerprintOf("f", "return g(a, 'x')", 0)}}
	f := scanned(t, triage, "a.py", "def f(a):\n    a += 1\n    return g(\n        a,\n        \"x\",\n    )\n", 2)
	if line := triage.Place(t.Context(), stored, f).Decisions[0].Line(); line != 3 {
		t.Errorf("it is on line %d", line)
	}
}

func TestADecisionHoldsWhenItsFunctionGetsAFullerName(t *testing.T) {
	triage := newTriage(t)
	page := scanned(t, triage, "a.ts", "const load = withAuth(() => {\n  const n = 1;\n  return n + 1;\n});\n")
	header := scanned(t, triage, "a.h", "class API A {\n public:\n  int f() {\n    return 1;\n  }\n};\n")
	for _, stored := range []project.Decision{
		{Path: "a.ts", Code: "return n + 1;"},
		{Path: "a.h", Function: "A", Code: "return 1;"},
		{Path: "a.h", Function: "f", Code: "return 1;"},
	} {
		d := triage.Place(t.Context(), []project.Decision{stored}, page, header).Decisions[0]
		if d.File == nil || d.at != (position{3, "load"}) && d.at != (position{4, "A.f"}) {
			t.Errorf("%+v is at %+v", stored, d.at)
		}
	}
}

func TestADecisionFollowsItsFunctionButNotToACopy(t *testing.T) {
	const function, other = "def f(a):\n    a += 1\n    return a\n", "def g():\n    pass\n"
	triage := newTriage(t)
	markBug(t, triage, scanned(t, triage, "b.py", function, 3))
	copied := scanned(t, triage, "a.py", function, 2)
	for _, c := range []struct {
		own   string
		moves bool
	}{{function, false}, {strings.Replace(function, "return a", "return -a", 1), false}, {other, true}} {
		own := scanned(t, triage, "b.py", c.own, 2)
		inScan := placed(t, triage, copied, own).Decisions[0].File == copied
		inEditor := placed(t, triage, copied).Decisions[0].File == copied
		if inScan != c.moves || inEditor != c.moves {
			t.Errorf("beside %q it moves: in a scan %v, in an editor %v", c.own, inScan, inEditor)
		}
	}
}

func TestOldBaselineEntriesAreSharedAmongOverloads(t *testing.T) {
	const text = "class A {\nint f() {\nlog();\nreturn 1;\n}\nint f(int a) {\nlog();\nreturn 2;\n}\nint g() {\nlog();\n}\n}\n"
	triage := newTriage(t)
	f := scanned(t, triage, "A.java", text, 4, 8, 11)
	a := &Audit{
		Options: Options{Workspace: triage.Workspace, Plugins: triage.Plugins},
		files:   map[string]*File{f.Path: f},
	}
	fingerprints := []string{fingerprintOf("A.f", "return 1;", 0), fingerprintOf("A.f", "log();", 0)}
	a.baseline = &project.Baseline{Files: map[string]project.BaselineFile{"A.java": {Fingerprints: fingerprints}}}
	earlier := a.placeBaseline(t.Context(), []*File{f})
	var got []report.Status
	for _, finding := range placed(t, triage, f).Findings(f) {
		got = append(got, earlier.statusOf(finding))
	}
	if want := []report.Status{report.StillThere, report.StillThere, report.New}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	const functions = 12
	triage := newTriage(t)
	var text strings.Builder
	var hottest []int
	for i := range functions {
		fmt.Fprintf(&text, "def f%d(a):\n    return a\n", i)
		hottest = append(hottest, 2*i+2)
	}
	f := scanned(t, triage, "a.py", text.String(), hottest...)
	var writers sync.WaitGroup
	for _, finding := range placed(t, triage, f).Findings(f) {
		for _, change := range []Change{{Verdict: new(project.Later)}, {Comment: new("Mine.")}} {
			writers.Go(func() {
				if err := triage.Decide(context.Background(), finding, change); err != nil {
					t.Error(err)
				}
			})
		}
	}
	writers.Wait()
	decisions, err := triage.Workspace.Triage()
	must(t, err)
	isPartial := func(d project.Decision) bool { return d.Verdict != project.Later || d.Comment != "Mine." }
	if len(decisions) != functions || slices.ContainsFunc(decisions, isPartial) {
		t.Errorf("%+v", decisions)
	}
}

func TestADecisionDoesNotFollowANamesakeThatSharesOnlyItsLine(t *testing.T) {
	const old = "def main():\n    config = load()\n    migrate(config)\n    return 0\n"
	for text, moves := range map[string]bool{
		old: true,
		strings.Replace(old, "    return", "    log('done')\n    return", 1):     true,
		strings.Replace(old, "load()", "load(PATH)", 1):                          true,
		"def main():\n    server = listen(80)\n    server.run()\n    return 0\n": false,
	} {
		triage := newTriage(t)
		markBug(t, triage, scanned(t, triage, "old.py", old, 4))
		must(t, os.Remove(filepath.Join(triage.Workspace.Root, "old.py")))
		other := scanned(t, triage, "new.py", text, 2)
		if hasMoved := placed(t, triage, other).Decisions[0].File == other; hasMoved != moves {
			t.Errorf("to %q it moves: %v", text, hasMoved)
		}
	}
}

package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/lab/evaluate/hindsight"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// priced has nine lines, of which the fourth has the rate.
func priced(rate int) string {
	return fmt.Sprintf(
		"def total(items):\n    value = 0\n    for item in items:\n        value += item.price * item.count * %d\n"+
			"    if value > LIMIT:\n        value -= discount(value)\n    log(value)\n    audit(items)\n    return round(value, 2)\n",
		rate,
	)
}

func findingIn(t *testing.T, r report.Report, path string) report.Finding {
	t.Helper()
	at := slices.IndexFunc(r.Findings, func(f report.Finding) bool { return f.Path == path })
	if at < 0 {
		t.Fatalf("%s has no finding among %+v", path, r.Findings)
	}
	return r.Findings[at]
}

func TestTestsTablesAndOthersCodeCountForLess(t *testing.T) {
	same := priced(1)
	enterAudited(t, map[string]string{
		"tests/a.py": same, "third_party/a.py": same, "made.py": "# @generated\n\n" + same, "z.py": same,
		"table.py": "NAMES = {\n" + strings.Repeat("    'a rather long name, and then some': 12345,\n", 40) + "}\n",
		"long.py":  "def f(v):\n" + strings.Repeat("    v = v + 1\n", 80),
	})
	r := audited(t, "--top", "0")
	own := findingIn(t, r, "z.py")
	if len(own.Copies) != 3 || own.ProjectWeight.Role != "" || r.History != nil {
		t.Errorf("the project's own copy should stand for the other three: %+v", r.Findings)
	}
	if table, long := findingIn(
		t,
		r,
		"table.py",
	).ProjectWeight, findingIn(
		t,
		r,
		"long.py",
	).ProjectWeight; table.Weight > 0.25 ||
		long.Weight >= 1 {
		t.Errorf("a table has %+v, and a long function %+v", table, long)
	}
	for path, role := range map[string]score.Role{"tests/a.py": score.Test, "third_party/a.py": score.Vendored, "made.py": score.Generated} {
		if f := findingIn(t, audited(t, path), path); f.ProjectWeight.Role != role || f.Score > own.Score/5 {
			t.Errorf("%s scores %v against %v, with %+v", path, f.Score, own.Score, f.ProjectWeight)
		}
	}
}

// enterChurned ends with two files alike, of which z.py was changed three times.
func enterChurned(t *testing.T) {
	t.Helper()
	enterRepository(t, map[string]string{"a.py": priced(3), "z.py": priced(0), "test_z.py": "check(1)\n"})
	for rate := 1; rate <= 3; rate++ {
		save(t, map[string]string{"z.py": priced(rate)})
		commitAll(t)
	}
}

func TestCodeThatChangedOftenComesFirst(t *testing.T) {
	enterChurned(t)
	cold := audited(t, "--no-cache")
	// Six lines were near all three changes, and the last change wrote a seventh.
	if best := cold.Findings[0]; best.Path != "z.py" || math.Abs(best.ProjectWeight.Churn-(6*3+1)/9.0) > 0.01 ||
		cold.History.Commits != 3 {
		t.Errorf("%+v with %+v, after %v", best, best.ProjectWeight, cold.History)
	}
	for range 2 {
		if warm := audited(t); !reflect.DeepEqual(warm.Findings, cold.Findings) {
			t.Errorf("with the cache, the findings are %+v", warm.Findings)
		}
	}
	if r := audited(t, "--no-history"); r.Findings[0].Path != "a.py" || r.History != nil {
		t.Errorf("without history: %+v", r.Findings)
	}
	shards := scanShards(t, 2)
	if merged := run(
		t,
		append([]string{"merge", "--format", "json"}, shards...)...).report(t); !reflect.DeepEqual(
		merged.Findings,
		cold.Findings,
	) {
		t.Errorf("merged, the findings are %+v", merged.Findings)
	}

	here, err := filepath.Abs(".")
	check(t, err)
	t.Chdir(t.TempDir())
	git(t, "clone", "--depth", "2", "file://"+filepath.ToSlash(here), ".")
	scanTiny(t).want(t, exitDone, "the clone is shallow")
	run(t, "merge", shards[0], scanShards(t, 2)[1]).want(t, exitFailed, "differ in the history")
}

func TestCodeThatWasFixedComesBeforeCodeThatWasOnlyChanged(t *testing.T) {
	enterRepository(t, map[string]string{"a.py": priced(0), "z.py": priced(0)})
	for rate := 1; rate <= 2; rate++ {
		save(t, map[string]string{"z.py": priced(rate)})
		git(t, "commit", "-am", "Fix the rate")
		save(t, map[string]string{"a.py": priced(rate)})
		git(t, "commit", "-am", "Add a prefix")
	}
	const why = "2 earlier fixes changed lines in or next to this code"
	if best := audited(t).Findings[0]; best.Path != "z.py" || best.ProjectWeight.Why != why {
		t.Errorf("%+v with %+v", best, best.ProjectWeight)
	}
}

func TestANewFolderIsNotTakenForAQuietOne(t *testing.T) {
	enterRepository(t, map[string]string{"quiet one/deep/a.py": priced(1), "z.py": priced(0)})
	for rate := 1; rate <= 3; rate++ {
		save(t, map[string]string{"z.py": priced(rate)})
		commitAll(t)
	}
	save(t, map[string]string{"new/a.py": priced(1)})
	weightOf := func(path string, flags ...string) float64 {
		return findingIn(t, audited(t, append(flags, path)...), path).ProjectWeight.Weight
	}
	neutral := weightOf("new/a.py", "--no-history")
	if fresh, quiet := weightOf("new/a.py"), weightOf("quiet one/deep/a.py"); fresh != neutral || quiet >= neutral {
		t.Errorf("the new folder has %v, the quiet one %v, and either has %v with no history", fresh, quiet, neutral)
	}
}

func TestABudgetSaysWhatItDidNotReach(t *testing.T) {
	enterAudited(t, map[string]string{"a.py": priced(1), "b.py": priced(2) + "# " + t.TempDir() + "\n"}) // never cached
	scanTiny(t, "a.py").want(t, exitDone, "")
	o := scanTiny(t, "--budget", "1ns", "--format", "json")
	o.want(t, exitIncomplete, " of 1 file not read; run the same command to resume")
	if r := o.report(t); len(r.Files) != 1 ||
		!slices.Equal(r.Skipped, []source.Skip{{Path: "b.py", Reason: source.NotReached}}) {
		t.Errorf("%+v", r)
	}
	scanTiny(t, "--budget", "10m").want(t, exitDone, "")
	scanTiny(t, "--budget", "0s").want(t, exitFailed, "must be above 0")
}

func TestAnAuditOfThePastSeesNoLaterCommit(t *testing.T) {
	enterChurned(t)
	git(t, "tag", "old")
	for i, subject := range []string{"Import os", "Fix the rate", "Tune the rate", "Tune it more", "Tune it again", "Fix the newer rate"} {
		save(t, map[string]string{"a.py": "import os\n\n" + priced(3+i)})
		git(t, "commit", "-am", subject)
	}
	o := run(t, "eval", "--audit", "old", "--model", tiny, "--format", "json")
	var r hindsight.Result
	if err := json.Unmarshal(
		[]byte(o.stdout),
		&r,
	); err != nil || r.Faults != 1 || r.Elsewhere != 1 || r.Lines != 18 || r.FilesLeftOut != 1 ||
		r.HistoryCommits != 3 {
		t.Fatalf("%v in %+v", err, o)
	}
	// The fault is the longest line of a.py, which ties with its twin for 0.9 places. Only z.py had changed by then.
	for method, want := range map[string]float64{"random": 0.05, "longest body line": 0.45, "churn only": 0, "scan, no history": 0.45, "scan": 0} {
		m := r.Methods[slices.IndexFunc(r.Methods, func(m hindsight.Measures) bool { return m.Method == method })]
		if got := m.Lines[5].Mean; math.Abs(got-want) > 1e-9 {
			t.Errorf("the top 5%% by %s hold %v, not %v", method, got, want)
		}
	}
	run(t, "eval", "--audit", "HEAD", "--model", tiny).want(t, exitFailed, "name an older commit")
	run(t, "eval", "--audit", "older", "--model", tiny).want(t, exitFailed, `no commit "older"`)
	run(t, "eval", "--audit", "old", "--model", tiny, "lib").want(t, exitFailed, "lib held no source")
}

package redtests

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/core"
	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins"
)

func TestMain(m *testing.M) {
	plugins.HandOver()
	sandbox.HandOver()
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func commit(t *testing.T, clone, subject string, files map[string]string) {
	t.Helper()
	must(0, os.MkdirAll(clone, 0o700))
	for name, text := range files {
		must(0, os.WriteFile(filepath.Join(clone, name), []byte(text), 0o600))
	}
	const script = `git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm "$0"`
	command := exec.Command("sh", "-c", script, subject)
	command.Dir = clone
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func TestAFixIsMinedRunStoredAndReported(t *testing.T) {
	if os.Getenv("BUGMAP_TEST_TOOLCHAINS") != "1" {
		t.Skip("needs the real test tools; set BUGMAP_TEST_TOOLCHAINS=1 to run it")
	}
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	const (
		code  = "def grade(score):\n    if score > 50:\n        return 'pass'\n    return 'fail'\n"
		tests = "from grades import grade\ndef test_high(): assert grade(51) == 'pass'\ndef test_red(): assert False\n"
	)
	runner := Runner{Core: must(core.New(core.Options{})), Clones: t.TempDir(), Store: Store(t.TempDir()), Quick: true}
	defer runner.Core.Close()
	clone := runner.cloneOf("school/grades")
	commit(t, clone, "Add grades", map[string]string{"grades.py": code, "test_grades.py": tests})
	commit(t, clone, "Fix the pass mark", map[string]string{
		"grades.py":      strings.Replace(code, ">", ">=", 1),
		"test_grades.py": tests + "def test_edge(): assert grade(50) == 'pass'\n",
	})
	fixes := must(Mine(t.Context(), clone, runner.Core.Plugins(), 5))
	if len(fixes) != 1 {
		t.Fatalf("mined %q", fixes)
	}
	must(runner.Run(t.Context(), "school/grades", fixes[0]))
	committed := must(readFix(t.Context(), clone, fixes[0], runner.Core.Plugins()))
	slip := must(committed.withSlip(t.Context(), runner.Core.Plugins()))
	fixed := committed.fixed["grades.py"]
	if slip.fixed["grades.py"] != fixed || string(slip.buggy["grades.py"]) == fixed ||
		len(slip.faulty["grades.py"]) == 0 {
		t.Fatalf("%+v", slip)
	}

	must(0, os.RemoveAll(clone))
	bug := must(runner.Run(t.Context(), "school/grades", fixes[0]))
	if bug.LeftOut != "" || !slices.Equal(bug.Faulty["grades.py"], []int{2}) || len(bug.Facts.Failing) != 1 ||
		len(bug.Facts.Passing) != 1 || len(bug.Facts.Reverts) != 0 {
		t.Fatalf("%+v, with %+v", bug, bug.Facts)
	}
	var out strings.Builder
	must(0, WriteReport(&out, runner.Store, []Project{{Repository: "school/grades", Language: "python", Fixes: fixes}}))
	if !strings.Contains(out.String(), "python (n = 1)") || !strings.Contains(out.String(), "1 answers are strong") {
		t.Error(out.String())
	}
}

func TestNothingIsFittedToATestProject(t *testing.T) {
	_, err := Fit(Store(t.TempDir()), []Project{{Part: Training}, {Part: Test}}, nil, io.Discard)
	if !strings.Contains(fmt.Sprint(err), "test project") {
		t.Error(err)
	}
	_, _, err = Calibrate(Store(t.TempDir()), []Project{{Part: Training}, {Part: Test}}, nil)
	if !strings.Contains(fmt.Sprint(err), "test project") {
		t.Error(err)
	}
	_, _, err = CalibratePatches(Store(t.TempDir()), []Project{{Part: Training}, {Part: Test}}, nil, nil)
	if !strings.Contains(fmt.Sprint(err), "test project") {
		t.Error(err)
	}
}

func TestTheListNamesEachProjectOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, project := range must(ReadList("../../../../build/measure/red-tests.json")).Projects {
		if seen[project.Repository] || len(project.Fixes) == 0 {
			t.Errorf("%s is there twice, or has no fix", project.Repository)
		}
		seen[project.Repository] = true
	}
}

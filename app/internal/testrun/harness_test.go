package testrun

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

var host *plugins.Host

func TestMain(m *testing.M) {
	plugins.HandOver()
	sandbox.HandOver()
	caches, _ := os.UserCacheDir()
	var err error
	if host, err = plugins.Open(plugins.Options{CacheDir: filepath.Join(caches, "bugmap", "plugins")}); err != nil {
		panic(err)
	}
	defer host.Close()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func needToolchains(t *testing.T) {
	t.Helper()
	if os.Getenv("BUGMAP_TEST_TOOLCHAINS") != "1" {
		t.Skip("needs the real test tools; set BUGMAP_TEST_TOOLCHAINS=1 to run it")
	}
}

// newProject writes files, given by their slashed paths, into a new folder.
func newProject(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := must(filepath.EvalSymlinks(t.TempDir()))
	for name, content := range files {
		name = filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// openHarness detects and prepares the suites of a folder. Of asked, only the command, its folder and options count.
func openHarness(t *testing.T, folder string, kind sandbox.Kind, asked sdk.Project) *Harness {
	t.Helper()
	needToolchains(t)
	p := must(Survey(t.Context(), folder))
	asked.Files = p.Files
	p.Project = asked
	suites := must(Detect(t.Context(), host, p, func(message string) { t.Error(message) }))
	if len(suites) == 0 {
		t.Fatal("no suite was detected")
	}
	// One cache for all tests spares each of them a build of Go's standard library.
	cache := filepath.Join(must(os.UserCacheDir()), "bugmap", "test-harnesses")
	if err := os.MkdirAll(cache, 0o700); err != nil {
		t.Fatal(err)
	}
	harness, err := Open(
		t.Context(),
		p,
		suites,
		Authorization{
			Consent: Trusted().AndEditsWithoutSandbox(),
			Options: sandbox.Options{Kind: kind, Cache: cache, Notify: func(message string) { t.Log(message) }},
		},
	)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := harness.Close(); err != nil {
			t.Error(err)
		}
	})
	return harness
}

func runPlan(t *testing.T, d *Driver, plan sdk.Plan) Run {
	t.Helper()
	if plan.TestSeconds == 0 {
		plan.TestSeconds = 60
	}
	run, err := d.Run(t.Context(), plan, nil)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func idsWith(run Run, wanted func(sdk.Outcome) bool) (ids []string) {
	for _, result := range run.Results {
		if wanted(result.Outcome) {
			ids = append(ids, result.ID)
		}
	}
	return ids
}

func isPass(outcome sdk.Outcome) bool { return outcome == sdk.Passed }

// plantedBug is a one-line fault, as examples/answers.json has them. Failing has the endings of tests' IDs.
type plantedBug struct {
	Path, File, Buggy, Fixed string
	Line                     int
	Failing                  []string
}

func example(t *testing.T, path string) (folder string, bug plantedBug) {
	t.Helper()
	var answers struct{ Examples []plantedBug }
	if err := json.Unmarshal(must(os.ReadFile("../../../examples/answers.json")), &answers); err != nil {
		t.Fatal(err)
	}
	folder = newProject(t, nil)
	if err := os.CopyFS(folder, os.DirFS("../../../examples/"+path)); err != nil {
		t.Fatal(err)
	}
	return folder, answers.Examples[slices.IndexFunc(answers.Examples, func(b plantedBug) bool { return b.Path == path })]
}

// checkRunner holds a suite with a planted bug to what the host expects of every runner.
func checkRunner(t *testing.T, harness *Harness, d *Driver, bug plantedBug) {
	t.Helper()
	first := runPlan(t, d, sdk.Plan{})
	failing, passing := idsWith(first, IsFailure), idsWith(first, isPass)
	if len(failing) != len(bug.Failing) || len(passing) == 0 {
		t.Fatalf("%q fail and %q pass, want %q to fail: %+v", failing, passing, bug.Failing, first)
	}
	for _, name := range bug.Failing {
		if !slices.ContainsFunc(failing, func(id string) bool { return strings.HasSuffix(id, name) }) {
			t.Errorf("%s is not among the failing tests, %q", name, failing)
		}
	}
	listed := must(d.List(t.Context()))
	for _, result := range first.Results {
		if !slices.ContainsFunc(listed, func(test sdk.Test) bool { return test.ID == result.ID }) {
			t.Errorf("%s ran, but is not listed in %v", result.ID, listed)
		}
		if IsFailure(result.Outcome) && result.Message == "" ||
			result.File != "" && !IsTestCode([]Suite{d.Suite}, result.File) {
			t.Errorf("no message, or not in test code: %+v", result)
		}
	}
	if IsTestCode([]Suite{d.Suite}, bug.File) {
		t.Errorf("%s is taken for test code", bug.File)
	}

	sizes := map[int]bool{}
	for _, result := range runPlan(t, d, sdk.Plan{Tests: slices.Concat(failing, passing), Coverage: true}).Results {
		sizes[len(result.Lines[bug.File])] = true
		if result.Outcome == Vanished || IsFailure(result.Outcome) != slices.Contains(failing, result.ID) {
			t.Errorf("with coverage: %+v", result)
		}
		if IsFailure(result.Outcome) && !slices.Contains(result.Lines[bug.File], bug.Line) {
			t.Errorf("%s did not run line %d: %v", result.ID, bug.Line, result.Lines)
		}
	}
	if len(sizes) < 2 || len(d.Misses()) > 0 {
		t.Errorf("every test ran as many lines, %v, or paths were missed: %q", sizes, d.Misses())
	}

	original := must(harness.Original(bug.File))
	tryWith := func(content []byte) Run {
		edits := map[string][]byte{bug.File: content}
		if content == nil {
			edits = nil
		}
		if err := harness.Edit(edits); err != nil {
			t.Fatal(err)
		}
		return runPlan(t, d, sdk.Plan{Tests: failing, StopAtFailure: true})
	}
	fixed := bytes.Replace(original, []byte(bug.Buggy), []byte(bug.Fixed), 1)
	garbage := bytes.Repeat([]byte(")"), len(fixed))
	if run := tryWith(fixed); len(idsWith(run, isPass)) != len(failing) || len(run.Results) != len(failing) {
		t.Errorf("after the fix: %+v", run)
	}
	if run := tryWith(garbage); len(idsWith(run, isPass)) > 0 || run.Broken == "" && len(run.Results) == 0 {
		t.Errorf("with garbage of the same length: %+v", run)
	}
	if run := tryWith(nil); len(idsWith(run, IsFailure)) == 0 || run.Broken != "" {
		t.Errorf("with the bug put back: %+v", run)
	}
}

package testrun

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

func TestGoExamples(t *testing.T) {
	for path, kind := range map[string]sandbox.Kind{"go/pager": "", "go/retry": sandbox.None, "go/subtitles": ""} {
		t.Run(path, func(t *testing.T) {
			folder, bug := example(t, path)
			harness := openHarness(t, folder, kind, sdk.Project{})
			checkRunner(t, harness, harness.Drivers[0], bug)
		})
	}
}

const goTroubleSource = `package trouble

import "os"

func Pick(list []int, i int) int {
	n := list[i]
	n++
	return n
}

func Spin(n int) {
	for n > 0 {
		n |= 1
	}
}

func Quit(code int) {
	if code > 0 {
		code++
	}
	os.Exit(code)
}

func Descend(n int) int {
	if n > 0 {
		n--
	}
	return Descend(n) + 1
}

func Sign(n int) int {
	switch {
	case n > 0:
		return 1
	case n < 0:
		return 1
	}
	return 0
}
`

const goTroubleTests = `package trouble

import (
	"fmt"
	"runtime/debug"
	"testing"
)

func TestFirst(t *testing.T)  { Sign(0) }
func TestPanics(t *testing.T) { Sign(0); Pick(nil, 1) }
func TestHangs(t *testing.T)  { Spin(1) }
func TestExits(t *testing.T)  { Quit(2) }
func TestOverflows(t *testing.T) {
	debug.SetMaxStack(200 << 20)
	Descend(1)
}

func TestTable(t *testing.T) {
	for _, n := range []int{1, -1, 0} {
		t.Run(fmt.Sprint("sign (a/b) ", n), func(t *testing.T) {
			if got := Sign(n); got != n {
				t.Errorf("got %d", got)
			}
		})
	}
}

func TestPanickingTable(t *testing.T) {
	t.Run("out", func(t *testing.T) { Pick(nil, 0) })
	t.Run("in", func(t *testing.T) { Pick([]int{1}, 0) })
}

func TestSteps(t *testing.T) {
	n := 0
	t.Run("set", func(t *testing.T) { n = -1 })
	t.Run("check", func(t *testing.T) {
		if Sign(n) != n {
			t.Fail()
		}
	})
}

func TestSkips(t *testing.T) { t.Skip() }

func ExamplePick() {
	fmt.Println(Pick(nil, 2))
	// Output: 1
}

func ExampleSpin() { Spin(1) }
`

func goResults(run Run) (byName map[string]sdk.Result, outcomes map[string]sdk.Outcome) {
	byName, outcomes = map[string]sdk.Result{}, map[string]sdk.Outcome{}
	for _, result := range run.Results {
		name := result.ID[strings.IndexByte(result.ID, ' ')+1:]
		byName[name], outcomes[name] = result, result.Outcome
	}
	return byName, outcomes
}

func TestGoCrashesHangsAndSubtests(t *testing.T) {
	d := openHarness(t, newProject(t, map[string]string{
		"go.mod": "module example.com/trouble\ngo 1.16\n", "trouble.go": goTroubleSource, "trouble_test.go": goTroubleTests,
	}), "", sdk.Project{}).Drivers[0]
	want := map[string]sdk.Outcome{
		"TestFirst":               sdk.Passed,
		"TestPanics":              sdk.Crashed,
		"TestHangs":               sdk.TimedOut,
		"TestExits":               sdk.Crashed,
		"TestOverflows":           sdk.Crashed,
		"TestTable/sign_(a/b)_1":  sdk.Passed,
		"TestTable/sign_(a/b)_-1": sdk.Failed,
		"TestTable/sign_(a/b)_0":  sdk.Passed,
		"TestPanickingTable/out":  sdk.Crashed,
		"TestPanickingTable/in":   sdk.Passed,
		"TestSteps":               sdk.Failed,
		"TestSkips":               sdk.Skipped,
		"ExamplePick":             sdk.Crashed,
	}
	first := runPlan(t, d, sdk.Plan{TestSeconds: 4})
	if _, got := goResults(first); !maps.Equal(got, want) || len(first.Results) != len(want) || len(first.Notes) != 1 {
		t.Fatalf("got %v, with the notes %q", got, first.Notes)
	}
	var ids []string
	for _, test := range must(d.List(t.Context())) {
		ids = append(ids, test.ID)
	}
	covered := runPlan(t, d, sdk.Plan{Tests: ids, Coverage: true, TestSeconds: 4})
	results, got := goResults(covered)
	if !maps.Equal(got, want) {
		t.Fatalf("with coverage, got %v: %+v", got, covered.Summary)
	}
	for name, lines := range map[string][]int{
		"TestPanics": {6, 32, 33, 35, 38}, "ExamplePick": {6}, "TestPanickingTable/out": {6}, "TestPanickingTable/in": {6, 7, 8},
		"TestHangs": {12, 13}, "TestExits": {18, 19, 21}, "TestOverflows": {25, 26, 28},
		"TestTable/sign_(a/b)_1": {32, 33, 34}, "TestTable/sign_(a/b)_-1": {32, 33, 35, 36}, "TestTable/sign_(a/b)_0": {32, 33, 35, 38},
	} {
		// A stack overflows on entering a function, which puts its first line among the frames.
		got := slices.DeleteFunc(results[name].Lines["trouble.go"], func(line int) bool { return line == 24 })
		if !slices.Equal(got, lines) {
			t.Errorf("%s ran %v, want %v", name, got, lines)
		}
	}
	for name, function := range map[string]string{"TestPanics": "trouble.Pick", "TestHangs": "trouble.Spin", "TestOverflows": "trouble.Descend"} {
		if frames := results[name].Frames; len(frames) == 0 || frames[0].Function != function {
			t.Errorf("%s is not in %s: %+v", name, function, results[name])
		}
	}
	if r := results["TestTable/sign_(a/b)_-1"]; r.Message != "trouble_test.go:22: got 1" ||
		r.Frames[0] != (sdk.Frame{File: "trouble_test.go", Line: 22}) {
		t.Errorf("got %+v", r)
	}
}

var goWorkspace = map[string]string{
	"go.work":             "go 1.22\nuse ./lib\nuse ./app\n",
	"lib/go.mod":          "module example.com/lib\ngo 1.22\n",
	"lib/lib.go":          "package lib\n\nconst factor = 2\n\nfunc Double(n int) int {\n\treturn factor * n\n}\n",
	"lib/lib_test.go":     "package lib\nimport \"testing\"\nfunc TestLib(t *testing.T) {}\n",
	"lib/bad/bad_test.go": "package bad\n\nvar n int = \"\"\n",
	"app/go.mod":          "module example.com/app\ngo 1.22\n",
	"app/main.go":         "package main\nfunc main() {}\n",
	"app/testdata/a":      "",
	"app/tagged_test.go": `//go:build extra

package main

import ("os"; "path/filepath"; "runtime"; "testing"; "example.com/lib")

func TestTagged(t *testing.T) {
	_, file, _, _ := runtime.Caller(0)
	if _, err := os.Stat(filepath.Join(filepath.Dir(file), "testdata", "a")); err != nil || !testing.Short() || lib.Double(2) != 4 {
		t.Fatal(err)
	}
}
`,
	"app/main_test.go": "package main\nimport \"testing\"\nfunc TestApp(t *testing.T) {}\n",
}

func TestGoModulesAreSuitesOfTheirOwn(t *testing.T) {
	harness := openHarness(t, newProject(t, goWorkspace), "", sdk.Project{})
	if len(harness.Drivers) != 2 {
		t.Fatalf("%d suites are ready: %v", len(harness.Drivers), harness.Unready)
	}
	if _, got := goResults(
		runPlan(t, harness.Drivers[0], sdk.Plan{}),
	); !maps.Equal(
		got,
		map[string]sdk.Outcome{"TestApp": sdk.Passed},
	) {
		t.Errorf("in app: %v", got)
	}
	lib := harness.Drivers[1]
	results, got := goResults(runPlan(t, lib, sdk.Plan{}))
	if !maps.Equal(got, map[string]sdk.Outcome{"TestLib": sdk.Passed, "example.com/lib/bad": sdk.Failed}) ||
		!slices.Equal(results["example.com/lib/bad"].Frames, []sdk.Frame{{File: "lib/bad/bad_test.go", Line: 3}}) {
		t.Errorf("in lib: %+v", results)
	}
	if err := harness.Edit(map[string][]byte{"lib/bad/bad_test.go": []byte("package bad\n")}); err != nil {
		t.Fatal(err)
	}
	if run := runPlan(t, lib, sdk.Plan{Tests: []string{"example.com/lib/bad"}}); len(idsWith(run, isPass)) != 1 {
		t.Errorf("once it builds: %+v", run)
	}
}

func TestGoCommandInAWorkspace(t *testing.T) {
	command := []string{"go", "test", "-v", "-tags", "extra", "-short", "./app/...", "-run=Tagged"}
	harness := openHarness(t, newProject(t, goWorkspace), sandbox.None, sdk.Project{Command: command, Folder: "."})
	d := harness.Drivers[0]
	run := runPlan(t, d, sdk.Plan{Coverage: true})
	if len(run.Results) != 1 || run.Results[0].Outcome != sdk.Passed ||
		!slices.Equal(
			run.Results[0].Lines["lib/lib.go"],
			[]int{6},
		) || !slices.Equal(run.Loaded["lib/lib.go"], []int{3}) {
		t.Fatalf("got %+v", run)
	}
	if listed := must(d.List(t.Context())); len(listed) != 3 {
		t.Errorf("listed %v", listed)
	}
	if err := harness.Edit(
		map[string][]byte{"lib/lib.go": []byte(goWorkspace["lib/lib.go"] + "func init() { panic(1) }\n")},
	); err != nil {
		t.Fatal(err)
	}
	run = runPlan(t, d, sdk.Plan{Tests: []string{"example.com/app TestTagged", "example.com/app TestApp"}})
	if len(idsWith(run, IsFailure)) != 2 || run.Results[0].Frames[0].File != "lib/lib.go" {
		t.Errorf("with a panic in the other module's init: %+v", run)
	}
}

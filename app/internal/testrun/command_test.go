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
	"bugmap/plugins/sdk"
)

func TestCommandWithJUnitAndLCOV(t *testing.T) {
	command := strings.Fields("node --test --test-reporter=junit --test-reporter-destination=reports/junit.xml")
	each := slices.Concat(command, strings.Fields(
		"--experimental-test-coverage --test-reporter=lcov --test-reporter-destination=lcov.info --test-name-pattern=^{name}$",
	))
	folder, bug := example(t, "javascript/league")
	options := map[string]string{
		"junit": "reports/*.xml",
		"lcov":  "lcov.info",
		"each":  string(must(json.Marshal(each))),
	}
	harness := openHarness(t, folder, "", sdk.Project{Command: command, Options: options})
	checkRunner(t, harness, harness.Drivers[0], bug)
}

func TestCommandWithJUnitAloneReadsNoStaleReport(t *testing.T) {
	folder, bug := example(t, "javascript/league")
	for name, content := range map[string]string{"old.xml": `<testsuite><testcase name="stale"/></testsuite>`, "data.xml": "<data/>"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	// The test file's absolute path must be taken to mean the copy's.
	command := append(
		strings.Fields("node --test --test-reporter=junit --test-reporter-destination=new.xml"),
		filepath.Join(folder, "league.test.js"),
	)
	harness := openHarness(
		t,
		folder,
		sandbox.None,
		sdk.Project{Command: command, Options: map[string]string{"junit": "*.xml"}},
	)
	first := runPlan(t, harness.Drivers[0], sdk.Plan{})
	failing := idsWith(first, IsFailure)
	if _, err := harness.Original("data.xml"); err != nil || len(failing) != 1 ||
		slices.Contains(idsWith(first, isPass), "stale") {
		t.Fatalf("got %+v, %v", first, err)
	}
	fixed := bytes.Replace(must(harness.Original(bug.File)), []byte(bug.Buggy), []byte(bug.Fixed), 1)
	if err := harness.Edit(map[string][]byte{bug.File: fixed}); err != nil {
		t.Fatal(err)
	}
	if run := runPlan(
		t,
		harness.Drivers[0],
		sdk.Plan{Tests: failing, Coverage: true},
	); !slices.Equal(idsWith(run, isPass), failing) ||
		len(run.Notes) != 1 {
		t.Errorf("after the fix: %+v", run)
	}
}

func TestCommandAsOneTest(t *testing.T) {
	folder := newProject(
		t,
		map[string]string{"a.rb": "", "sub/a.rb": "", "sub/check": "echo 'a.rb:4: assertion failed'; exit 1"},
	)
	harness := openHarness(t, folder, "", sdk.Project{Command: []string{"sh", "check"}, Folder: "sub"})
	run := runPlan(t, harness.Drivers[0], sdk.Plan{})
	if !slices.Equal(idsWith(run, IsFailure), []string{"sh check"}) || len(run.Notes) != 1 ||
		!slices.Equal(run.Results[0].Frames, []sdk.Frame{{File: "sub/a.rb", Line: 4}}) {
		t.Fatalf("got %+v", run)
	}
	for script, want := range map[string]sdk.Outcome{"exit 0": sdk.Passed, "sleep 600": sdk.TimedOut, "kill -ABRT $$": sdk.Crashed} {
		if err := harness.Edit(map[string][]byte{"sub/check": []byte(script)}); err != nil {
			t.Fatal(err)
		}
		if run := runPlan(
			t,
			harness.Drivers[0],
			sdk.Plan{Tests: []string{"sh check"}, TestSeconds: 0.1},
		); run.Results[0].Outcome != want {
			t.Errorf("%s gave %+v", script, run)
		}
	}
}

func TestCommandReportsInAFolderWithBrackets(t *testing.T) {
	folder := newProject(t, map[string]string{"[id].rb": "", "[sub]/[id].rb": "", "[sub]/check": `
		echo '<testsuite><testcase file="[id].rb"/></testsuite>' >junit.xml
		printf '\357\273\277SF:[id].rb\nDA:2,1\n' >lcov.info`})
	options := map[string]string{"junit": "junit.xml", "lcov": "lcov.info", "each": `["sh", "check", "{test}"]`}
	harness := openHarness(
		t,
		folder,
		"",
		sdk.Project{Command: []string{"sh", "check"}, Folder: "[sub]", Options: options},
	)
	run := runPlan(t, harness.Drivers[0], sdk.Plan{Coverage: true})
	if !slices.Equal(idsWith(run, isPass), []string{"(unnamed)"}) ||
		!slices.Equal(run.Results[0].Lines["[sub]/[id].rb"], []int{2}) {
		t.Errorf("got %+v", run)
	}
}

func TestCommandSaysWhyItListsNoTest(t *testing.T) {
	folder := newProject(t, map[string]string{"check": "echo no compiler; exit 1"})
	harness := openHarness(
		t,
		folder,
		"",
		sdk.Project{Command: []string{"sh", "check"}, Options: map[string]string{"junit": "junit.xml"}},
	)
	if _, err := harness.Drivers[0].List(t.Context()); err == nil || !strings.Contains(err.Error(), "no compiler") {
		t.Errorf("got %v", err)
	}
}

func TestAMistypedCommandIsNotFound(t *testing.T) {
	p := must(Survey(t.Context(), newProject(t, map[string]string{"a.py": "a = 1"})))
	p.Command = []string{"pytset"}
	suites := must(Detect(t.Context(), host, p, func(message string) { t.Error(message) }))
	_, err := Open(
		t.Context(),
		p,
		suites,
		Authorization{Consent: Trusted(), Options: sandbox.Options{Kind: sandbox.None}},
	)
	if err == nil || !strings.Contains(err.Error(), "pytset was not found") ||
		strings.Contains(err.Error(), "install") {
		t.Error(err)
	}
}

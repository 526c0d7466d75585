package testrun

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

func TestCTestOnTheExamples(t *testing.T) {
	for path, kind := range map[string]sandbox.Kind{"cpp/thermostat": sandbox.Bubblewrap, "cpp/viewport": sandbox.None} {
		t.Run(path, func(t *testing.T) {
			folder, bug := example(t, path)
			harness := openHarness(t, folder, kind, sdk.Project{})
			checkRunner(t, harness, harness.Drivers[0], bug)
		})
	}
}

var troubledC = map[string]string{
	"CMakeLists.txt": `cmake_minimum_required(VERSION 3.16)
project(troubled C)
option(WITH_TESTS "" OFF)
add_compile_options(-O2 -Werror)
add_library(steps SHARED steps.c)
if(WITH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
`,
	"tests/CMakeLists.txt": `add_executable(steps_test steps_test.c)
add_executable(limit_test limit_test.c)
target_link_libraries(steps_test steps)
target_link_libraries(limit_test steps)
foreach(name hangs aborts faults expected disabled matches unselected)
  add_test(NAME ${name} COMMAND steps_test ${name})
endforeach()
add_test(NAME "limit.c++" COMMAND limit_test)
set_tests_properties(expected PROPERTIES WILL_FAIL ON)
set_tests_properties(disabled PROPERTIES DISABLED ON)
set_tests_properties(matches PROPERTIES ENVIRONMENT WORD=bad FAIL_REGULAR_EXPRESSION bad)
`,
	"limit.h": "#define LIMIT 1\n",
	"steps.c": `#include <assert.h>
#include "limit.h"
int step(char kind, int *nowhere) {
    int count = LIMIT;
    while (kind == 'h') count++;
    assert(kind != 'a');
    if (kind == 'f')
        count = *nowhere;
    return count;
}
`,
	"tests/steps_test.c": `#include <stdio.h>
#include <stdlib.h>
int step(char, int *);
int main(int argc, char **argv) {
    if (getenv("WORD")) puts(getenv("WORD"));
    return step(argv[1][0], 0) == 1 && argv[1][0] == 'e';
}
`,
	"tests/limit_test.c": "int step(char, int *);\nint main(void) { return step(0, 0) != 2; }\n",
}

func TestCTestWithHangsCrashesAndProperties(t *testing.T) {
	needToolchains(t)
	folder := newProject(t, troubledC)
	if output, err := exec.Command("cmake", "-S", folder, "-B", folder+"/out", "-DWITH_TESTS=ON").
		CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	harness := openHarness(
		t,
		folder,
		sandbox.Bubblewrap,
		sdk.Project{Command: strings.Fields("ctest --test-dir out -j2 -E unsel")},
	)
	d := harness.Drivers[0]
	run := runPlan(t, d, sdk.Plan{Coverage: true, TestSeconds: 1})
	checkEndings(t, run, "steps.c", map[string]wantedEnding{
		"hangs":  {sdk.TimedOut, 5},
		"aborts": {sdk.Crashed, 6},
		"faults": {sdk.Crashed, 8},
		"expected": {
			sdk.Passed,
			0,
		},
		"disabled":  {sdk.Skipped, 0},
		"matches":   {sdk.Failed, 0},
		"limit.c++": {sdk.Failed, 0},
	})
	if aborted := run.Results[1]; !slices.Contains(aborted.Lines["steps.c"], 4) ||
		slices.Contains(aborted.Lines["steps.c"], 9) ||
		!strings.Contains(aborted.Message, "kind != 'a'") {
		t.Errorf("the abort: %+v", aborted)
	}
	if listed := must(d.List(t.Context())); len(listed) != 8 {
		t.Errorf("listed %v", listed)
	}

	warned := strings.Replace(troubledC["steps.c"], "count = *nowhere;", "count = nowhere;", 1)
	if err := harness.Edit(map[string][]byte{"steps.c": []byte(warned)}); err != nil {
		t.Fatal(err)
	}
	if run, err := d.Run(t.Context(), sdk.Plan{Tests: []string{"limit.c++"}}, nil); err != nil || run.Broken == "" {
		t.Errorf("an edit got past -Werror: %+v, %v", run, err)
	}

	// The second test's program is left out of the first build.
	if err := harness.Edit(
		map[string][]byte{
			"limit.h":            []byte("#define LIMIT 2\n"),
			"tests/steps_test.c": []byte("int main(void) { return 1; }\n"),
		},
	); err != nil {
		t.Fatal(err)
	}
	for _, id := range []string{"limit.c++", "unselected"} {
		if run := runPlan(t, d, sdk.Plan{Tests: []string{id}}); len(run.Results) != 1 ||
			isPass(run.Results[0].Outcome) != (id == "limit.c++") {
			t.Errorf("%s after the edit: %+v", id, run)
		}
	}
}

// wantedEnding has the line where a test stops, if that matters.
type wantedEnding struct {
	outcome sdk.Outcome
	line    int
}

// checkEndings wants exactly these tests, each with its line as the innermost frame and among its lines.
func checkEndings(t *testing.T, run Run, file string, wanted map[string]wantedEnding) {
	t.Helper()
	if len(run.Results) != len(wanted) {
		t.Fatalf("want %d results: %+v", len(wanted), run)
	}
	for _, result := range run.Results {
		want := wanted[result.ID]
		stopsThere := len(result.Frames) > 0 && result.Frames[0].File == file && result.Frames[0].Line == want.line &&
			slices.Contains(result.Lines[file], want.line)
		if result.Outcome != want.outcome || want.line > 0 && !stopsThere {
			t.Errorf("want %v: %+v", want, result)
		}
	}
}

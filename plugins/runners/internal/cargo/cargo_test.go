package cargo

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"bugmap/plugins/sdk"
)

const harnessOutput = `
running 4 tests
test tests::adds ... ok
test tests::slow ... ignored, takes a day
test tests::rejects - should panic ... ok
test tests::halves ... FAILED

failures:

---- tests::halves stdout ----
test printed ... ok

thread 'tests::halves' (4711) panicked at src/lib.rs:6:5:
attempt to divide by zero
stack backtrace:
   0: core::panicking::panic_fmt
             at /rustc/5980/library/core/src/panicking.rs:80:14
   1: sums::half
             at ./src/lib.rs:6:5
   2: sums::tests::halves
             at ./src/lib.rs:20:20

failures:
    tests::halves

test result: FAILED. 2 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.02s

running 2 tests
test cut_short ... FAILED
test hangs ... `

func TestResultsAreReadFromTheHarness(t *testing.T) {
	results := parseResults(strings.ReplaceAll(harnessOutput, "\n", "\r\n"))
	want := map[string]sdk.Outcome{
		"tests::adds":    sdk.Passed,
		"tests::slow":    sdk.Skipped,
		"tests::rejects": sdk.Passed,
		"tests::halves":  sdk.Failed,
	}
	if !maps.EqualFunc(results, want, func(r sdk.Result, o sdk.Outcome) bool { return r.Outcome == o }) {
		t.Fatalf("got %v", results)
	}
	frames := []sdk.Frame{
		{File: "src/lib.rs", Line: 6, Function: "sums::half"},
		{File: "src/lib.rs", Line: 20, Function: "sums::tests::halves"},
	}
	halves := results["tests::halves"]
	if halves.Message != "attempt to divide by zero" || !slices.Equal(rustFrames(halves.Output), frames) {
		t.Errorf("got %+v", halves)
	}
}

func TestACommandIsTakenApart(t *testing.T) {
	in, isOurs := parseCommand(strings.Fields(
		"cargo +beta --locked test -q -p core --test io parse --features=a,b -- --nocapture --skip slow --test-threads 1",
	))
	got := fmt.Sprint(in.start, in.flags, in.targets, in.filters, in.harness)
	if !isOurs ||
		got != "[cargo +beta] [--locked -p core --features=a,b] [--test io] [parse --skip slow] [--test-threads 1]" {
		t.Error(got)
	}
	if _, isOurs := parseCommand(strings.Fields("cargo nextest run test")); isOurs {
		t.Error("nextest was claimed")
	}
}

package gotest

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

const (
	// marker starts each line of the testing package's own under -test.v=test2json.
	marker       = "\x16"
	timeoutPanic = "panic: test timed out after"
	// messageLines is how much of a test's output goes into its message, half from each end.
	messageLines = 12
)

// transcript is what one process of a test binary said.
type transcript struct {
	ending sdk.Ending
	tests  []*record // in the order that they started
	byName map[string]*record
	// stray is what was printed outside any test.
	stray []string
	// complete is whether the binary got through its tests.
	complete bool
}

// record is one test or subtest. It has no outcome if it never ended.
type record struct {
	name    string
	outcome sdk.Outcome
	seconds float64
	output  []string
}

var outcomes = map[string]sdk.Outcome{"PASS:": sdk.Passed, "FAIL:": sdk.Failed, "SKIP:": sdk.Skipped}

func parseTranscript(ending sdk.Ending) *transcript {
	t := &transcript{ending: ending, byName: map[string]*record{}}
	output := &t.stray
	for line := range strings.Lines(string(ending.Stdout)) {
		printed, framing, _ := strings.Cut(strings.TrimRight(line, "\r\n"), marker)
		if printed != "" && !strings.HasPrefix(printed, "coverage: ") {
			*output = append(*output, printed)
		}
		fields := strings.Fields(framing)
		if len(fields) == 1 && (fields[0] == "PASS" || fields[0] == "FAIL") {
			t.complete = true
		}
		if len(fields) < 3 {
			if len(fields) > 0 {
				output = &t.stray
			}
			continue
		}
		test := t.byName[fields[2]]
		if test == nil {
			test = &record{name: fields[2]}
			t.tests, t.byName[test.name] = append(t.tests, test), test
		}
		output = &test.output
		// Under -count and -cpu a test runs several times, and one failure is enough.
		if fields[1] == "RUN" && test.outcome != sdk.Failed {
			test.outcome = ""
		} else if outcome, ends := outcomes[fields[1]]; ends && test.outcome != sdk.Failed {
			test.outcome = outcome
			test.seconds, _ = strconv.ParseFloat(strings.Trim(fields[len(fields)-1], "(s)"), 64)
		}
	}
	return t
}

func (t *transcript) timedOut() bool {
	return !t.complete && (t.ending.TimedOut || strings.Contains(string(t.ending.Stderr), timeoutPanic))
}

// wasCutShort reports whether the end of the process came during a test. One that panics is first marked as failed.
func (t *transcript) wasCutShort(test *record) bool {
	if t.complete || test.outcome != sdk.Failed {
		return test.outcome == ""
	}
	stderr := string(t.ending.Stderr)
	stdout := string(t.ending.Stdout)
	afterLastFailure := stdout[max(strings.LastIndex(stdout, "--- FAIL: "), 0):]
	if !strings.Contains(stderr, "[recovered") && !strings.Contains(stderr, "runtime.Goexit") ||
		!strings.HasPrefix(afterLastFailure, "--- FAIL: "+topLevel(test.name)+" ") {
		return false
	}
	// Of its subtests, the panic is in the last to start, and in those around that one.
	for _, last := range slices.Backward(t.tests) {
		if last.outcome == sdk.Failed && topLevel(last.name) == topLevel(test.name) {
			return isWithin(last.name, test.name)
		}
	}
	return false
}

func isWithin(name, outer string) bool { return name == outer || strings.HasPrefix(name, outer+"/") }

func (t *transcript) stack() []sdk.Frame {
	if t.complete {
		return nil
	}
	stderr := string(t.ending.Stderr)
	return failingStack(stderr[crashStart(stderr):])
}

// crashStart skips what the tests wrote before the runtime's crash report.
func crashStart(stderr string) int {
	return max(strings.LastIndex("\n"+stderr, "\npanic: "), strings.LastIndex("\n"+stderr, "\nfatal error: "), 0)
}

// result says how a test went. One that never started takes the fate of what kept it from starting, if anything did.
func (t *transcript) result(p *testPackage, name string) (result sdk.Result, found bool) {
	declared := p.declarationOf(name)
	result.Test = sdk.Test{ID: p.id(name), File: declared.file}
	test := t.byName[name]
	if test == nil {
		if test = t.byName[topLevel(name)]; test == nil && t.ending.Code != 0 {
			test = &record{output: t.stray}
		}
		if test == nil || test.outcome == sdk.Passed {
			return result, false
		}
	}
	result.Outcome = test.outcome
	result.Seconds = test.seconds
	var failing []string
	for _, inner := range t.tests {
		if inner != test && isWithin(inner.name, test.name) && runs.IsFailure(inner.outcome) {
			failing = append(append(failing, inner.name), inner.output...)
		}
	}
	said := slices.Concat(test.output, failing)
	result.Output = strings.Join(said, "\n")
	if result.Outcome == sdk.Passed || result.Outcome == sdk.Skipped {
		return result, true
	}
	result.Message = cmp.Or(exampleMessage(name, said), summarise(said), "failed with no message")
	for _, frame := range slices.Backward(messageFrames(result.Output)) {
		if !strings.Contains(frame.File, "/") {
			frame.File = path.Join(p.folder, frame.File)
		}
		result.Frames = append(result.Frames, frame)
	}
	if t.wasCutShort(test) {
		result.Outcome, result.Message = t.cause(said)
		result.Frames = append(t.stack(), result.Frames...)
		result.Seconds = t.ending.Seconds
	} else if strings.Contains(result.Output, "race detected during") {
		result.Message = "a data race was detected"
		result.Frames = failingStack(string(t.ending.Stderr))
	}
	if len(result.Frames) == 0 && declared.file != "" {
		result.Frames = []sdk.Frame{{File: declared.file, Line: declared.line, Function: declared.name}}
	}
	result.Output = strings.TrimSpace(result.Output + "\n" + string(t.ending.Stderr))
	return result, true
}

// exampleReport matches what the testing package prints for an example with the wrong output.
var exampleReport = regexp.MustCompile(`(?s)^got:(.*)\nwant(?: \(unordered\))?:(.*)$`)

// exampleMessage puts both outputs of an example on one line, as the first line of a message stands for it. It gives ""
// for any other failure.
func exampleMessage(name string, said []string) string {
	found := exampleReport.FindStringSubmatch(strings.Join(said, "\n"))
	if found == nil || !strings.HasPrefix(name, "Example") {
		return ""
	}
	return summarise(
		[]string{fmt.Sprintf("got %.500q, want %.500q", strings.TrimSpace(found[1]), strings.TrimSpace(found[2]))},
	)
}

// cause says why the process ended early.
func (t *transcript) cause(said []string) (sdk.Outcome, string) {
	stderr := string(t.ending.Stderr)
	reason, _, _ := strings.Cut(stderr[crashStart(stderr):], "\n")
	switch {
	case t.timedOut():
		return sdk.TimedOut, "timed out"
	case t.ending.Capped != "":
		return sdk.Crashed, "passed the cap on " + t.ending.Capped
	case strings.HasPrefix(reason, "panic: ") || strings.HasPrefix(reason, "fatal error: "):
		reason, _, _ = strings.Cut(reason, " [recovered")
		return sdk.Crashed, summarise([]string{reason})
	}
	return sdk.Crashed, summarise(
		slices.Concat([]string{fmt.Sprint("exit status ", t.ending.Code)}, said, strings.Split(stderr, "\n")),
	)
}

// volatile matches addresses, the log package's times, and the random part of t.TempDir.
var volatile = regexp.MustCompile(`0x[0-9a-f]{9,}|\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(\.\d+)?|\d{6,}/\d{3}\b`)

func summarise(lines []string) string {
	if len(lines) > messageLines {
		lines = slices.Concat(lines[:messageLines/2], []string{"…"}, lines[len(lines)-messageLines/2:])
	}
	var message strings.Builder
	for _, line := range lines {
		message.WriteString(strings.TrimSpace(line) + "\n")
	}
	return volatile.ReplaceAllString(strings.TrimSpace(message.String()), "…")
}

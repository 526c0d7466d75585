package web

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/repair"
	"bugmap/app/internal/trace"
)

const (
	sums = "def total(values):\n    result = 0\n    for value in values:\n        result = value\n    return result\n\n" +
		"def unused():\n    return 1\n"
	sumsTests = "from sums import total\n\n" +
		"class Odd(int):\n    def __repr__(self):\n        return '\\u202e3'\n\n" +
		"def test_total():\n    total([1])\n    assert total([2, Odd(3)]) == 5\n"
)

// patient has no timeout that a slow machine could meet.
var patient = TestOptions{EditsWithoutSandbox: true, Budget: 600, TestTimeout: 600}

// writerThat serves whatever answer gives for a prompt, and is the writer of the settings.
func (p *page) writerThat(answer func(prompt string, r *http.Request) string) {
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		prompt, _ := io.ReadAll(r.Body)
		content, _ := json.Marshal(answer(string(prompt), r))
		fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s},\"finish_reason\":\"stop\"}]}\n\n", content)
	}))
	p.t.Cleanup(mock.Close)
	settings := p.settings
	settings.Writer, settings.WriterModel = mock.URL, "coder"
	must(p.t, p.configure(settings))
}

func (p *page) untilTaskEnds() (*TraceStatus, *Timeline) {
	p.t.Helper()
	p.until("the task's end", func() bool { return p.last.Project.Run.Trace.Phase != phaseRunning })
	timeline, err := p.Timeline(p.t.Context(), struct{}{})
	must(p.t, err)
	return p.last.Project.Run.Trace, timeline
}

func (p *page) trace(target TraceTarget) (*TraceStatus, *Timeline) {
	p.t.Helper()
	_, err := p.Trace(p.t.Context(), TraceRequest{target, patient})
	must(p.t, err)
	return p.untilTaskEnds()
}

func TestATraceIsVariedJudgedAndOutdatedBelowTheProjectsRoot(t *testing.T) {
	needPytest(t)
	p, ctx := newPage(t, t.TempDir()), t.Context()
	p.save(".git/HEAD", "ref: refs/heads/main\n")
	p.save("pytest.ini", "[pytest]\npythonpath = src\n")
	p.save("src/sums.py", sums)
	p.save("tests/test_sums.py", sumsTests)
	must(t, p.Open(ctx, filepath.Join(p.folder, "src")))
	p.untilPhase("done")
	_, err := p.Trace(ctx, TraceRequest{Options: patient})
	wantError(t, err, "is not trusted")
	p.trustPlan()
	for want, target := range map[string]TraceTarget{"not by": {By: "word"}, "at most": {Steps: trace.MostSteps + 1}, "not among": {Path: "../tests/test_sums.py"}} {
		_, err := p.Trace(ctx, TraceRequest{target, patient})
		wantError(t, err, want)
	}

	status, first := p.trace(TraceTarget{Path: "sums.py", Line: 4})
	if status.Phase != "done" {
		t.Fatalf("%+v", status)
	}
	run := p.last.Project.Run.ID
	if traced := first.Trace; traced.Path != "sums.py" || traced.Call != 2 || traced.Exit.Value != "3" ||
		first.Text != sums ||
		!strings.Contains(traced.Test.Message, `\u202e3`) ||
		!slices.Equal(first.Functions, []TracedFunction{{"sums.py", 1, "total"}}) {
		t.Errorf("%+v", first)
	}
	varied := first.Target
	varied.Call, varied.By, varied.Steps = 1, trace.ByLine, 2
	if _, cut := p.trace(varied); !cut.Trace.Cut || cut.Target != varied || len(cut.Trace.Notes) != 1 ||
		strings.Contains(cut.Trace.Notes[0], "--steps") {
		t.Errorf("%+v", cut)
	}
	_, first = p.trace(first.Target)
	if status, kept := p.trace(
		TraceTarget{Path: "sums.py", Line: 8},
	); !strings.Contains(status.Error, "ran no function src/sums.py:8") ||
		kept != first {
		t.Errorf("%+v, %+v", status, kept)
	}

	_, err = p.Judge(ctx, "")
	wantError(t, err, "no writer")
	asked := make(chan struct{})
	wrong := first.Trace.Entries[slices.IndexFunc(first.Trace.Entries, func(e trace.Entry) bool { return e.Line == 4 })].Number
	p.writerThat(func(prompt string, r *http.Request) string {
		if !strings.Contains(prompt, "It adds them up") {
			close(asked)
			<-r.Context().Done()
		}
		return fmt.Sprintf(`{"block": %d, "correct": false, "explanation": "It forgets."}`, wrong)
	})
	_, err = p.Judge(ctx, "")
	must(t, err)
	<-asked
	must(t, p.StopTrace(ctx, struct{}{}))
	if status, _ := p.untilTaskEnds(); status.Phase != "stopped" {
		t.Errorf("%+v", status)
	}
	for range 2 { // the second judgements take the place of the first
		_, err = p.Judge(ctx, "It adds them up.")
		must(t, err)
		if _, judged := p.untilTaskEnds(); judged.Recording != first.Recording ||
			judged.Trace.Entries[wrong-1].Verdict == nil ||
			len(judged.Trace.Notes) != 1 {
			t.Errorf("%+v", judged)
		}
	}
	suspects, err := p.Suspects(ctx, "sums.py")
	must(t, err)
	for _, line := range suspects.Lines {
		if isJudgedWrong := line.Tests.Weights["verdicts"] > 0 &&
			line.Tests.Verdict.Explanation == "It forgets."; isJudgedWrong != (line.Line.Line == 4) {
			t.Errorf("line %d has %+v", line.Line.Line, line.Tests)
		}
	}
	if status, _ := p.trace(first.Target); status.Phase != "done" || p.last.Project.Run.ID != run {
		t.Errorf("run %d did not outlast its tasks: %+v", run, p.last.Project.Run)
	}

	p.save("src/sums.py", "# moved\n"+sums)
	p.until("the change", func() bool { return p.last.Project.Run.Trace.Changed })
	if status, again := p.trace(
		TraceTarget{Path: "sums.py", Function: "total"},
	); status.Changed || again.Trace.Line != 2 ||
		p.last.Project.Run.ID == run {
		t.Errorf("%+v, %+v", status, again)
	}
	p.save("src/sums.py", strings.Replace(sums, "= value", "+= value", 1))
	if status, none := p.trace(TraceTarget{}); status.Error != trace.ErrNoFailure.Error() || none != nil {
		t.Errorf("%+v, %+v", status, none)
	}
}

func TestStoppingATraceEndsTheRunThatItWaitsFor(t *testing.T) {
	needPytest(t)
	p := openFiles(
		t,
		map[string]string{
			"sums.py":      sums,
			"test_sums.py": sumsTests + "\ndef test_slow():\n    import time\n    time.sleep(900)\n",
		},
	)
	p.trustPlan()
	_, err := p.Trace(t.Context(), TraceRequest{Options: patient})
	must(t, err)
	p.until("the quick test", func() bool { return len(p.results) == 1 })
	must(t, p.StopTrace(t.Context(), struct{}{}))
	if status, _ := p.untilTaskEnds(); status.Phase != "stopped" || p.untilRunEnds().Phase != "stopped" {
		t.Errorf("%+v, %+v", status, p.last.Project.Run)
	}
}

func TestLDBGoesOnFromARunWhichCanStillBeTraced(t *testing.T) {
	needPytest(t)
	p := openFiles(t, map[string]string{
		"greet.py":      "def greet(name):\n    return name\n",
		"test_greet.py": "from greet import greet\ndef test_ada():\n    assert greet('ada') == 'Hello, Ada'\n",
	})
	p.trustPlan()
	p.writerThat(func(prompt string, _ *http.Request) string {
		if strings.Contains(prompt, "This block is wrong. No greeting.") {
			return "```python\ndef greet(name):\n    return 'Hello, ' + name.title()\n```"
		}
		return `{"block": 1, "correct": false, "explanation": "No greeting."}`
	})
	first, options := p.run(TestRequest{Options: patient}), patient
	options.Strategy = repair.LDB
	if fix := p.run(TestRequest{Options: options, Fix: true}); fix.ID != first.ID || len(fix.Patches) != 1 ||
		fix.Patches[0].Kind != string(repair.LDB) {
		t.Errorf("after run %d: %+v", first.ID, fix)
	}
	if status, timeline := p.trace(TraceTarget{}); status.Phase != "done" || timeline.Trace.Exit.Value != "'ada'" ||
		p.last.Project.Run.ID != first.ID {
		t.Errorf("%+v, %+v", status, timeline)
	}
}

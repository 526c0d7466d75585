package python

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

// Seconds that a process gets to answer an interrupt, to die, and to tidy up after its last test.
const (
	interruptSeconds = 0.5
	killSeconds      = 5
	tidySeconds      = 10
)

// attempt follows one process through a job.
type attempt struct {
	*job
	// current is the test, or before that the unit, that the process is busy with.
	current             sdk.Test
	units               []sdk.Test
	failedUnits         []sdk.Result
	collected, finished bool
	declined            bool
	elapsed             float64
	// repeat says that the current test lost its lines to a fragile tracer, and must run again.
	fragile, repeat bool
	// silences counts the waits that ran out. overdue is what was current at the first, and last its dying words.
	silences int
	overdue  sdk.Test
	allowed  float64
	last     sdk.Result
}

func (a *attempt) follow(r request) error {
	a.server.send(a.machine, order{Request: &r})
	for {
		e, err := a.server.receive(a.machine, a.timeout())
		if err != nil {
			return err
		}
		if e.Event == silence {
			e = a.escalate()
		}
		a.elapsed = max(a.elapsed, e.Elapsed)
		switch e.Event {
		case fragile:
			a.fragile = true
		case loading:
			a.current = e.Test
			a.units = append(a.units, e.Test)
		case unloadable:
			a.failedUnits = append(a.failedUnits, e.Result)
		case collected:
			a.takeCollection(e)
		case began:
			a.current = e.Test
		case resulted:
			a.current = sdk.Test{}
			a.settle(withFrames(e.Result))
		case noted:
			a.notes.Add(e.Text)
		case broken:
			a.summary.Broken = e.Text
		case stuck:
			a.last = e.Result
		case declined:
			a.declined = true
		case finished:
			a.finished = true
			a.modules = e.Modules
		case exited:
			a.takeExit(e)
			return nil
		}
	}
}

func (a *attempt) timeout() float64 {
	switch {
	case a.silences == 1:
		return interruptSeconds
	case a.silences > 1:
		return killSeconds
	case !a.collected:
		return a.loadAllowance()
	case a.current.ID != "":
		return a.testAllowance()
	}
	return max(a.testAllowance(), tidySeconds)
}

// escalate asks the process where it is, then has it killed, and at last ends the server.
func (a *attempt) escalate() event {
	if a.silences == 0 {
		a.overdue, a.allowed = a.current, a.timeout()
	}
	a.silences++
	if a.silences > 2 || a.silences == 2 && a.server.once {
		return a.server.stop(a.machine)
	}
	a.server.send(a.machine, order{Interrupt: a.silences == 1, Kill: a.silences == 2})
	return event{}
}

func (a *attempt) takeCollection(e event) {
	a.collected = true
	a.current = sdk.Test{}
	a.listed = e.Tests
	a.loadSeconds[a.loadKey()] = max(a.loadSeconds[a.loadKey()], e.Elapsed)
	if a.summary.Loaded == nil {
		a.summary.Loaded = e.Lines
	}
	wantsOnlyTests := len(a.plan.Tests) > 0 && !slices.ContainsFunc(a.plan.Tests, a.isUnit)
	if wantsOnlyTests && len(a.failedUnits) > 0 && e.Count == 0 && len(a.settled) == 0 {
		a.summary.Broken = a.failedUnits[0].Output
		return
	}
	for _, result := range a.failedUnits {
		a.settleUnit(withFrames(result))
	}
	for _, id := range a.plan.Tests {
		if i := slices.IndexFunc(
			a.units,
			func(unit sdk.Test) bool { return a.isUnit(id) && isInUnit(unit.ID, id) },
		); i >= 0 {
			a.settle(sdk.Result{Test: sdk.Test{ID: id, File: a.units[i].File}, Outcome: sdk.Passed, Lines: e.Lines})
		}
	}
}

func (a *attempt) takeExit(e event) {
	a.spent += a.elapsed + a.allowed
	// A test that ended just as it was interrupted does not make the next one time out.
	if a.finished || a.declined || a.summary.Broken != "" || a.silences > 0 && a.overdue != a.current {
		return
	}
	if a.fragile && a.last.Lines == nil {
		a.crashProof = true
		a.repeat = true
		return
	}
	result := a.last
	result.Test = a.current
	result.Outcome = sdk.Crashed
	result.Message = crashMessage(e)
	result.Output = cmp.Or(result.Output, e.Text)
	if a.silences > 0 {
		result.Outcome = sdk.TimedOut
		result.Message = "it did not end in time"
		result.Seconds = a.allowed
	}
	if result.Lines == nil {
		result.Lines = e.Lines
	}
	switch result = withFrames(result); {
	case a.collected && a.current.ID != "":
		a.settle(result)
	case a.current.ID != "":
		a.settleUnit(result)
	case !a.collected:
		a.summary.Broken = "While the tests were loading, " + result.Message + ".\n" + result.Output
	}
}

func crashMessage(e event) string {
	if e.capped != "" {
		return "Python passed the cap on " + e.capped
	}
	if _, fatal, found := strings.Cut(e.Text, "Fatal Python error: "); found {
		reason, _, _ := strings.Cut(fatal, "\n")
		return "Python crashed: " + strings.TrimSpace(reason)
	}
	if e.Code > 128 {
		return fmt.Sprintf("Python was ended by signal %d", e.Code-128)
	}
	return fmt.Sprintf("Python exited with status %d", e.Code)
}

// withFrames reads the frames of a failure from its output, where the process could not give them.
func withFrames(result sdk.Result) sdk.Result {
	if len(result.Frames) == 0 && runs.IsFailure(result.Outcome) {
		result.Frames = parseFrames(result.Output)
	}
	return result
}

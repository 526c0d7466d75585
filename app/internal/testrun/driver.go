package testrun

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// Vanished is the outcome of a test that was asked for, and of which the tool said nothing.
const Vanished sdk.Outcome = "vanished"

// outputLimit is how many bytes of one test's output are kept.
const outputLimit = 64 << 10

// Driver runs one suite of a [Harness].
type Driver struct {
	Suite
	// Shortcut is how its runner can screen edits, or empty.
	Shortcut sdk.Shortcut

	own     *sdk.OwnCommand
	harness *Harness
	session *plugins.Session
	machine machine
	changed map[string]bool
	misses  map[string]bool
	// buildsElsewhere is as in [sdk.Needs].
	buildsElsewhere bool
}

// Run is what came of a plan. Its paths are the project's; the lines of other files are left out.
type Run struct {
	Results []sdk.Result
	sdk.Summary
	// Misses are the files that coverage has named so far, and that match no one file of the project.
	Misses []string
}

func (d *Driver) do(ctx context.Context, job sdk.Job) (sdk.Done, error) {
	d.machine.ctx = ctx
	return d.session.Do(ctx, job, &d.machine)
}

// List names every test of the suite.
func (d *Driver) List(ctx context.Context) ([]sdk.Test, error) {
	done, err := d.do(ctx, sdk.Job{Op: sdk.OpList})
	for i, test := range done.Tests {
		done.Tests[i].File, _ = d.place(test.File)
	}
	return done.Tests, err
}

// Run runs tests on the copy as it is now. If watch is not nil, it sees each result as it comes.
func (d *Driver) Run(ctx context.Context, plan sdk.Plan, watch func(sdk.Result)) (run Run, err error) {
	reported := map[string]bool{}
	d.machine.report = func(result sdk.Result) {
		result.File, _ = d.place(result.File)
		result.Frames = placeFrames(result.Frames, d.place)
		result.Lines = d.placeLines(result.Lines)
		result.Message = shorten(result.Message)
		result.Output = shorten(result.Output)
		reported[result.ID], run.Results = true, append(run.Results, result)
		if watch != nil {
			watch(result)
		}
	}
	defer func() { d.machine.report = nil }()
	// Looking for leftovers could take longer than a screened edit does.
	if plan.Screening == nil || d.harness.hasLeftovers {
		if err := d.harness.reset(); err != nil {
			return run, err
		}
	}
	plan.Changed = d.takeChanges()
	done, err := d.do(ctx, sdk.Job{Op: sdk.OpRun, Plan: plan})
	run.Summary = done.Summary
	run.Misses = d.Misses()
	run.Loaded = d.placeLines(run.Loaded)
	run.Broken = shorten(run.Broken)

	stopped := plan.StopAtFailure &&
		slices.ContainsFunc(run.Results, func(r sdk.Result) bool { return IsFailure(r.Outcome) })
	if err != nil || stopped || plan.TotalSeconds > 0 || run.Broken != "" {
		return run, err
	}
	for _, id := range plan.Tests {
		if !reported[id] {
			d.machine.report(sdk.Result{Test: sdk.Test{ID: id}, Outcome: Vanished})
		}
	}
	return run, nil
}

// runOne gives a result with no outcome if the test could not be built or loaded.
func (d *Driver) runOne(ctx context.Context, id string, testSeconds float64) (found sdk.Result, err error) {
	_, err = d.Run(ctx, sdk.Plan{Tests: []string{id}, TestSeconds: testSeconds}, func(result sdk.Result) {
		if result.ID == id {
			found = result
		}
	})
	return found, err
}

// close ends the runner and its processes.
func (d *Driver) close() {
	d.session.Close()
	d.machine.stopAll()
}

// takeChanges gives the files that the runner has not been told about.
func (d *Driver) takeChanges() []string {
	defer clear(d.changed)
	return slices.Sorted(maps.Keys(d.changed))
}

// IsFailure reports whether a test ran and did not pass.
func IsFailure(outcome sdk.Outcome) bool {
	return outcome == sdk.Failed || outcome == sdk.TimedOut || outcome == sdk.Crashed
}

var address = regexp.MustCompile(`0x[0-9a-fA-F]{5,}|@[0-9a-f]{5,}`)

// Symptom is how a test failed, without what differs from run to run.
func Symptom(result sdk.Result) string {
	if result.Outcome == sdk.TimedOut {
		return string(result.Outcome)
	}
	return string(result.Outcome) + address.ReplaceAllString(result.Message, "")
}

// Misses lists the files that coverage has named, and that match no one file of the project.
func (d *Driver) Misses() []string { return slices.Sorted(maps.Keys(d.misses)) }

// place gives the project's name for a file. An absolute path outside the copy is a dependency's.
func (d *Driver) place(name string) (string, bool) {
	name = path.Clean(slashed(name))
	if !isAbsolute(name) {
		if file, found := d.harness.files.byEnding(name, d.Folder); found {
			return file, true
		}
	} else if file, inside := strings.CutPrefix(name, filepath.ToSlash(d.harness.box.Root())+"/"); inside &&
		d.harness.files.has(file) {
		return file, true
	}
	return "", false
}

func (d *Driver) placeLines(lines sdk.Lines) sdk.Lines {
	if len(lines) == 0 {
		return nil
	}
	placed := sdk.Lines{}
	for name, numbers := range lines {
		file, found := d.place(name)
		if !found {
			if !isAbsolute(slashed(name)) {
				d.misses[name] = true
			}
			continue
		}
		numbers = append(numbers, placed[file]...)
		slices.Sort(numbers)
		placed[file] = slices.Compact(numbers)
	}
	return placed
}

// shorten keeps both ends of a long output: the start says what ran, and the end what went wrong.
func shorten(output string) string {
	if len(output) <= outputLimit {
		return output
	}
	return strings.ToValidUTF8(output[:outputLimit/2]+"\n[… cut by bugmap …]\n"+output[len(output)-outputLimit/2:], "")
}

package gotest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

// job is one plan in progress.
type job struct {
	*Runner
	plan    sdk.Plan
	summary sdk.Summary
	// spent is the seconds that its commands have taken.
	spent  float64
	failed bool
	// chosen is the variant of the batch that it runs, or 0.
	chosen int
}

// Run implements [sdk.Runner].
func (r *Runner) Run(machine sdk.Machine, plan sdk.Plan) (sdk.Summary, error) {
	r.forget(plan.Changed)
	j := &job{Runner: r, plan: plan, summary: sdk.Summary{Loaded: sdk.Lines{}}}
	r.machine = runs.Timed{Machine: machine, Seconds: &j.spent}
	if err := j.choose(); err != nil {
		return j.summary, err
	}
	importPaths, names := j.work()
	var unbuilt []sdk.Result
	built := 0
	for i, importPath := range importPaths {
		if j.isOver() {
			break
		}
		p := r.packages[importPath]
		b, err := j.binaryFor(p)
		if err != nil {
			return j.summary, err
		}
		if i == 0 {
			j.spent = 0 // or a slow build would leave no time for any test
		}
		if b.broken == "" {
			built++
			if err := j.runPackage(p, b, names[importPath]); err != nil {
				return j.summary, err
			}
			continue
		}
		p.unbuildable = p.unbuildable || !r.edited && !plan.Coverage
		switch failure := r.buildFailure(p.importPath, b.broken); {
		case slices.Contains(names[importPath], ""):
			j.report(failure)
		case plan.StopAtFailure:
			j.summary.Broken = b.broken
			return j.summary, nil
		default:
			unbuilt = append(unbuilt, failure)
		}
	}
	for _, failure := range unbuilt {
		switch {
		case built == 0 && !j.failed:
			j.summary.Broken += failure.Output + "\n"
		case len(plan.Tests) == 0:
			j.report(failure)
		default:
			j.note("The tests of " + failure.ID + " did not build: " + failure.Message)
		}
	}
	if j.summary.Broken != "" || j.isOver() {
		return j.summary, nil
	}
	return j.summary, j.runUntested()
}

// work gives the packages to run, and the names of the tests in each if the plan has any.
func (j *job) work() (importPaths []string, names map[string][]string) {
	if len(j.plan.Tests) == 0 {
		if j.plan.Everything {
			return j.everything, nil
		}
		return j.selected, nil
	}
	names = map[string][]string{}
	for _, id := range j.plan.Tests {
		importPath, name, _ := strings.Cut(id, " ")
		if j.packages[importPath] == nil {
			continue
		}
		if names[importPath] = append(names[importPath], name); len(names[importPath]) == 1 {
			importPaths = append(importPaths, importPath)
		}
	}
	return importPaths, names
}

func (r *Runner) buildFailure(importPath, output string) sdk.Result {
	frames := messageFrames(output)
	for i, frame := range frames {
		if !paths.IsAbsolute(frame.File) {
			frames[i].File = path.Join(r.folder(), frame.File)
		}
	}
	isHeading := func(line string) bool { return strings.HasPrefix(line, "# ") }
	message := summarise(slices.DeleteFunc(strings.Split(output, "\n"), isHeading))
	return sdk.Result{
		Test:    sdk.Test{ID: importPath},
		Outcome: sdk.Failed,
		Message: message,
		Unbuilt: true,
		Output:  output,
		Frames:  frames,
	}
}

func (j *job) runPackage(p *testPackage, b *binary, names []string) error {
	if err := j.readDeclarations(p); err != nil {
		return err
	}
	if names == nil {
		run, skip := j.asked.run, j.asked.skip
		if j.plan.Everything {
			run = ""
			skip = ""
		}
		if !j.plan.Coverage {
			return j.runTogether(
				p,
				b,
				run,
				skip,
				nil,
				func(t *transcript, name string) error { return j.reportWhole(p, b, t, name) },
			)
		}
		// Only the binary knows for sure what the patterns select.
		err := j.runTogether(p, b, run, skip, nil, func(_ *transcript, name string) error {
			if names = append(names, p.splits[name]...); p.splits[name] == nil {
				names = append(names, name)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for len(names) > 0 && !j.isOver() {
		count := 1
		var err error
		switch {
		case names[0] == "":
			j.report(sdk.Result{Test: sdk.Test{ID: p.importPath}, Outcome: sdk.Passed})
		case j.plan.Coverage:
			err = j.cover(p, b, names[0])
		default:
			count, err = j.runSome(p, b, names)
		}
		if err != nil {
			return err
		}
		names = names[count:]
	}
	return nil
}

func (j *job) isOver() bool {
	return j.plan.StopAtFailure && j.failed || j.plan.TotalSeconds > 0 && j.spent >= j.plan.TotalSeconds
}

func (j *job) report(result sdk.Result) {
	j.failed = j.failed || isFailing(result)
	j.machine.Report(result)
}

func (j *job) note(text string) {
	if !slices.Contains(j.summary.Notes, text) {
		j.summary.Notes = append(j.summary.Notes, text)
	}
}

// launch starts a test binary once. Its own alarm is what ends a hang, since that gives stacks and writes coverage.
func (j *job) launch(p *testPackage, b *binary, flags []string, env ...string) (*transcript, error) {
	// The alarm is not set during init and TestMain, so they get a few times what they have needed so far.
	startAllowance := 60.0
	if p.startSeconds > 0 {
		startAllowance = 2 + 3*p.startSeconds
	}
	own := []string{
		b.file,
		"-test.v=test2json",
		"-test.paniconexit0",
		fmt.Sprintf("-test.timeout=%.3fs", j.plan.TestSeconds),
	}
	ending, err := j.machine.Run(sdk.Command{
		Args: slices.Concat(
			own,
			flags,
			j.asked.testFlags,
		),
		Folder:  p.folder,
		Env:     env,
		Seconds: j.plan.TestSeconds + startAllowance,
	})
	t := parseTranscript(ending)
	if t.complete {
		outside := ending.Seconds
		for _, test := range t.tests {
			if test.name == topLevel(test.name) {
				outside -= test.seconds
			}
		}
		p.startSeconds = max(p.startSeconds, outside, 0.01)
	}
	return t, err
}

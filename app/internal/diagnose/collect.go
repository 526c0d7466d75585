package diagnose

import (
	"context"
	"slices"
	"strings"

	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// collector builds facts, which nobody else has until it is done.
type collector struct {
	Options
	project testrun.Project
	runner  Runner // nil if nothing is to run
	facts   *Facts
	// notes and routineNotes become those of the facts.
	notes, routineNotes Notes
	// loaded are the lines that ran before any test did.
	loaded sdk.Lines
	// unknownCovered is a file that the failing tests ran and the project lacks, or "".
	unknownCovered string
	// refused has the files that were found unfit to be suspects.
	refused map[string]bool
	// settingFiles has the file of settings that defines each name.
	settingFiles map[string]string
}

func newCollector(project testrun.Project, runner Runner, options Options) *collector {
	c := &collector{
		Options:      options.WithDefaults(),
		project:      project,
		runner:       runner,
		loaded:       sdk.Lines{},
		refused:      map[string]bool{},
		settingFiles: map[string]string{},
		facts:        &Facts{Root: project.Root, Files: map[string]*File{}},
	}
	c.facts.Formatters = options.Scan.Plugins.Conventions().Formatters
	if runner != nil {
		c.facts.Suites = runner.Suites()
		c.facts.Sources = slices.DeleteFunc(slices.Clone(project.Files), func(name string) bool {
			return options.Scan.Plugins.ForFile(name) == nil
		})
	}
	return c
}

// Collect runs the tests, and finds the suspect lines. The runner may be nil if there is another symptom. With none,
// and no failing test, there are no suspects.
func Collect(ctx context.Context, project testrun.Project, runner Runner, options Options) (*Facts, error) {
	c := newCollector(project, runner, options)
	if runner != nil {
		if err := c.runFailing(ctx); err != nil {
			return nil, err
		}
	}
	if len(c.facts.Failing) == 0 && len(c.Trace) == 0 && c.Issue == nil && c.Like == nil {
		c.notes.Add("%s, so no line is ranked. A scan without tests ranks by the model alone.", c.whyNoEvidence())
		return c.finish(), nil
	}
	if err := c.findSuspects(ctx); err != nil {
		return nil, err
	}
	switch {
	case len(c.facts.Suspects) > 0 && len(c.facts.Failing) == 0 && c.Issue == nil && c.Like == nil:
		c.notes.Add("A trace shows where a fault was noticed, and two real fixes in five are in none of its " +
			"functions. Give it as --issue to search beyond them.")
	case len(c.facts.Suspects) > 0:
	case c.Like != nil:
		c.notes.Add("No other code resembles that fault.")
	case runner == nil && len(c.facts.Doubts) > 0: // they give the cause
	case runner == nil && len(c.Trace) > 0:
		c.notes.Add("%s", c.whyTraceHasNoSuspects())
	default:
		c.notes.Add("The failure reached no code but that of tests and dependencies, within the paths that were named.")
	}
	return c.finish(), nil
}

func (c *collector) finish() *Facts {
	c.facts.Notes = c.notes
	c.facts.RoutineNotes = c.routineNotes
	return c.facts
}

func (c *collector) whyNoEvidence() string {
	if len(c.facts.FailedSuites) > 0 || slices.ContainsFunc(c.facts.Tests, func(t Test) bool { return t.Aside != "" }) {
		return "No failure can be followed into the code"
	}
	return "No test fails"
}

func (c *collector) whyTraceHasNoSuspects() string {
	for _, frame := range c.Trace {
		if !c.facts.isTestFile(frame.File) && !c.maySuspect(frame.File) {
			return "The trace has frames in " + frame.File + ", which is outside the paths that were named or is ignored."
		}
	}
	return "The trace has frames only in tests and dependencies. " +
		"`bugmap scan --tests` runs the tests, and ranks the code that they reach."
}

func (c *collector) run(ctx context.Context, suite string, plan sdk.Plan, take func(sdk.Result)) (testrun.Run, error) {
	return TestRunner{Runner: c.runner, Hidden: c.Hidden, Notes: &c.notes}.Run(ctx, suite, plan, take)
}

// record gives the index of the new test. Pointers to the others are no longer valid.
func (c *collector) record(test report.Test) int {
	c.facts.Tests = append(c.facts.Tests, Test{Test: test})
	if c.Watch != nil {
		c.Watch(test)
	}
	return len(c.facts.Tests) - 1
}

func (c *collector) content(name string) ([]byte, error) {
	if c.runner == nil {
		return source.Location{Root: c.project.Root, Name: name, Path: name}.Bytes()
	}
	return c.runner.Original(name)
}

func (c *collector) maySuspect(name string) bool {
	return !c.facts.isTestFile(name) && (c.InScope == nil || c.InScope(name))
}

// open gives a file that may be a suspect, or nil.
func (c *collector) open(ctx context.Context, name string) *File {
	if f := c.facts.Files[name]; f != nil || c.refused[name] {
		return f
	}
	var f *File
	if c.maySuspect(name) {
		f = c.load(ctx, name)
	}
	if f == nil {
		c.refused[name] = true
	} else {
		c.facts.Files[name] = f
	}
	return f
}

// load gives nil for a file that is not source that can be read.
func (c *collector) load(ctx context.Context, name string) *File {
	if c.Issue != nil && c.runner == nil { // with tests, the text is that of their copy
		if text, outline := c.Issue.File(name); text != nil {
			return newFile(text, []byte(text.Stored()), outline)
		}
	}
	content, err := c.content(name)
	text, skip := source.Location{Path: name, Text: string(content)}.Read()
	if err != nil {
		text = nil
		skip = source.SkipFor(name, err)
	} else if len(content) > source.SizeLimit && !source.IsNotebook(name) {
		text = nil
		skip.Reason = source.Oversized
	}
	if text == nil {
		if skip.Reason != source.Empty {
			c.notes.Add("%s is no suspect, as it is %s.", name, skip.Reason)
		}
		return nil
	}
	if c.holdsSettings(text) {
		c.leaveOutSettings(text)
		return nil
	}
	if stray := strings.IndexByte(text.Text, '\r'); stray >= 0 && c.runner != nil {
		c.facts.Doubts.Add("%s:%d has a stray carriage return. Some languages count it as a line end, and their "+
			"coverage below it is then off by a line: remove it.", name, text.LineAt(stray))
	}
	plugin := c.Scan.Plugins.ForFile(name)
	if plugin == nil {
		return newFile(text, content, nil)
	}
	outline, err := plugin.Outline(ctx, []byte(text.Text))
	if err == nil {
		return newFile(text, content, outline)
	}
	if ctx.Err() == nil {
		c.notes.Add("%s was taken line by line, with no edits: %v.", name, err)
	}
	return newFile(text, content, nil)
}

package diagnose

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// suspectFile is a file that may hold the fault.
type suspectFile struct {
	*source.File
	content []byte
	stem    string
	plugin  *plugins.Plugin // nil for a language that no plugin knows
	outline *sdk.Outline
	// These are by line: its code, its function and its statement (or -1), and its suspect (or nil).
	code               []string
	owners, statements []int
	suspects           []*suspect

	// inspection is the reader's, once it has read some of the file. asked is by line: whether it was to read that.
	inspection *locate.Inspection
	asked      []bool
	// readTokens did not come from the cache, in any of the inspections.
	readTokens int
	canary     canaryVerdict
}

// suspect is a line that may be the fault.
type suspect struct {
	file *suspectFile
	line int
	// failing and passing count the tests that ran it.
	failing, passing int
	// frame is its place in a stack trace, from 1, and frameOfFunction that of its function.
	frame, frameOfFunction int
	changed                bool
	// toRead means that the budget allows the reader its function.
	toRead bool
	read   *evidence.Line
	trials
	opinion

	signs Signs
	// blame is its share of all the evidence. promise leaves out the edits that pass, which would otherwise draw all
	// further edits to their own line.
	blame, promise float64
}

// function names the lines that compete for one finding. Those outside functions have the index -1.
type function struct {
	file  *suspectFile
	index int
}

func (s *suspect) function() function { return function{s.file, s.file.owners[s.line]} }

func (f function) name() string {
	if f.index < 0 {
		return ""
	}
	return locate.QualifiedName(f.file.outline.Functions[f.index])
}

// gatherSuspects takes the lines that failing tests ran, those of stack traces, and those that changed.
func (c *Case) gatherSuspects(ctx context.Context) error {
	c.ShowProgress("Reading the suspect files", 0, 0)
	for _, t := range c.failing {
		for _, name := range slices.Sorted(maps.Keys(t.Lines)) {
			for _, line := range t.Lines[name] {
				c.accuse(c.open(ctx, name), line)
			}
		}
	}
	covered := c.HasSuspects()
	c.accuseFrames(ctx, c.Trace, true)
	for _, t := range c.failing {
		c.accuseFrames(ctx, t.Frames, len(t.Lines) == 0)
	}
	c.accuseDefinitions(ctx)
	if err := c.accuseChanges(ctx); err != nil {
		return err
	}
	if !covered && len(c.failing) > 0 {
		c.accuseBlindly(ctx)
	}
	for _, t := range c.failing {
		for s := range c.markRun(t) {
			s.failing++
		}
	}
	c.hearNames(ctx)
	return ctx.Err()
}

// open gives a file that may be a suspect, or nil.
func (c *Case) open(ctx context.Context, name string) *suspectFile {
	f, known := c.files[name]
	if !known && c.maySuspect(name) {
		f = c.load(ctx, name)
	}
	c.files[name] = f
	return f
}

func (c *Case) maySuspect(name string) bool {
	return !c.isTestFile(name) && (c.InScope == nil || c.InScope(name))
}

func (c *Case) content(name string) ([]byte, error) {
	if c.rig == nil {
		return source.Location{Root: c.project.Root, Name: name, Path: name}.Bytes()
	}
	return c.rig.Original(name)
}

func (c *Case) load(ctx context.Context, name string) *suspectFile {
	content, err := c.content(name)
	file, skip := source.Location{Path: name, Text: string(content)}.Read()
	if err != nil {
		file, skip = nil, source.SkipFor(name, err)
	} else if len(content) > source.SizeLimit {
		file, skip.Reason = nil, source.Oversized
	}
	if file == nil {
		if skip.Reason != source.Empty {
			c.Note("%s is no suspect, as it is %s.", name, skip.Reason)
		}
		return nil
	}
	f := &suspectFile{File: file, content: content, plugin: c.Scan.Plugins.ForFile(name), outline: &sdk.Outline{}}
	f.stem = strings.ToLower(strings.Trim(strings.TrimSuffix(path.Base(name), path.Ext(name)), "_"))
	if f.plugin != nil {
		if outline, err := f.plugin.Outline(ctx, []byte(file.Text)); err == nil {
			f.outline = outline
		} else if f.plugin = nil; ctx.Err() == nil {
			c.Note("%s was taken line by line, with no edits: %v.", name, err)
		}
	}
	f.code, f.owners = file.CodeLines(f.outline), locate.Owners(file, f.outline)
	f.asked = make([]bool, len(f.code))
	f.suspects, f.statements = make([]*suspect, len(f.code)), slices.Repeat([]int{-1}, len(f.code))
	for index, statement := range f.outline.Statements {
		first, last := f.linesOf(statement.Span)
		for line := first; line <= last; line++ {
			// A statement inside a lambda takes a line from the one around it, unless they start on it together.
			if f.statements[line] < 0 || f.LineAt(f.outline.Statements[f.statements[line]].Start) < line {
				f.statements[line] = index
			}
		}
	}
	return f
}

func (f *suspectFile) linesOf(span sdk.Span) (first, last int) {
	return f.LineAt(span.Start), f.LineAt(span.End - 1)
}

// together gives the lines of code of the statement at a line. Tools differ in which of them they report.
func (f *suspectFile) together(line int) (lines []int) {
	if f == nil || line < 1 || line >= len(f.code) {
		return nil
	}
	first, last, statement := line, line, f.statements[line]
	if statement >= 0 {
		first, last = f.linesOf(f.outline.Statements[statement].Span)
	}
	for line := first; line <= last; line++ {
		if f.statements[line] == statement && identifier.MatchString(f.code[line]) && !f.isTestLine(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// accuse makes suspects of the statement at a line.
func (c *Case) accuse(f *suspectFile, line int) (accused []*suspect) {
	for _, line := range f.together(line) {
		if f.suspects[line] == nil {
			f.suspects[line] = &suspect{file: f, line: line}
			c.suspects = append(c.suspects, f.suspects[line])
		}
		accused = append(accused, f.suspects[line])
	}
	return accused
}

// markRun finds the suspects that a test ran. A function's header runs whenever its body does.
func (c *Case) markRun(t *test) map[*suspect]bool {
	t.ran = map[*suspect]bool{}
	mark := func(f *suspectFile, line int) {
		for _, line := range f.together(line) {
			if s := f.suspects[line]; s != nil {
				t.ran[s] = true
			}
		}
	}
	for name, lines := range t.Lines {
		f, entered := c.files[name], -1
		for _, line := range lines {
			if mark(f, line); f != nil && line > 0 && line < len(f.owners) && f.owners[line] != entered {
				entered = f.owners[line]
				mark(f, function{f, entered}.header())
			}
		}
	}
	for _, frame := range t.Frames {
		mark(c.files[frame.File], frame.Line)
	}
	return t.ran
}

// header is the line of a function's signature, or 0.
func (f function) header() int {
	if f.index < 0 {
		return 0
	}
	return f.file.LineAt(f.file.outline.Functions[f.index].Signature.Start)
}

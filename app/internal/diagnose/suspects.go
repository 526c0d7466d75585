package diagnose

import (
	"context"
	"maps"
	"slices"

	"bugmap/plugins/sdk"
)

// findSuspects takes the lines that failing tests ran, those of stack traces, those that changed, and those that a
// search found.
func (c *collector) findSuspects(ctx context.Context) error {
	c.ShowProgress("Reading the suspect files", 0, 0)
	failing := c.facts.TestsAt(c.facts.Failing)
	for _, t := range failing {
		for _, name := range slices.Sorted(maps.Keys(t.Lines)) {
			for _, line := range t.Lines[name] {
				c.addStatement(c.open(ctx, name), line)
			}
		}
	}
	hasCoverage := len(c.facts.Suspects) > 0
	c.addPastedFrames(ctx)
	for _, t := range failing {
		if frame, isFound := c.importFrame(ctx, t); isFound && !slices.Contains(t.Frames, frame) {
			t.Frames = slices.Insert(t.Frames, 0, frame)
		}
		c.addFrames(ctx, t.Frames, len(t.Lines) == 0, nil)
	}
	c.quoteFailing(ctx)
	c.openLoaded(ctx)
	c.addPreparations(ctx)
	c.addDefinitions(ctx)
	if !hasCoverage { // else what did not run is not the fault
		c.addIssueSuspects(ctx)
		c.addLikeSuspects(ctx)
	}
	if err := c.addChanges(ctx); err != nil {
		return err
	}
	uncovered := slices.IndexFunc(failing, func(t *Test) bool { return t.Uncovered != "" })
	if uncovered >= 0 {
		c.notes.Add("%s starts `%s` in a way that hides its lines, so every function is a suspect.",
			failing[uncovered].ID, failing[uncovered].Uncovered)
		c.addEveryFunction(ctx)
	} else if !hasCoverage && len(failing) > 0 {
		c.explainNoCoverage(ctx, failing)
	}
	for _, t := range failing {
		t.Ran = c.facts.suspectsRun(t.Result)
	}
	c.addSettingReads()
	c.doubtTestErrors()
	c.doubtWithheldVariables()
	c.doubtImportedTestCode()
	c.addExplanations()
	c.noteDataFiles()
	c.matchIssue()
	c.matchLike()
	c.addPast(ctx)
	return ctx.Err()
}

// addStatement makes suspects of the statement at a line of a file, which may be nil.
func (c *collector) addStatement(f *File, line int) {
	lines := f.statementLines(line)
	if len(lines) == 0 || f.suspects[lines[0]] >= 0 {
		return
	}
	for _, line := range lines {
		f.suspects[line] = len(c.facts.Suspects)
		c.facts.Suspects = append(c.facts.Suspects, Suspect{Path: f.Path, Line: line})
	}
}

// addFunction makes suspects of the function that holds a line, if one does.
func (c *collector) addFunction(f *File, inside int) {
	for line, function := range f.functions {
		if function >= 0 && function == f.functions[inside] {
			c.addStatement(f, line)
		}
	}
}

// addFrames takes the lines of a stack trace and, where nothing says what ran, the rest of their functions. In a stale
// file it takes only the function that a frame names.
func (c *collector) addFrames(ctx context.Context, frames []sdk.Frame, wholeFunctions bool, isStale map[string]bool) {
	place := 0
	seen := map[sdk.Frame]bool{}
	for _, frame := range frames {
		if seen[frame] {
			continue
		}
		seen[frame] = true
		f := c.open(ctx, frame.File)
		var added []int
		function := -1
		if isStale[frame.File] {
			function = f.functionNamedBy(frame)
		} else {
			c.addStatement(f, frame.Line)
			added = f.statementSuspects(frame.Line)
		}
		if len(added) > 0 {
			function = f.functions[frame.Line]
		} else if function < 0 {
			continue
		}
		place++
		for _, s := range added {
			c.facts.Suspects[s].Frame = nearer(c.facts.Suspects[s].Frame, place)
		}
		if function >= 0 {
			c.markFunction(f, function, place, wholeFunctions)
		}
	}
}

// markFunction gives the suspects of a function its place in a trace, and may first make suspects of all its lines.
func (c *collector) markFunction(f *File, function, place int, isWhole bool) {
	for line, owner := range f.functions {
		if owner != function {
			continue
		}
		if isWhole {
			c.addStatement(f, line)
		}
		if s := f.suspects[line]; s >= 0 {
			c.facts.Suspects[s].FunctionFrame = nearer(c.facts.Suspects[s].FunctionFrame, place)
		}
	}
}

func nearer(place, other int) int {
	if place == 0 {
		return other
	}
	return min(place, other)
}

// addEveryFunction is for when no coverage says which of them ran.
func (c *collector) addEveryFunction(ctx context.Context) {
	const mostSuspects = 20_000
	for _, name := range c.project.Files {
		if len(c.facts.Suspects) > mostSuspects {
			c.notes.Add("Only the files before %s are suspects: name the folders to look in.", name)
			return
		}
		if c.Scan.Plugins.ForFile(name) == nil {
			continue
		}
		f := c.open(ctx, name)
		for line := 1; f.has(line); line++ {
			if f.functions[line] >= 0 {
				c.addStatement(f, line)
			}
		}
	}
}

// suspectsRun gives the indexes of the suspects that a test ran. A function's header runs whenever its body does.
func (f *Facts) suspectsRun(result sdk.Result) (ran []int) {
	isMarked := map[int]bool{} // by a statement's first suspect
	mark := func(file *File, line int) {
		lines := file.statementLines(line)
		if len(lines) == 0 {
			return
		}
		first, isSuspect := file.SuspectAt(lines[0])
		if isSuspect && !isMarked[first] {
			isMarked[first] = true
			ran = append(ran, file.statementSuspects(line)...)
		}
	}
	for name, lines := range result.Lines {
		file := f.Files[name]
		entered := -1
		for _, line := range lines {
			mark(file, line)
			if file.has(line) && file.functions[line] != entered {
				entered = file.functions[line]
				mark(file, file.HeaderOf(line))
			}
		}
	}
	for _, frame := range result.Frames {
		mark(f.Files[frame.File], frame.Line)
	}
	slices.Sort(ran)
	return f.withPreparations(result.File, ran)
}

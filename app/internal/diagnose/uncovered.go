package diagnose

import (
	"context"
	"slices"

	"bugmap/plugins/sdk"
)

// explainNoCoverage says why the failing tests ran no line of the project. Unless the code is broken before it can
// run, every function becomes a suspect.
func (c *collector) explainNoCoverage(ctx context.Context, failing []*Test) {
	unparsed := c.unparsedFile(ctx, failing)
	unbuilt := slices.IndexFunc(failing, func(t *Test) bool { return t.Unbuilt })
	switch {
	case unparsed != nil && unparsed.ConflictLine() > 0:
		c.facts.Doubts.Add("%s:%d starts a merge conflict that is not resolved. Resolve it first.",
			unparsed.Path, unparsed.ConflictLine())
	case unparsed != nil:
		c.facts.Doubts.Add("%s does not parse, so the tests ran none of it. Mend its syntax first.", unparsed.Path)
	case unbuilt >= 0:
		c.facts.Doubts.Add("%s does not compile, so none of its tests ran. Mend the compiler's errors first.",
			failing[unbuilt].ID)
	case c.unknownCovered != "":
		c.facts.Doubts.Add("The failing tests ran only code that is not the project's, such as %s, so there is no "+
			"spectrum. If that is built from the project, turn on source maps.", c.unknownCovered)
		c.addEveryFunction(ctx)
	default:
		c.facts.Doubts.Add("The failing tests gave no coverage of the project's own code, so there is no spectrum: " +
			"the fault may be in a test, a dependency, a subprocess or code that runs on import.")
		c.addEveryFunction(ctx)
	}
}

// unparsedFile gives a file, of source or of tests, in which a failing test stops at a syntax error. It may be nil.
func (c *collector) unparsedFile(ctx context.Context, failing []*Test) *File {
	for _, t := range failing {
		for _, frame := range t.Frames {
			f := c.facts.Files[frame.File]
			if f == nil && c.facts.isTestFile(frame.File) && slices.Contains(c.project.Files, frame.File) {
				f = c.load(ctx, frame.File)
			}
			if f != nil && (f.hasSyntaxErrorNear(frame.Line) || f.ConflictLine() == frame.Line) {
				return f
			}
		}
	}
	return nil
}

// hasSyntaxErrorNear allows a line either way, as a compiler and the outline may each blame another.
func (f *File) hasSyntaxErrorNear(line int) bool {
	return slices.ContainsFunc(f.Outline.Errors, func(span sdk.Span) bool {
		lastByte := len(f.Text) - 1
		return f.LineAt(min(span.Start, lastByte))-1 <= line && line <= f.LineAt(min(span.End, lastByte))+1
	})
}

package findings

import (
	"context"
	"slices"
	"strings"
	"sync"

	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// File is one text with its scores, on which decisions can be placed. It is immutable, and works out its structure
// only when a decision, a suppression or the baseline needs that.
type File struct {
	*source.File
	// Name is its path from the top of the project.
	Name   string
	scored report.Scored
	// fingerprints are those of scored.Findings, and functions has their functions' names.
	fingerprints []string
	functions    map[string]bool

	structure    func() *structure
	suppressions func() []suppression
	lineIndex    func() map[string][]position
	wrappedIndex func() map[string][]position
	tokens       func() [][]token
}

// position is a line, and the name of a function that holds it, or "".
type position struct {
	line     int
	function string
}

// structure is what the outline says of each line. Its slices are by line number.
type structure struct {
	// outline is nil if no plugin can give one.
	outline *sdk.Outline
	code    []string
	// regions is the result of regionsOf.
	regions []int
	// names has the name of the function that owns a line, and then those of the others around it.
	names [][]string
	// parts has the index of the line's part of the scores, or -1.
	parts []int
}

// NewFile takes a file's path from the top of the project. The scores may be empty.
func (t Triage) NewFile(ctx context.Context, name string, text *source.File, scored report.Scored) *File {
	ctx = context.WithoutCancel(ctx) // a scan that was stopped still shows what it finished
	f := &File{File: text, Name: name, scored: scored, functions: map[string]bool{}}
	f.fingerprints = fingerprintsOf(text, scored.Findings)
	for _, finding := range scored.Findings {
		f.functions[finding.Function] = true
	}
	f.structure = sync.OnceValue(func() *structure {
		return newStructure(f, outlineOf(ctx, t.Plugins, text, t.Notice))
	})
	f.suppressions = sync.OnceValue(func() []suppression { return t.suppressionsIn(f) })
	f.lineIndex = sync.OnceValue(f.indexLines)
	f.wrappedIndex = sync.OnceValue(f.indexWrappedLines)
	f.tokens = sync.OnceValue(func() [][]token { return tokenStreams(f) })
	return f
}

// Read gives a file of the project as it is on disk, with no scores. It is nil if a scan would skip it, and says why.
func (t Triage) Read(ctx context.Context, name string) (*File, source.Skip) {
	text, skip := source.Location{Root: t.Workspace.Root, Name: name, Path: name}.Read()
	if text == nil {
		return nil, skip
	}
	return t.NewFile(ctx, name, text, report.Scored{}), skip
}

func newStructure(f *File, outline *sdk.Outline) *structure {
	s := &structure{outline: outline, regions: regionsOf(f.File, outline)}
	if outline == nil {
		outline = &sdk.Outline{}
	}
	s.code = f.CodeLines(outline)
	s.names = make([][]string, len(s.code))
	for line, region := range s.regions {
		s.names[line] = []string{""}
		if region >= 0 {
			s.names[line][0] = scan.QualifiedName(outline.Functions[region])
		}
	}
	for _, function := range outline.Functions {
		name := scan.QualifiedName(function)
		last := min(f.LineAt(function.End-1), f.LineCount())
		for line := f.LineAt(function.Start); line <= last; line++ {
			if !slices.Contains(s.names[line], name) {
				s.names[line] = append(s.names[line], name)
			}
		}
	}
	s.parts = slices.Repeat([]int{-1}, len(s.code))
	for index, part := range f.scored.Parts {
		for _, line := range part.Lines {
			s.parts[line] = index
		}
	}
	return s
}

// compete reports whether two lines compete for one finding.
func (s *structure) compete(a, b int) bool {
	if s.parts[a] >= 0 && s.parts[b] >= 0 {
		return s.parts[a] == s.parts[b]
	}
	return s.regions[a] == s.regions[b]
}

func (s *structure) hasFunction(name string) bool {
	return s.outline != nil && slices.ContainsFunc(s.outline.Functions, func(function sdk.Function) bool {
		return scan.QualifiedName(function) == name
	})
}

// mayHide reports whether a decision that has no place may still hold: a syntax error can take a line out of its
// function.
func (f *File) mayHide(d project.Decision) bool {
	s := f.structure()
	if s.outline == nil || len(s.outline.Errors) == 0 || d.Function != "" && s.hasFunction(d.Function) {
		return false
	}
	code, isCut := strings.CutSuffix(withoutSpaces(d.Code), "…")
	for line := range strings.Lines(f.Text) {
		if now := withoutSpaces(line); now == code || isCut && strings.HasPrefix(now, code) {
			return true
		}
	}
	return false
}

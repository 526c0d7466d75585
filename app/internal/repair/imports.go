package repair

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// addImport imports a name that a failing test found undefined.
const addImport sdk.EditKind = "add_import"

// importAttempts belong to a line that uses the name, as the top of its file may not be a suspect.
func (s *search) importAttempts(l *line) (attempts []*attempt) {
	const odds = 0.5
	templates := s.templatesOf(l.file)
	if !l.isInTrace || templates.ImportLine == "" {
		return nil
	}
	used := source.Identifier.FindAllString(l.file.Line(l.number), -1)
	var names []string
	for _, test := range s.failing {
		group, isFound := firstGroup(templates.Undefined, test.Message)
		name := test.Message[group.Start:group.End]
		if isFound && slices.Contains(used, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	importLine := regexp.MustCompile(templates.ImportLine)
	for _, name := range names {
		for i, statement := range s.importsOf(name, l.file, importLine, templates.Imports) {
			edits := []source.Edit{importEdit(l.file.File, l.file.Outline, importLine, statement)}
			a := &attempt{kind: addImport, lines: []*line{l}, edits: edits, odds: odds / float64(i+1), judged: true}
			attempts = append(attempts, s.orEarlier(a))
		}
	}
	return attempts
}

// importsOf gives the ways in which the other suspect files import a name, and then the templates' own.
func (s *search) importsOf(
	name string,
	f *diagnose.File,
	importLine *regexp.Regexp,
	templates []string,
) (statements []string) {
	for _, other := range slices.Sorted(maps.Keys(s.facts.Files)) {
		if path.Ext(other) != path.Ext(f.Path) {
			continue
		}
		for line := range strings.Lines(s.facts.Files[other].Text) {
			found := importLine.FindStringSubmatch(line)
			if found == nil || !slices.Contains(source.Identifier.FindAllString(line[len(found[0]):], -1), name) {
				continue
			}
			if statement := found[1] + name; !slices.Contains(statements, statement) {
				statements = append(statements, statement)
			}
		}
	}
	for _, template := range templates {
		if statement := fill(template, "$name", name); !slices.Contains(statements, statement) {
			statements = append(statements, statement)
		}
	}
	return statements
}

// importEdit puts a statement after the imports that the file starts with, or else before its first code.
func importEdit(f *source.File, outline *sdk.Outline, importLine *regexp.Regexp, statement string) source.Edit {
	code := f.CodeLines(outline)
	at := -1
	for _, existing := range outline.Statements {
		line := f.LineAt(existing.Start)
		if code[line] == "" {
			continue
		}
		if !importLine.MatchString(f.Line(line)) {
			break
		}
		at = f.LineSpan(f.LineAt(existing.End - 1)).End
	}
	if at >= 0 {
		return source.Edit{Span: source.Span{Start: at, End: at}, Replacement: statement + "\n"}
	}
	firstCode := slices.IndexFunc(code, func(line string) bool { return line != "" })
	at = f.LineSpan(firstCode).Start
	return source.Edit{Span: source.Span{Start: at, End: at}, Replacement: statement + "\n\n"}
}

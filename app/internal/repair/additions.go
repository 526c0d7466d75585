package repair

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// Writers put more around a function: imports, helpers, constants, its class, or an example of its use. This file keeps
// what the function needs of that.

var (
	// definedName matches the start of a statement that gives a name a value, in any of the languages.
	definedName = regexp.MustCompile(`^(?:(?:const|let|var|static) )?(\w+)(?::[^=]+)? *=[^=]`)
	memberWord  = regexp.MustCompile(`^\s*(private|protected|public|static)\b`)
	// attachedLine matches a comment or a decorator, which belongs to the definition below it.
	attachedLine = regexp.MustCompile(`^(@|#[ \[]|//|/\*| \*)`)
	// openingLine matches a line that is not indented, and does not go on with an earlier one.
	openingLine = regexp.MustCompile(`^[@\w]`)
)

// addition is whole lines of a reply that define some names.
type addition struct {
	names                []string
	lines                string
	isImport, isFunction bool
}

// keepNeeded gives a draft with only its function and the additions that this needs, indented as the file is.
func (q Question) keepNeeded(ctx context.Context, d Draft, blocks []string) (Draft, error) {
	span := LinesOf(d.File, *d.function)
	if !d.written.Holds(sdk.Span(span)) {
		return d, nil
	}
	from := stepOf(d.File, d.outline, *d.function)
	to := stepOf(q.File, q.Outline, *q.Function)
	lines := restep(d.Slice(span), from, to)
	needed := q.neededBy(lines, append(q.importsIn(blocks), d.definitions()...))
	if len(needed) == 0 && lines == d.Slice(source.Span(d.written)) {
		return d, nil
	}
	var imports []string
	var outside string
	for _, a := range needed {
		text := restep(a.lines, from, to)
		switch {
		case a.isImport:
			imports = append(imports, strings.TrimSpace(text))
		case indentOf(q.File.Slice(q.Span)) != "" && a.isMember(d):
			lines += "\n" + reindent(text, indentOf(lines))
		default:
			outside += reindent(text, "") + q.gapAbove()
		}
	}
	var above []source.Edit
	top := q.File.LineSpan(q.topLine()).Start
	if len(imports) > 0 {
		edit := importEdit(q.File, q.Outline, q.importLine(), strings.Join(imports, "\n"))
		edit.Start = min(edit.Start, top)
		edit.End = edit.Start
		above = append(above, edit)
	}
	if outside != "" {
		above = append(above, source.Edit{Span: source.Span{Start: top, End: top}, Replacement: outside})
	}
	return q.draftWith(ctx, lines, above...)
}

// neededBy gives the additions that some code uses, also through each other. A name that the rest of the file has
// means something already, and what a writer defines it as is a guess.
func (q Question) neededBy(code string, offered []addition) []addition {
	taken := source.Identifier.FindAllString(q.codeAround(), -1)
	used := source.Identifier.FindAllString(code, -1)
	isNeeded := make([]bool, len(offered))
	isMissing := func(name string) bool { return slices.Contains(used, name) && !slices.Contains(taken, name) }
	for {
		i := slices.IndexFunc(offered, func(a addition) bool { return slices.ContainsFunc(a.names, isMissing) })
		if i < 0 {
			break
		}
		isNeeded[i] = true
		taken = append(taken, offered[i].names...)
		used = append(used, source.Identifier.FindAllString(offered[i].lines, -1)...)
	}
	var needed []addition
	for i, a := range offered {
		if isNeeded[i] {
			needed = append(needed, a)
		}
	}
	return needed
}

// codeAround gives the function's name and the file's code outside the span.
func (q Question) codeAround() string {
	code := q.File.CodeLines(q.Outline)
	code = slices.Delete(code, q.File.LineAt(q.Span.Start), q.File.LineAt(q.Span.End-1)+1)
	return q.Function.Name + "\n" + strings.Join(code, "\n")
}

// importLine is nil if the language has no template for imports.
func (q Question) importLine() *regexp.Regexp {
	pattern := q.Plugin.Manifest().Templates.ImportLine
	if pattern == "" {
		return nil
	}
	return regexp.MustCompile(pattern)
}

// importsIn gives the imports that are a line each, and are not indented.
func (q Question) importsIn(blocks []string) (imports []addition) {
	importLine := q.importLine()
	if importLine == nil {
		return nil
	}
	for line := range strings.Lines(strings.Join(blocks, "")) {
		start := importLine.FindString(line)
		if start == "" || strings.Count(line, "(") != strings.Count(line, ")") {
			continue
		}
		names, _, _ := strings.Cut(line[len(start):], "#")
		imports = append(
			imports,
			addition{names: source.Identifier.FindAllString(names, -1), lines: line, isImport: true},
		)
	}
	return imports
}

// definitions gives the reply's constants above its function, and then its other functions.
func (d Draft) definitions() (found []addition) {
	linesOf := func(span sdk.Span) string { return d.Lines(d.LineAt(span.Start), d.LineAt(span.End-1)) }
	isOutside := func(span sdk.Span) bool {
		return d.written.Holds(span) && !slices.ContainsFunc(d.outline.Functions, func(f sdk.Function) bool {
			return f.Span != span && f.Holds(span)
		})
	}
	outermost := indentOf(d.Text[d.written.Start:])
	for _, statement := range d.outline.Statements {
		if !isOutside(statement.Span) || statement.End > d.function.Start {
			continue
		}
		lines := linesOf(statement.Span)
		name := definedName.FindStringSubmatch(strings.TrimPrefix(lines, outermost))
		if name != nil {
			found = append(found, addition{names: name[1:], lines: lines})
		}
	}
	for _, f := range d.outline.Functions {
		if isOutside(f.Span) && f.Span != d.function.Span {
			found = append(found, addition{names: []string{f.Name}, lines: linesOf(f.Span), isFunction: true})
		}
	}
	return found
}

// isMember reports whether an addition belongs to a class. Indentation cannot tell, as writers take methods out of theirs.
func (a addition) isMember(d Draft) bool {
	memberUse := regexp.MustCompile(`(\.|::|->)` + regexp.QuoteMeta(strings.ToValidUTF8(a.names[0], "")) + `\b`)
	return memberUse.MatchString(d.Slice(source.Span(d.written))) || a.isFunction && memberWord.MatchString(a.lines)
}

// topLine gives the first line of the outermost definition that holds the span, with its comments and decorators.
func (q Question) topLine() int {
	code := q.File.CodeLines(q.Outline)
	line := q.File.LineAt(q.Function.Start)
	for line > 1 && (code[line] == "" || !openingLine.MatchString(q.File.Line(line))) {
		line--
	}
	for line > 1 && attachedLine.MatchString(q.File.Line(line-1)) {
		line--
	}
	return line
}

// gapAbove gives the blank lines that the file has above the top line, and at least one.
func (q Question) gapAbove() string {
	before := q.File.Text[:q.File.LineSpan(q.topLine()).Start]
	ends := len(before) - len(strings.TrimRight(before, "\n"))
	return strings.Repeat("\n", max(ends-1, 1))
}

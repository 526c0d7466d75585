package repair

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// idiom is one of a language's [sdk.Idiom] edits.
const idiom sdk.EditKind = "idiom"

// idioms tries each at every place of the function that it fits.
func (t templater) idioms() (edits []proposedEdit) {
	within := t.file.LinesSpan(t.first, t.last)
	code := t.file.Slice(within)
	searched := t.withoutTrailingComments(within)
	for _, one := range t.Idioms {
		pattern := regexp.MustCompile(one.Find) // a plugin's patterns were checked when it was loaded
		for _, found := range pattern.FindAllStringSubmatchIndex(searched, -1) {
			edit := source.Edit{
				Span:        source.Span{Start: within.Start + found[0], End: within.Start + found[1]},
				Replacement: string(pattern.ExpandString(nil, one.Replace, code, found)),
			}
			if t.mayLeaveBy(edit.Replacement, edit.Start) && t.suits(one, edit.Narrow(t.file.Text).Start) {
				edits = append(edits, proposedEdit{edit, idiom, one.Odds})
			}
		}
	}
	return edits
}

// withoutTrailingComments gives some lines with newlines in the place of each comment that follows code, and of the space
// before it. So a pattern finds the end of a line where its code ends, and offsets stay the same.
func (t templater) withoutTrailingComments(lines source.Span) string {
	code := []byte(t.file.Slice(lines))
	for _, comment := range t.file.Outline.Comments {
		if !sdk.Span(lines).Holds(comment) {
			continue
		}
		line := t.file.LineSpan(t.file.LineAt(comment.Start))
		before := strings.TrimRight(t.file.Text[line.Start:comment.Start], " \t")
		if before == "" {
			continue
		}
		for offset := line.Start + len(before); offset < comment.End; offset++ {
			code[offset-lines.Start] = '\n'
		}
	}
	return string(code)
}

// suits reports whether an idiom may change the text at an offset.
func (t templater) suits(one sdk.Idiom, offset int) bool {
	holds := func(span sdk.Span) bool { return span.Start <= offset && offset < span.End }
	if slices.ContainsFunc(t.file.Outline.Comments, holds) || slices.ContainsFunc(t.file.Outline.Docstrings, holds) {
		return false
	}
	if one.Signature != "" && !regexp.MustCompile(one.Signature).MatchString(t.signatureAt(offset)) {
		return false
	}
	if one.Error == "" {
		return true
	}
	message := regexp.MustCompile(one.Error)
	for _, statement := range t.statements {
		failsThere := func(test *diagnose.Test) bool {
			return message.MatchString(test.Message) && t.passesThrough(test, statement)
		}
		if statement.Start <= offset && offset <= statement.End && slices.ContainsFunc(t.failing, failsThere) {
			return true
		}
	}
	return false
}

// signatureAt gives that of the innermost function whose body has an offset, or "".
func (t templater) signatureAt(offset int) string {
	index := t.file.Outline.FunctionOf(sdk.Span{Start: offset, End: offset})
	if index < 0 {
		return ""
	}
	return t.file.Slice(source.Span(t.file.Outline.Functions[index].Signature))
}

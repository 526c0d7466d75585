package findings

import (
	"regexp"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// suppression is a comment that says "bugmap:ignore", and why.
type suppression struct {
	// Line is the comment's. Target is the code that it is on or just above, or 0 if there is none.
	Line, Target int
	// Reason is "" if it gives none, and it then suppresses nothing.
	Reason string
}

var (
	// directive must start its comment, so that other comments can mention it. It may follow another tool's on the same
	// line, with a comment mark of its own.
	directive = regexp.MustCompile(`(?i)(?:^[\s/*#;%!'<-]*|\s(?:#|//)\s*)bugmap: ?ignore(?:[\s:]+(.*)|\*/|$)`)
	// likelyComment stands in for an outline's comments, where no plugin knows the language.
	likelyComment = regexp.MustCompile(`(?i)(?://|/\*|#|--|;|%|<!--|!|')[ \t]*bugmap:.*`)
)

// maySuppress is false if a file has no suppression, and needs no outline to tell.
func maySuppress(file *source.File) bool {
	return strings.Contains(strings.ToLower(file.Text), "bugmap:")
}

// suppressionsOf finds those of a file. The outline is nil for a language that no plugin knows.
func suppressionsOf(file *source.File, outline *sdk.Outline) (found []suppression) {
	if outline == nil {
		outline = &sdk.Outline{}
		for _, match := range likelyComment.FindAllStringIndex(file.Text, -1) {
			outline.Comments = append(outline.Comments, sdk.Span{Start: match[0], End: match[1]})
		}
	}
	code := file.CodeLines(outline)
	for _, comment := range outline.Comments {
		line := file.LineAt(comment.Start)
		for text := range strings.Lines(file.Slice(source.Span(comment))) {
			if match := directive.FindStringSubmatch(strings.TrimSpace(text)); match != nil {
				reason := strings.TrimSuffix(strings.TrimSuffix(match[1], "*/"), "-->")
				found = append(
					found,
					suppression{
						line,
						targetOf(file, code, line),
						strings.TrimSpace(strings.TrimLeft(reason, "-–— \t")),
					},
				)
			}
			line++
		}
	}
	return found
}

// targetOf gives the code beside or just below a comment. One that is indented more than that ends the block above it.
func targetOf(file *source.File, code []string, comment int) int {
	line := comment
	for line <= file.LineCount() && code[line] == "" && !source.IsBlank(file.Line(line)) {
		line++
	}
	if line > file.LineCount() || code[line] == "" {
		return 0
	}
	if file.Indent(comment) > file.Indent(line) {
		above := comment - 1
		for above >= 1 && code[above] == "" {
			above--
		}
		if above >= 1 && file.Indent(above) >= file.Indent(comment) {
			return above
		}
	}
	return line
}

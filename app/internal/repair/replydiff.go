package repair

import (
	"regexp"
	"strings"

	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
)

// A writer on a server cannot be given the start of its reply, and some answer with a diff.

var (
	// diffLines matches a block in which every line could be one of a diff, and changedLine one that is not context.
	diffLines   = regexp.MustCompile(`^(?:(?:[ +\-\\].*|@@.*|diff .*|index .*)?\n)+$`)
	changedLine = regexp.MustCompile(`(?m)^[+-]`)
	fileHeader  = regexp.MustCompile(`(?m)^(?:--- .*\n\+\+\+ .*|diff .*|index .*)\n`)
)

// patchedSpan gives the lines that were asked for, as a diff leaves them. The diff may lack its headers, and must change
// nothing else.
func (q Question) patchedSpan(block string) (lines string, fits bool) {
	if !diffLines.MatchString(block) || !changedLine.MatchString(block) {
		return "", false
	}
	hunks := fileHeader.ReplaceAllString(block, "")
	if !strings.HasPrefix(hunks, "@@") {
		hunks = "@@\n" + hunks
	}
	// The writer has seen no line numbers, so the hunks are looked for in the span alone.
	span := source.New(q.File.Path, []byte(q.File.Slice(q.Span)))
	diffs, err := patch.ReadDiff("--- a/span\n+++ b/span\n"+hunks, func(string) bool { return true })
	if err != nil {
		return "", false
	}
	edits, err := diffs[0].Edits(span)
	if err != nil {
		return "", false
	}
	return string(source.Splice([]byte(span.Text), edits...)), true
}

package diagnose

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mattn/go-runewidth"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/source"
)

// reasons words a line's evidence.
func reasons(t *evidence.Tested, onStack bool) (parts []string) {
	switch {
	case t.Failing > 0:
		parts = append(parts, fmt.Sprintf("run by %d of %d failing tests and %d of %d passing", t.Failing, t.OfFailing, t.Passing, t.OfPassing))
	case t.OfFailing > 0:
		parts = append(parts, "no failing test was seen to run it")
	}
	switch {
	case t.Frame == 1:
		parts = append(parts, "the innermost frame of the stack trace")
	case t.Frame > 1:
		parts = append(parts, fmt.Sprintf("frame %d of the stack trace", t.Frame))
	case onStack && t.OfFailing == 0:
		parts = append(parts, "its function is in the stack trace")
	}
	if t.Changed {
		parts = append(parts, "changed since the passing commit")
	}
	if edit := t.Edit; edit != nil {
		effect := "passes them all"
		if edit.Fixed < t.OfFailing {
			effect = fmt.Sprintf("passes %d of them", edit.Fixed)
		}
		if edit.Broke > 0 {
			effect += fmt.Sprintf(", but breaks %d", edit.Broke)
		}
		parts = append(parts, describe(edit)+" "+effect)
	}
	if verdict := t.Verdict; verdict != nil && !verdict.Correct {
		parts = append(parts, strings.TrimSuffix("the writer judges its block wrong: "+verdict.Explanation, ": "))
	}
	return parts
}

func describe(edit *evidence.TriedEdit) string {
	const widest = 40
	quote := func(code string) string {
		return "`" + runewidth.Truncate(strings.Join(strings.Fields(code), " "), widest, "…") + "`"
	}
	switch {
	case edit.Kind == string(Revert):
		return "reverting it"
	case source.IsBlank(edit.Old) && source.IsBlank(edit.New):
		return "indenting it anew"
	case source.IsBlank(edit.Old):
		return "adding " + quote(edit.New)
	case source.IsBlank(edit.New):
		return "dropping " + quote(edit.Old)
	}
	return quote(edit.Old) + " to " + quote(edit.New)
}

var (
	lexemeBefore = regexp.MustCompile(`(?:[\pL\pN_]+|[-+*/%<>=!&|^~]+)$`)
	lexemeAfter  = regexp.MustCompile(`^(?:[\pL\pN_]+|[-+*/%<>=!&|^~]+)`)
)

// widen grows a narrow edit to whole words and operators, so that it reads as < to <=, and not as adding =.
func widen(text string, edit source.Edit) source.Edit {
	const longest = 80
	old := text[edit.Start:edit.End]
	before, after := lexemeBefore.FindString(text[max(edit.Start-longest, 0):edit.Start]), lexemeAfter.FindString(text[edit.End:])
	for _, changed := range []string{old, edit.Replacement} {
		if len(lexemeAfter.FindString(before+changed)) > len(before) && before != "" {
			edit.Start, edit.Replacement, old = edit.Start-len(before), before+edit.Replacement, before+old
			break
		}
	}
	for _, changed := range []string{old, edit.Replacement} {
		if len(lexemeBefore.FindString(changed+after)) > len(after) && after != "" {
			edit.End, edit.Replacement = edit.End+len(after), edit.Replacement+after
			break
		}
	}
	return edit
}

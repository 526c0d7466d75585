package repair

import (
	"regexp"
	"strings"

	"bugmap/app/internal/source"
)

// A reason quotes an edit's old and new text. This file grows the narrowest edit to one that reads well.

var (
	lexemeBefore = regexp.MustCompile(`(?:[\pL\pN_]+|[-+*/%<>=!&|^~]+)$`)
	lexemeAfter  = regexp.MustCompile(`^(?:[\pL\pN_]+|[-+*/%<>=!&|^~]+)`)
)

// widen grows a narrow edit to whole words and operators, so that it reads as < to <=, and not as adding =.
func widen(text string, edit source.Edit) source.Edit {
	const longest = 80
	old := text[edit.Start:edit.End]
	before := lexemeBefore.FindString(text[max(edit.Start-longest, 0):edit.Start])
	after := lexemeAfter.FindString(text[edit.End:])
	continuesBefore := func(changed string) bool { return len(lexemeAfter.FindString(before+changed)) > len(before) }
	if before != "" && (continuesBefore(old) || continuesBefore(edit.Replacement)) {
		edit.Start -= len(before)
		edit.Replacement = before + edit.Replacement
		old = before + old
	}
	continuesAfter := func(changed string) bool { return len(lexemeBefore.FindString(changed+after)) > len(after) }
	if after != "" && (continuesAfter(old) || continuesAfter(edit.Replacement)) {
		edit.End += len(after)
		edit.Replacement += after
	}
	return edit
}

// closeBrackets takes in the closing brackets just after an edit, for those that both its old and its new text leave open.
func closeBrackets(text string, edit source.Edit) source.Edit {
	unclosed := func(code string) int {
		return strings.Count(code, "(") + strings.Count(code, "[") - strings.Count(code, ")") - strings.Count(code, "]")
	}
	for edit.End < len(text) && strings.IndexByte(")]", text[edit.End]) >= 0 &&
		unclosed(text[edit.Start:edit.End]) > 0 && unclosed(edit.Replacement) > 0 {
		edit.Replacement += text[edit.End : edit.End+1]
		edit.End++
	}
	return edit
}

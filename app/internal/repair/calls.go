package repair

import (
	"fmt"
	"regexp"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/plugins/sdk"
)

// calledName has in its group the name before a parenthesis.
var calledName = regexp.MustCompile(`(\w+)\(`)

// lastCallWarning is for an attempt that leaves a function of the project with no caller, and calls no other in its
// place. That hides any fault of the function.
func (a *attempt) lastCallWarning() string {
	if a.kind == revert {
		return ""
	}
	for _, edit := range a.edits {
		removed := a.file().Slice(edit.Span)
		if countIn(calledName, edit.Replacement) >= countIn(calledName, removed) {
			continue
		}
		for _, found := range calledName.FindAllStringSubmatch(removed, -1) {
			if name := found[1]; a.dropsName([]string{name}) && isCalledOnce(a.lines[0].facts, name) {
				return fmt.Sprintf("it takes out the only call of `%s` in the suspect files", name)
			}
		}
	}
	return ""
}

// isCalledOnce reports whether the suspect files define a function, and have one call of it.
func isCalledOnce(facts *diagnose.Facts, name string) bool {
	hasName := func(function sdk.Function) bool { return function.Name == name }
	isDefined := false
	mentions := 0
	for _, f := range facts.Files {
		isDefined = isDefined || slices.ContainsFunc(f.Outline.Functions, hasName)
		for _, found := range calledName.FindAllStringSubmatch(f.Text, -1) {
			if found[1] == name {
				mentions++
			}
		}
	}
	// A definition looks like a call too.
	return isDefined && mentions <= 2
}

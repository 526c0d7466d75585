package repair

import (
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// parameterWarning is for an attempt that takes out the last use of a parameter. The function then ignores what its
// callers ask for, which passes only where no test asks for anything else.
func (a *attempt) parameterWarning() string {
	f, isInFunction := a.function()
	if !isInFunction {
		return ""
	}
	signature := f.file.Slice(source.Span(f.Signature))
	code := f.file.CodeLines(f.file.Outline)[f.file.LineAt(f.Signature.Start) : f.file.LineAt(f.End-1)+1]
	whole := strings.Join(code, "\n")
	usedInBody := variablesOf(strings.Join(code[1:], "\n"))
	versions := f.comparisonOf([]*attempt{a}).Versions
	for _, name := range parametersOf(signature) {
		uses := countWord(whole, name) - countWord(signature, name)
		lost := countWord(versions[0], name) - countWord(versions[1], name)
		if uses > 0 && lost >= uses && slices.Contains(usedInBody, name) {
			return fmt.Sprintf("it leaves the parameter `%s` unused", name)
		}
	}
	return ""
}

func countWord(text, word string) (count int) {
	for found := range source.EachWord(text) {
		if found == word {
			count++
		}
	}
	return count
}

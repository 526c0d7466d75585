package repair

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// elision matches a line that stands for code which was not written out, such as "# ... rest unchanged".
var elision = regexp.MustCompile(`(?im)^[ \t]*(?:\.\.\.|…)[ \t]*(?:$|#|//)|^[ \t]*(?:#|//|/\*)[ \t(\[]*(?:\.\.\.|…|` +
	`(?:the )?(?:rest|remainder) of (?:the |your )?(?:code|function|method|body|implementation|logic)\b|` +
	`(?:keep |your )?(?:the )?(?:existing|previous|original|other|remaining) (?:\w+ )?(?:code|logic|lines|checks)\b|` +
	`(?:\w+ ){0,4}(?:unchanged|omitted|as before|the same)(?: for brevity)?[ \t.)\]*/]*$)`)

// elides reports whether new lines have an elision in the place of some old ones.
func elides(oldLines, newLines string) bool {
	added := len(elision.FindAllString(newLines, -1)) - len(elision.FindAllString(oldLines, -1))
	// With no dots it may be a true comment, such as "# Leave it unchanged", so some code must be gone too.
	hasDots := strings.Contains(newLines, "...") || strings.Contains(newLines, "…")
	isShorter := strings.Count(newLines, "\n")-added < strings.Count(oldLines, "\n")
	return added > 0 && !source.IsBlank(oldLines) && (hasDots || isShorter)
}

// withoutElisions leaves out the edits that only put an elision in the place of code, so that the code stays.
func withoutElisions(file *source.File, edits []source.Edit) []source.Edit {
	return slices.DeleteFunc(slices.Clone(edits), func(edit source.Edit) bool {
		for line := range strings.Lines(edit.Replacement) {
			if !source.IsBlank(line) && !elision.MatchString(line) {
				return false
			}
		}
		return elides(file.Slice(edit.Span), edit.Replacement)
	})
}

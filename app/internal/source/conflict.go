package source

import "regexp"

var conflict = regexp.MustCompile(`(?ms)^<{7} .*?^={7}$.*?^>{7} `)

// ConflictLine gives the line on which the first unresolved merge conflict starts, or 0.
func (f *File) ConflictLine() int {
	found := conflict.FindStringIndex(f.Text)
	if found == nil {
		return 0
	}
	return f.LineAt(found[0])
}

package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// pattern is one line of a gitignore file, as a glob. The gitignore libraries for Go disagree with
// git on negations inside folders, on ** and on [!...], and would silently drop code from a scan.
type pattern struct {
	// folder is where the file stands, and ends in a slash.
	folder, glob         string
	negated, foldersOnly bool
}

// asGlob escapes braces, which are special to doublestar but not to git, and keeps git's own escapes.
// It spells out the named classes, which doublestar lacks.
var asGlob = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
	"[:digit:]", "0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z", "[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9",
	"[:xdigit:]", "a-fA-F0-9", "[:blank:]", " \t", "[:space:]", " \t-\r")

func parsePattern(folder, line string) (p pattern, isPattern bool) {
	text := strings.TrimRight(line, " ")
	if text == "" || text[0] == '#' {
		return p, false
	}
	if strings.HasSuffix(text, `\`) && text != line {
		text += " "
	}
	text, p.negated = strings.CutPrefix(text, "!")
	text, p.foldersOnly = strings.CutSuffix(text, "/")
	if !strings.Contains(text, "/") {
		text = "**/" + text
	}
	if strings.HasSuffix(text, "/**") { // all that is inside, but not the folder itself
		text += "/*"
	}
	p.folder = strings.TrimSuffix(filepath.ToSlash(folder), "/") + "/"
	p.glob = asGlob.Replace(strings.TrimPrefix(text, "/"))
	return p, doublestar.ValidatePattern(p.glob)
}

// ignoreRules are the patterns in force in a folder. Later ones win.
type ignoreRules []pattern

// ignore judges one path. What lies in an ignored folder is never asked about.
func (r ignoreRules) ignore(path string, isFolder bool) bool {
	path = filepath.ToSlash(path)
	for _, p := range slices.Backward(r) {
		if (isFolder || !p.foldersOnly) && doublestar.MatchUnvalidated(p.glob, strings.TrimPrefix(path, p.folder)) {
			return !p.negated
		}
	}
	return false
}

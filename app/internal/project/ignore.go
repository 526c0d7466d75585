package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// gitRules say what git ignores in a folder, unless it tracks it.
type gitRules struct {
	patterns ignoreRules
	// top is that of the folder's repository, or "".
	top string
	// isInIgnored means that the folder, or one above it, is ignored, and was entered only for its tracked files.
	isInIgnored bool
}

func (r gitRules) match(path string, isFolder bool) bool {
	return r.isInIgnored || r.patterns.ignore(path, isFolder)
}

// inside gives the rules that a subfolder inherits.
func (r gitRules) inside(folder string) gitRules {
	r.isInIgnored = r.match(folder, true)
	return r
}

// withRulesOf adds a folder's own rules. A repository inside another starts afresh, as it does for git.
func (w *walker) withRulesOf(folder source.Location, rules gitRules) gitRules {
	files := []string{".gitignore"}
	if git, err := os.Lstat(filepath.Join(realPath(folder), ".git")); err == nil {
		rules = gitRules{top: realPath(folder)}
		if git.IsDir() {
			files = []string{".git/info/exclude", ".gitignore"}
		}
	}
	rules.patterns = slices.Clip(rules.patterns)
	for _, name := range files {
		file := child(folder, name)
		if info, err := os.Lstat(realPath(file)); err != nil || !info.Mode().IsRegular() {
			continue // git follows no link to a file of rules either
		}
		content, err := file.Bytes()
		if err != nil {
			// The walk lists the same file again, as not source, under its plain path.
			w.skips[realPath(file)+" as rules"] = source.Skip{
				Path:   file.Path,
				Reason: source.Unreadable,
				Detail: "its rules were not applied",
			}
		}
		rules.patterns = rules.patterns.with(realPath(folder), source.Decode(content))
	}
	return rules
}

// with adds the patterns of a file's text, which start at a folder.
func (r ignoreRules) with(folder, text string) ignoreRules {
	for line := range strings.SplitSeq(text, "\n") {
		if p, isPattern := parsePattern(folder, line); isPattern {
			r = append(r, p)
		}
	}
	return r
}

// rulesAbove collects the rules from the top of a folder's repository down to its parent. The user
// has named the folder, so they apply only to what is in it.
func (w *walker) rulesAbove(folder string) gitRules {
	var above []string
	for at := folder; !isRepository(at); {
		if at == filepath.Dir(at) {
			return gitRules{}
		}
		at = filepath.Dir(at)
		above = append(above, at)
	}
	var rules gitRules
	for _, at := range slices.Backward(above) {
		rules = w.withRulesOf(source.Location{Root: at, Name: ".", Path: filepath.ToSlash(at)}, rules)
	}
	return rules
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"bugmap/app/internal/source"
)

// ignoreRules are the gitignore patterns in force in a folder. Later ones win.
type ignoreRules []gitignore.Pattern

func segments(path string) []string { return strings.FieldsFunc(path, isSeparator) }

func isSeparator(r rune) bool { return r == filepath.Separator }

func (r ignoreRules) ignore(path string, isFolder bool) bool {
	return gitignore.NewMatcher(r).Match(segments(path), isFolder)
}

// withRulesOf adds a folder's own rules. A repository inside another starts afresh, as it does for git.
func (w *walker) withRulesOf(folder source.Location, rules ignoreRules) ignoreRules {
	files := []string{".gitignore"}
	if git, err := os.Lstat(filepath.Join(realPath(folder), ".git")); err == nil {
		rules = nil
		if git.IsDir() {
			files = []string{".git/info/exclude", ".gitignore"}
		}
	}
	rules = slices.Clip(rules)
	for _, name := range files {
		file := child(folder, name)
		content, err := file.Bytes()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			w.skips[realPath(file)+" as rules"] = source.Skip{Path: file.Path, Reason: source.Unreadable, Detail: "its rules were not applied"}
		}
		for line := range strings.SplitSeq(source.Decode(content), "\n") {
			if !source.IsBlank(line) && !strings.HasPrefix(line, "#") {
				rules = append(rules, gitignore.ParsePattern(line, segments(realPath(folder))))
			}
		}
	}
	return rules
}

// rulesAbove collects the rules from the top of a folder's repository down to its parent. If they
// ignore the folder itself, the user has overruled them by naming it.
func (w *walker) rulesAbove(folder string) ignoreRules {
	var above []string
	for at := folder; !exists(filepath.Join(at, ".git")); {
		if at == filepath.Dir(at) {
			return nil
		}
		at = filepath.Dir(at)
		above = append(above, at)
	}
	var rules ignoreRules
	for _, at := range slices.Backward(above) {
		rules = w.withRulesOf(source.Location{Root: at, Name: ".", Path: filepath.ToSlash(at)}, rules)
	}
	if rules.ignore(folder, true) {
		return nil
	}
	return rules
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

package project

import (
	"context"
	"io/fs"
	"os"
	"strings"

	"bugmap/app/internal/source"
)

// PassesOver says why List would leave a file out of the whole project, without walking the rest of it. The name leads
// from Root, with slashes. The Reason is "" for a file that would be listed.
func (w Workspace) PassesOver(name string, isSource func(name string) bool, notice func(string)) (source.Skip, error) {
	excluded, err := w.excluded(notice)
	if err != nil {
		return source.Skip{}, err
	}
	walk := newWalker(isSource, excluded, w.Root)
	at := source.Location{Root: w.Root, Name: "."}
	rules := walk.rulesAbove(w.Root)
	var skip source.Skip
	for part := range strings.SplitSeq(name, "/") {
		rules = walk.withRulesOf(at, rules)
		at = child(at, part)
		info, _ := os.Lstat(realPath(at))
		if info == nil { // an editor's new file is judged once it is saved
			break
		}
		skip = walk.judge(context.Background(), at, fs.FileInfoToDirEntry(info), rules)
		if skip.Reason != "" {
			break
		}
		rules = rules.inside(realPath(at))
	}
	for _, note := range walk.indexes.notes {
		notice(note)
	}
	return skip, nil
}

package project

import (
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
	walk := walker{isSource: isSource, excluded: excluded, skips: map[string]source.Skip{}}
	at, rules := source.Location{Root: w.Root, Name: "."}, walk.rulesAbove(w.Root)
	for part := range strings.SplitSeq(name, "/") {
		rules, at = walk.withRulesOf(at, rules), child(at, part)
		info, _ := os.Lstat(realPath(at))
		if info == nil { // an editor's new file is judged once it is saved
			break
		}
		if skip := walk.judge(at, fs.FileInfoToDirEntry(info), rules); skip.Reason != "" {
			return skip, nil
		}
	}
	return source.Skip{}, nil
}

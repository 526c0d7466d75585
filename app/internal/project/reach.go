package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bugmap/app/internal/source"
)

// PassesOver says why a scan would leave a file out of the whole project, without walking the rest of it. The name leads
// from Root, with slashes. The Reason is "" for a file that would be read.
func (w Workspace) PassesOver(name string, hasPlugin func(name string) bool, notice func(string)) (source.Skip, error) {
	excluded, err := w.excluded(notice)
	if err != nil {
		return source.Skip{}, err
	}
	walk := walker{isSource: anyName, excluded: excluded, skips: map[string]source.Skip{}}
	at, rules := source.Location{Root: w.Root, Name: "."}, walk.rulesAbove(w.Root)
	for part := range strings.SplitSeq(name, "/") {
		rules, at = walk.withRulesOf(at, rules), child(at, part)
		info, _ := os.Lstat(realPath(at))
		if info == nil { // an editor's new file is judged by its name alone
			break
		}
		if skip := walk.judge(at, fs.FileInfoToDirEntry(info), rules); skip.Reason != "" {
			return skip, nil
		}
	}
	file := source.Location{Root: w.Root, Name: filepath.FromSlash(name), Path: name, Unnamed: true}
	if skip := judgeProgram(file, hasPlugin); skip.Reason != "" {
		return skip, nil
	}
	if _, skip := file.Read(); skip.Reason == source.Settings {
		return skip, nil
	}
	return source.Skip{}, nil
}

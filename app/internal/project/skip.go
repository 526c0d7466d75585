package project

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bugmap/app/internal/source"
)

// SkipReason says why a scan would leave a file out of the whole project, without walking the rest of it. The name
// leads from Root, with slashes. The Reason is "" for a file that would be read.
func (w Workspace) SkipReason(name string, hasPlugin func(name string) bool, notice func(string)) (source.Skip, error) {
	excluded, err := w.excluded(notice)
	if err != nil {
		return source.Skip{}, err
	}
	walk := newWalker(anyName, excluded, w.Root)
	at := source.Location{Root: w.Root, Name: "."}
	rules := walk.rulesAbove(w.Root)
	var skip source.Skip
	for part := range strings.SplitSeq(name, "/") {
		rules = walk.withRulesOf(at, rules)
		at = child(at, part)
		info, _ := os.Lstat(realPath(at))
		if info == nil { // an editor's new file is judged by its name alone
			break
		}
		skip = walk.skipOf(context.Background(), at, fs.FileInfoToDirEntry(info), rules)
		if skip.Reason != "" {
			break
		}
		rules = rules.inside(realPath(at))
	}
	for _, note := range walk.indexes.notes {
		notice(note)
	}
	if skip.Reason != "" {
		return skip, nil
	}
	file := source.Location{Root: w.Root, Name: filepath.FromSlash(name), Path: name, Unnamed: true}
	if skip := skipUnlessProgram(file, hasPlugin); skip.Reason != "" {
		return skip, nil
	}
	if _, skip := file.Read(); skip.Reason == source.Settings {
		return skip, nil
	}
	return source.Skip{}, nil
}

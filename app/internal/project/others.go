package project

import (
	"maps"
	"path/filepath"
	"slices"
)

// OthersOver gives the other projects that keep decisions and hold one of some real paths: a submodule or a package
// inside this project, or a repository around it. There are none if a project's own folder is not where decisions are.
func (w Workspace) OthersOver(paths []string) (others []Workspace) {
	if w.State != "" || w.Disregard {
		return nil
	}
	folders := map[string]bool{}
	for _, path := range paths {
		for folder := filepath.Dir(path); !folders[folder]; folder = filepath.Dir(folder) {
			folders[folder] = true
		}
	}
	name := filepath.Join(ownFolder, triageName)
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		if folder != w.Root && exists(filepath.Join(folder, name)) && !isIrregular(folder, name) {
			others = append(others, Workspace{Root: folder})
		}
	}
	return others
}

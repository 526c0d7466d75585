package core

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/project"
)

// DataFiles are the files of a project that tests may read and that are not source, such as data, templates and
// settings, as they were at one time. The zero value has none.
type DataFiles struct {
	root   string
	byName map[string]os.FileInfo
}

// logExtensions are of files that programs keep writing to while nothing changes.
var logExtensions = []string{".log", ".swp"}

// DataFiles leaves out documents and logs.
func (p *Plan) DataFiles() DataFiles {
	files := DataFiles{p.Root, map[string]os.FileInfo{}}
	for _, name := range p.Files {
		isLog := slices.Contains(logExtensions, strings.ToLower(filepath.Ext(name)))
		if isLog || project.IsProse(name) || p.core.plugins.ForFile(name) != nil {
			continue
		}
		info, err := os.Lstat(filepath.Join(p.Root, name))
		if err == nil {
			files.byName[name] = info
		}
	}
	return files
}

// Changed names those that have been saved or deleted since, in order.
func (f DataFiles) Changed() (names []string) {
	for name, before := range f.byName {
		now, err := os.Lstat(filepath.Join(f.root, name))
		if err != nil || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

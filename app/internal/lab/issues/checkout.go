package issues

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"bugmap/app/internal/project"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// trees reads the source of a repository's commits from git, and checks nothing out.
type trees struct {
	repository *vcs.Repository
	host       *plugins.Host
	notice     func(string)
	// last has the files of the commit that was read last, by path and blob. One that a scan would skip is nil.
	last map[[2]string]*source.File
}

// tree is the source of one commit.
type tree struct {
	commit string
	// paths has those of the files that a scan would skip too, such as empty ones.
	paths  []string
	files  []*source.File
	byPath map[string]*source.File
}

func (t *trees) at(revision string) (*tree, error) {
	commit, err := t.repository.Resolve(revision)
	if err != nil {
		return nil, err
	}
	blobs, err := t.repository.Blobs(commit)
	if err != nil {
		return nil, err
	}
	read := &tree{commit: commit, byPath: map[string]*source.File{}}
	next := map[[2]string]*source.File{}
	for _, name := range slices.Sorted(maps.Keys(blobs)) {
		if t.host.ForFile(name) == nil || project.IsInDependency(name) {
			continue
		}
		read.paths = append(read.paths, name)
		key := [2]string{name, blobs[name]}
		file, isKnown := t.last[key]
		if !isKnown {
			text, err := t.repository.Blob(blobs[name], source.SizeLimit)
			if err != nil { // as in a partial clone
				t.notice(fmt.Sprintf("%s is left out: %v", name, err))
			}
			file, _ = source.Location{Path: name, Text: text}.Read()
		}
		next[key] = file
		if file != nil {
			read.files = append(read.files, file)
			read.byPath[name] = file
		}
	}
	t.last = next
	return read, nil
}

// write puts a file in a folder. One that a scan would skip is left empty.
func (t *tree) write(name, folder string) error {
	var text string
	if file := t.byPath[name]; file != nil {
		text = file.Text
	}
	local, err := filepath.Localize(name)
	if err != nil {
		return err
	}
	target := filepath.Join(folder, local)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return os.WriteFile(target, []byte(text), 0o600)
}

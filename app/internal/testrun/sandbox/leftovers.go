package sandbox

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// Tests may write into the copy: a snapshot, a database, a folder of output. This file undoes that, so that one run
// does not decide the next.

// fileState is how a file or folder of the copy is meant to be.
type fileState struct {
	isFolder bool
	size     int64
	modified time.Time
	// written is nil unless [Box.Write] gave the file its content. Otherwise that is the user's own.
	written *[]byte
}

func stateOf(info fs.FileInfo) fileState {
	return fileState{isFolder: info.IsDir(), size: info.Size(), modified: info.ModTime()}
}

func (s fileState) isSameAs(now fileState) bool {
	return s.isFolder == now.isFolder && (s.isFolder || s.size == now.size && s.modified.Equal(now.modified))
}

// Remember records the copy as it is now, for [Box.Reset]. That leaves alone the files and folders that isKept matches,
// by their paths with slashes.
func (b *Box) Remember(isKept func(name string) bool) (err error) {
	b.writing.Lock()
	defer b.writing.Unlock()
	b.isKept = isKept
	b.remembered, err = b.survey()
	return err
}

func (b *Box) survey() (map[string]fileState, error) {
	root, err := os.OpenRoot(b.project.host)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	states := map[string]fileState{}
	// A folder that cannot be read, or a file that is gone meanwhile, is passed over.
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fs.SkipDir
		}
		isKept := b.isKept(name)
		if isKept && entry.IsDir() {
			return fs.SkipDir
		}
		if isKept {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			states[name] = stateOf(info)
		}
		return nil
	})
	return states, err
}

// rememberWrite keeps Reset from undoing a [Box.Write].
func (b *Box) rememberWrite(file resolvedPath, content []byte) error {
	if b.remembered == nil || !within(file.seen, b.Root()) {
		return nil
	}
	info, err := file.root.Lstat(file.name)
	if err != nil {
		return err
	}
	name := filepath.ToSlash(file.name)
	state := stateOf(info)
	state.written = &content
	b.remembered[name] = state
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		b.remembered[folder] = fileState{isFolder: true}
	}
	return nil
}

// rememberRemoval keeps Reset from undoing a [Box.Remove].
func (b *Box) rememberRemoval(file resolvedPath) {
	if within(file.seen, b.Root()) {
		maps.DeleteFunc(
			b.remembered,
			func(name string, _ fileState) bool { return within(filepath.FromSlash(name), file.name) },
		)
	}
}

// Reset removes what commands have added to the copy since [Box.Remember], and puts back the files that they have changed
// or removed. It gives the paths of both. A file that the user has changed too stays as it is. Nothing else may write
// meanwhile.
func (b *Box) Reset() (removed, restored []string, err error) {
	now, err := b.survey()
	if err != nil {
		return nil, nil, err
	}
	removed = b.addedIn(now)
	for _, name := range removed {
		err = errors.Join(err, b.Remove(name))
	}
	for _, name := range b.changedIn(now) {
		content, isKnown := b.contentOf(name, b.remembered[name])
		if isKnown {
			restored = append(restored, name)
			err = errors.Join(err, b.Write(name, content))
		}
	}
	return removed, restored, err
}

// addedIn gives the new files and folders of a survey. A new folder stands for all that it holds.
func (b *Box) addedIn(now map[string]fileState) (names []string) {
	for name := range now {
		_, isKnown := b.remembered[name]
		_, isInKnownFolder := b.remembered[path.Dir(name)]
		if !isKnown && isInKnownFolder {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// changedIn gives the remembered files that a survey lacks, or has in another state.
func (b *Box) changedIn(now map[string]fileState) (names []string) {
	for name, state := range b.remembered {
		current, exists := now[name]
		isUnchanged := exists && state.isSameAs(current)
		if !isUnchanged && !state.isFolder && !b.isKept(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (b *Box) contentOf(name string, state fileState) (content []byte, isKnown bool) {
	if state.written != nil {
		return *state.written, true
	}
	original := filepath.Join(b.original, filepath.FromSlash(name))
	info, err := os.Lstat(original)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes || !state.isSameAs(stateOf(info)) {
		return nil, false
	}
	content, err = os.ReadFile(original)
	return content, err == nil
}

package patch

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"bugmap/app/internal/source"
)

// journalVersion is that of the format of an entry.
const journalVersion = 1

// Journal applies patches to the project at Root, and keeps under Home what it takes to undo them.
type Journal struct{ Home, Root string }

// entry is one applied patch. It is on the disk before the file changes.
type entry struct {
	Version int    `json:"version"`
	Root    string `json:"root"`
	Path    string `json:"path"`
	Before  []byte `json:"before"`
	// AfterHash is the SHA-256 of the patched file.
	AfterHash string `json:"after_sha256"`
}

// ErrNothingToUndo means that the project's journal is empty.
var ErrNothingToUndo = errors.New("there is no applied patch to undo in this project")

// Apply makes edits in a file of the project, unless it no longer has the hash that they were made for.
func (j Journal) Apply(path, hash string, edits []source.Edit) error {
	before, err := j.read(path)
	if err != nil {
		return err
	}
	file := source.New(path, before)
	if file.Hash != hash {
		return fmt.Errorf("%s has changed since the patch was made, so it was left alone: look for a patch again", path)
	}
	after := file.Splice(edits...)
	record, err := json.Marshal(entry{journalVersion, j.Root, path, before, source.New(path, after).Hash})
	if err == nil {
		err = os.MkdirAll(j.folder(), 0o700)
	}
	if err == nil {
		err = replace(j.folder(), entryName(j.latest()+1), record)
	}
	if err != nil {
		return fmt.Errorf("%s was left alone, as the patch's undo record could not be saved: %w", path, err)
	}
	if err := replace(j.Root, path, after); err != nil {
		return errors.Join(fmt.Errorf("cannot write %s: %w", path, err), os.Remove(j.entryPath(j.latest())))
	}
	return nil
}

// Undo takes back the latest patch that is still applied, and names its file. It refuses to lose later changes.
func (j Journal) Undo() (path string, err error) {
	latest := j.latest()
	if latest == 0 {
		return "", ErrNothingToUndo
	}
	e, err := j.entry(latest)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", j.entryPath(latest), err)
	}
	now, err := j.read(e.Path)
	// A file that is as it was had its apply, or its undo, cut short.
	if err == nil && source.New(e.Path, now).Hash != e.AfterHash && string(now) != string(e.Before) {
		err = fmt.Errorf("%s has changed since the patch was applied, so it was left alone", e.Path)
	}
	if err != nil {
		return "", fmt.Errorf("%w; to give up this undo, delete %s", err, j.entryPath(latest))
	}
	if err := replace(j.Root, e.Path, e.Before); err != nil {
		return "", fmt.Errorf("cannot write %s: %w", e.Path, err)
	}
	return e.Path, os.Remove(j.entryPath(latest))
}

// Forget drops the latest patch from the journal, and leaves its file alone.
func (j Journal) Forget() error {
	if j.latest() == 0 {
		return ErrNothingToUndo
	}
	return os.Remove(j.entryPath(j.latest()))
}

// Undoable names the file that Undo would restore, or gives "".
func (j Journal) Undoable() string {
	e, _ := j.entry(j.latest())
	return e.Path
}

// BeforeLatest gives what a file held before the latest patch, or nil unless that patch made it what it is.
func (j Journal) BeforeLatest(file *source.File) []byte {
	e, err := j.entry(j.latest())
	if err != nil || e.Path != file.Path || e.AfterHash != file.Hash {
		return nil
	}
	return e.Before
}

func (j Journal) entry(number int) (e entry, err error) {
	record, err := os.ReadFile(j.entryPath(number))
	if err == nil {
		err = json.Unmarshal(record, &e)
	}
	if err == nil && e.Version != journalVersion {
		return entry{}, fmt.Errorf(
			"it has version %d, and this bugmap knows %d: update bugmap",
			e.Version,
			journalVersion,
		)
	}
	return e, err
}

func (j Journal) read(path string) ([]byte, error) {
	if info, err := os.Lstat(filepath.Join(j.Root, path)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, fmt.Errorf("%s is a link, so it was left alone", path)
	}
	content, err := source.Location{Root: j.Root, Name: path, Path: path}.Bytes()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has been moved or deleted", path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return content, nil
}

func (j Journal) folder() string {
	return filepath.Join(j.Home, "undo", fmt.Sprintf("%.12x", sha256.Sum256([]byte(j.Root))))
}

func entryName(number int) string { return strconv.Itoa(number) + ".json" }

func (j Journal) entryPath(number int) string { return filepath.Join(j.folder(), entryName(number)) }

// latest gives the number of the last entry, or 0.
func (j Journal) latest() (latest int) {
	entries, _ := os.ReadDir(j.folder()) // a folder that is not there has none
	for _, e := range entries {
		var number int
		if _, err := fmt.Sscanf(e.Name(), "%d.json", &number); err == nil && e.Name() == entryName(number) {
			latest = max(latest, number)
		}
	}
	return latest
}

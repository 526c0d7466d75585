package cache

import (
	"compress/gzip"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"bugmap/app/internal/store"
)

// keepRunsFor is short, as a run has the project's source and what its tests printed.
const keepRunsFor = 7 * day

func runsFolder() (string, error) {
	folder, err := Folder()
	return filepath.Join(folder, "runs"), err
}

func runName(root string) string { return fmt.Sprintf("%.12x", KeyOf(root)) }

// ReadRun fills run with what was last kept for the project at root. It reports false if there is none, or it is
// damaged.
func ReadRun(root string, run any) bool {
	folder, err := runsFolder()
	if err != nil {
		return false
	}
	file, err := os.Open(filepath.Join(folder, runName(root)))
	if err != nil {
		return false
	}
	defer file.Close()
	content, err := gzip.NewReader(file)
	if err != nil || gob.NewDecoder(content).Decode(run) != nil {
		return false
	}
	_, err = io.Copy(io.Discard, content) // the checksum comes last
	return err == nil
}

// KeepRun replaces the last run of the project at root, and clears away those that are old. Only the user can read it.
func KeepRun(root string, run any) error {
	folder, err := runsFolder()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		other := filepath.Join(folder, entry.Name())
		if buildsName.MatchString(entry.Name()) && olderThan(other, keepRunsFor) {
			_ = os.Remove(other) // the next run tries again
		}
	}
	path := filepath.Join(folder, runName(root))
	return store.Replace(store.Unconfined, path, store.Options{SkipSync: true}, func(w io.Writer) error {
		compressed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is valid
		return errors.Join(gob.NewEncoder(compressed).Encode(run), compressed.Close())
	})
}

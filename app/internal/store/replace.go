// Package store writes whole files atomically. The packages under it keep caches and append-only logs.
// It imports nothing else of bugmap.
package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const draftPrefix = ".bugmap-"

// Folder resolves the names of a write. An [os.Root] confines them, and [Unconfined] does not.
type Folder interface {
	OpenFile(name string, flag int, mode fs.FileMode) (*os.File, error)
	Stat(name string) (fs.FileInfo, error)
	Chtimes(name string, accessed, modified time.Time) error
	Rename(from, to string) error
	Remove(name string) error
}

// Options say what a file is like once it is replaced.
type Options struct {
	// Mode has the permissions, before the umask. The default, 0600, is private to the user.
	Mode fs.FileMode
	// KeepMode takes the permissions from the old file, if there is one.
	KeepMode bool
	// KeepOwner also takes its owner, and its setuid, setgid and sticky bits.
	KeepOwner bool
	// Modified, unless zero, is the modification time.
	Modified time.Time
	// SkipSync saves the wait for the disk, for a file that may be lost in a power cut.
	SkipSync bool
	// DraftSuffix, if set, gives the draft a fixed name, so that the next write removes one that a killed process left.
	// Two writes of that file must then not overlap. By default the name is random.
	DraftSuffix string
}

// Bytes gives a write function for Replace that writes content.
func Bytes(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// Replace writes a draft beside a file and renames it, so a reader finds the old file or the whole new one.
// A symbolic link at name is replaced, not followed. An error from write is returned as it is.
func Replace(folder Folder, name string, options Options, write func(io.Writer) error) error {
	draft, draftName, err := createDraft(folder, name, options)
	if err != nil {
		return err
	}
	err = cmp.Or(fill(folder, name, draft, options, write), draft.Close())
	if err == nil && !options.Modified.IsZero() {
		err = folder.Chtimes(draftName, time.Time{}, options.Modified)
	}
	if err == nil {
		err = folder.Rename(draftName, name)
	}
	if err != nil {
		_ = folder.Remove(draftName) // the first error says more
	}
	return err
}

// IsFileError reports whether a Replace with no DraftSuffix failed on its draft, and not in making the content.
func IsFileError(err error) bool {
	var path string
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		path = failed.Path
	}
	if failed, ok := errors.AsType[*os.LinkError](err); ok {
		path = failed.Old
	}
	return strings.HasPrefix(filepath.Base(path), draftPrefix)
}

// CheckWritable finds out whether Replace could create its draft, and leaves the file as it is.
func CheckWritable(folder Folder, name string) error {
	draft, draftName, err := createDraft(folder, name, Options{})
	if err != nil {
		return err
	}
	return cmp.Or(draft.Close(), folder.Remove(draftName))
}

func createDraft(folder Folder, name string, options Options) (draft *os.File, draftName string, err error) {
	draftName = filepath.Join(filepath.Dir(name), draftPrefix+rand.Text())
	if options.DraftSuffix != "" {
		draftName = name + options.DraftSuffix
		if err := folder.Remove(draftName); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, "", err
		}
	}
	draft, err = folder.OpenFile(draftName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(options.Mode, 0o600))
	return draft, draftName, err
}

func fill(folder Folder, name string, draft *os.File, options Options, write func(io.Writer) error) error {
	if err := write(draft); err != nil {
		return err
	}
	if err := copyPermissions(folder, name, draft, options); err != nil {
		return err
	}
	if options.SkipSync {
		return nil
	}
	return draft.Sync()
}

func copyPermissions(folder Folder, name string, draft *os.File, options Options) error {
	if !options.KeepMode && !options.KeepOwner {
		return nil
	}
	old, err := folder.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case options.KeepOwner:
		return cmp.Or(keepOwner(draft, old), draft.Chmod(old.Mode())) // in this order, as chown clears setuid
	}
	return draft.Chmod(old.Mode().Perm())
}

package store

import (
	"io/fs"
	"os"
	"time"
)

// Unconfined takes names as package os does. It is for paths that the user or bugmap chose, never a project.
var Unconfined Folder = unconfined{}

type unconfined struct{}

func (unconfined) OpenFile(name string, flag int, mode fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, mode)
}

func (unconfined) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

func (unconfined) Chtimes(name string, accessed, modified time.Time) error {
	return os.Chtimes(name, accessed, modified)
}

func (unconfined) Rename(from, to string) error { return os.Rename(from, to) }

func (unconfined) Remove(name string) error { return os.Remove(name) }

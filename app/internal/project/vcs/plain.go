package vcs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// smallFileLimit is the most bytes of a file of git's that is a list of settings, paths or ids.
const smallFileLimit = 16 << 20

func notPlain(path string) error {
	return fmt.Errorf("%s is a link or a special file, which bugmap does not read: put a plain "+
		"file or folder there, or use a fresh clone", path)
}

// readPlain reads a file that is neither a link nor a pipe. One that does not exist is empty.
func readPlain(path string, limit int64) (string, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", notPlain(path)
	case info.Size() > limit:
		return "", fmt.Errorf("%s is over the limit of %d MiB", path, limit>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, limit))
	return string(content), err
}

// checkPlain fails if a file, or a folder or anything in it, would lead git elsewhere or make it wait. It need not
// exist.
func checkPlain(path string) error {
	return filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case !entry.IsDir() && !entry.Type().IsRegular():
			return notPlain(path)
		}
		return nil
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isWithin(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// realPathFrom resolves a path that a file of git's gives, which may be relative to a folder.
func realPathFrom(folder, path string) (string, error) {
	volume := filepath.VolumeName(path)
	if len(volume) > len("C:") && volume != filepath.VolumeName(folder) { // Windows would log in there, just to look
		return "", fmt.Errorf("%s is on another machine", path)
	}
	if !filepath.IsAbs(path) {
		path = folder + string(filepath.Separator) + path // Join would drop a ".." that follows a link
	}
	return filepath.EvalSymlinks(path)
}

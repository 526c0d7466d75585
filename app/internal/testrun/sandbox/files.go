package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	wholefile "bugmap/app/internal/store"
)

const maxFileBytes = 256 << 20

var (
	errOutside  = errors.New("it leads outside the copy, the scratch folder and the cache")
	errNotPlain = errors.New("it is not a plain file")
	errReadOnly = errors.New("dependencies are read-only")
	errTooLarge = fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
)

func (b *Box) fileAreas() []area {
	return append([]area{b.project, b.scratch, b.cache}, b.dependencies...)
}

// resolvedPath is a file's place with no symlink left in it. Its root holds even if a running test makes one meanwhile.
type resolvedPath struct {
	root     *os.Root
	name     string
	seen     string
	writable bool
}

// at finds a path as commands would, and acts on it. If the path itself is a symlink, followLast says which is meant.
func (b *Box) at(op, path string, followLast bool, act func(resolvedPath) error) (err error) {
	defer func() {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err // its path is not the caller's
		}
		if err != nil {
			err = &fs.PathError{Op: op, Path: path, Err: err}
		}
	}()
	areas := b.fileAreas()
	seen, last := under(b.Root(), path), ""
	if !followLast {
		seen, last = filepath.Split(seen)
	}
	if seen, err = follow(seen, func(step string) string { return linkIn(areas, step) }); err != nil {
		return err
	}
	seen = filepath.Join(seen, last)
	place, ok := areaOf(areas, seen)
	if !ok {
		return errOutside
	}
	root, err := os.OpenRoot(place.host)
	if err != nil {
		return err
	}
	defer root.Close()
	return act(resolvedPath{root, place.name(seen), seen, place.writable})
}

// open does not wait for a FIFO's writer.
func (s resolvedPath) open() (*os.File, error) {
	return s.root.OpenFile(s.name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Read gives a plain file of the copy, its dependencies, the scratch folder or the cache. As for Glob, Write and
// Remove, the path is as commands see it, and a relative one starts at [Box.Root].
func (b *Box) Read(path string) (content []byte, err error) {
	err = b.at("read", path, true, func(s resolvedPath) error {
		file, err := s.open()
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		switch {
		case err != nil:
			return err
		case !info.Mode().IsRegular():
			return errNotPlain
		case info.Size() > maxFileBytes:
			return errTooLarge
		}
		buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if _, err = buffer.ReadFrom(io.LimitReader(file, maxFileBytes+1)); err != nil {
			return err
		}
		if buffer.Len() > maxFileBytes {
			return errTooLarge
		}
		content = buffer.Bytes()
		return nil
	})
	return content, err
}

// Write makes the folders that it needs, and keeps the mode of a file that it replaces. A replaced file of the copy
// gets a later whole second than it ever had, since bytecode caches and make compare nothing finer.
func (b *Box) Write(path string, content []byte) error {
	b.writing.Lock()
	defer b.writing.Unlock()
	return b.at("write", path, true, func(s resolvedPath) error {
		old, absent := s.root.Lstat(s.name)
		switch {
		case !s.writable:
			return errReadOnly
		case len(content) > maxFileBytes:
			return errTooLarge
		case absent == nil && !old.Mode().IsRegular():
			return errNotPlain
		}
		if err := s.root.MkdirAll(filepath.Dir(s.name), 0o755); err != nil {
			return err
		}
		if absent == nil {
			b.rememberTime(s.seen, old.ModTime())
		}
		options := wholefile.Options{Mode: 0o644, KeepMode: true, SkipSync: true}
		if before, replaces := b.modified[s.seen]; replaces {
			b.rememberTime(s.seen, later(before, time.Now()).Truncate(time.Second).Add(time.Second))
			options.Modified = b.modified[s.seen]
		}
		// A rename replaces a read-only file too, and a running test never reads half of one.
		if err := wholefile.Replace(s.root, s.name, options, wholefile.Bytes(content)); err != nil {
			return err
		}
		return b.rememberWrite(s, content)
	})
}

// Remove deletes a file or a whole folder. One that is not there is no error.
func (b *Box) Remove(path string) error {
	b.writing.Lock()
	defer b.writing.Unlock()
	return b.at("remove", path, false, func(s resolvedPath) error {
		switch {
		case !s.writable:
			return errReadOnly
		case s.name == ".":
			return errors.New("it is one of the sandbox's own folders")
		}
		if old, err := s.root.Lstat(s.name); err == nil && old.Mode().IsRegular() {
			b.rememberTime(s.seen, old.ModTime())
		}
		b.rememberRemoval(s)
		return removeAll(s.root, s.name)
	})
}

func (b *Box) rememberTime(seen string, modified time.Time) {
	if within(seen, b.Root()) {
		b.modified[seen] = later(b.modified[seen], modified)
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// removeAll also removes read-only folders, such as those of Go's module cache.
func removeAll(root *os.Root, name string) error {
	if root.RemoveAll(name) == nil {
		return nil
	}
	_ = fs.WalkDir(root.FS(), filepath.ToSlash(name), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = root.Chmod(path, 0o700) // the removal reports what is still in the way
		}
		return nil
	})
	return root.RemoveAll(name)
}

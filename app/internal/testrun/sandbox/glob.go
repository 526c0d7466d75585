package sandbox

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob matches plain files, in order. Its paths have forward slashes, and are absolute if the pattern is. A pattern
// with ** enters symlinks and dependencies only by the names before its first wildcard.
func (b *Box) Glob(pattern string) ([]string, error) {
	files := boxFiles{box: b, top: b.Root(), deep: strings.Contains(pattern, "**")}
	prefix, rest := "", path.Clean(pattern)
	if filepath.IsAbs(pattern) {
		// The area's own name is no pattern, whatever brackets it has.
		place, ok := areaOf(b.fileAreas(), filepath.Clean(pattern))
		if !ok {
			return nil, &fs.PathError{Op: "glob", Path: pattern, Err: errOutside}
		}
		files.top = place.seen
		prefix = filepath.ToSlash(place.seen)
		rest = filepath.ToSlash(place.name(filepath.Clean(pattern)))
	} else if strings.HasPrefix(rest, "../") {
		return nil, &fs.PathError{Op: "glob", Path: pattern, Err: errOutside}
	}
	var options []doublestar.GlobOption
	if files.deep {
		options = append(options, doublestar.WithNoFollow())
	}
	names, err := doublestar.Glob(files, rest, options...)
	var matches []string
	for _, name := range names {
		if info, err := files.Stat(name); err == nil && info.Mode().IsRegular() {
			matches = append(matches, path.Join(prefix, name))
		}
	}
	slices.Sort(matches)
	return slices.Compact(matches), err
}

// boxFiles lists what commands see under top.
type boxFiles struct {
	box  *Box
	top  string
	deep bool
}

// Open is there to make an [fs.FS]. Matching needs only Stat and ReadDir.
func (boxFiles) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (f boxFiles) Stat(name string) (info fs.FileInfo, err error) {
	err = f.box.at("stat", filepath.Join(f.top, name), true, func(s resolvedPath) (err error) {
		info, err = s.root.Stat(s.name)
		return err
	})
	return info, err
}

func (f boxFiles) ReadDir(name string) (entries []fs.DirEntry, err error) {
	err = f.box.at("list", filepath.Join(f.top, name), true, func(s resolvedPath) error {
		folder, err := s.open()
		if err != nil {
			return err
		}
		defer folder.Close()
		entries, err = folder.ReadDir(-1)
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
			return f.deep && entry.IsDir() && slices.ContainsFunc(f.box.dependencies, func(dependency area) bool {
				return dependency.seen == filepath.Join(s.seen, entry.Name())
			})
		})
		return err
	})
	return entries, err
}

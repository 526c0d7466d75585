package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// area is a host folder or file, and where commands see it.
type area struct {
	seen, host string
	writable   bool
}

// name is a path in the area, from its top.
func (a area) name(seen string) string { return filepath.Join(".", seen[len(a.seen):]) }

// areaOf finds the innermost area around a path. Of two at one place, the later covers the earlier.
func areaOf(areas []area, seen string) (found area, ok bool) {
	for _, candidate := range areas {
		if len(candidate.seen) >= len(found.seen) && within(seen, candidate.seen) {
			found = candidate
			ok = true
		}
	}
	return found, ok
}

const separator = string(filepath.Separator)

// within says whether a clean path is the folder or lies under it.
func within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || strings.HasPrefix(rest, separator) || strings.HasSuffix(folder, separator))
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func under(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// follow resolves an absolute path's symlinks in a file tree that need not be the host's. target gives "" for what
// is no link.
func follow(path string, target func(path string) string) (string, error) {
	const mostLinks = 40 // as in Linux
	split := func(path string) (top string, names []string) {
		volume := filepath.VolumeName(path)
		return volume + separator, strings.Split(path[len(volume):], separator)
	}
	at, names := split(path)
	for links := 0; len(names) > 0; {
		next := filepath.Join(at, names[0])
		names = names[1:]
		link := target(next)
		if link == "" {
			at = next
			continue
		}
		links++
		if links > mostLinks {
			return "", fmt.Errorf("%s: too many levels of symbolic links", path)
		}
		top, more := split(link)
		names = append(more, names...)
		if filepath.IsAbs(link) {
			at = top
		}
	}
	return at, nil
}

// linkIn reads a symlink as commands would, or gives "".
func linkIn(areas []area, seen string) string {
	place, ok := areaOf(areas, seen)
	if !ok {
		return ""
	}
	target, _ := os.Readlink(filepath.Join(place.host, place.name(seen)))
	return target
}

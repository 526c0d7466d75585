package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// mountOptions are bubblewrap's options for the layout.
func (l *layout) mountOptions() ([]string, error) {
	options := []string{"--proc", "/proc", "--dev", "/dev"}
	areas := slices.Clone(l.areas)
	slices.SortStableFunc(areas, func(a, b area) int { return cmp.Compare(len(a.seen), len(b.seen)) })
	for i, place := range areas {
		if around, ok := areaOf(areas[:i], place.seen); ok && around.writable {
			if err := refuseLinks(around, place.seen); err != nil {
				return nil, err
			}
		}
		option := "--ro-bind"
		if place.writable && within(place.host, "/dev") && !within(place.host, "/dev/shm") {
			option = "--dev-bind"
		} else if place.writable {
			option = "--bind"
		}
		options = append(options, option, place.host, place.seen)
	}
	for path, target := range l.links {
		around, covered := areaOf(areas, path)
		switch {
		case within(path, "/proc") || within(path, "/dev"):
		case !covered:
			options = append(options, "--symlink", target, path)
		case around.seen == l.temp:
			// The private /tmp outlasts a command, and an older bubblewrap fails on a link that is there already.
			if err := ensureLink(around, path, target); err != nil {
				return nil, err
			}
		}
	}
	return append(options, "--remount-ro", "/"), nil
}

// refuseLinks keeps bubblewrap from making a mount point through a symlink that an earlier command left.
func refuseLinks(around area, mountPoint string) error {
	path := around.host
	for name := range strings.SplitSeq(around.name(mountPoint), separator) {
		path = filepath.Join(path, name)
		if _, err := os.Readlink(path); err == nil {
			return fmt.Errorf("a command has put a symbolic link in the way to %s", mountPoint)
		}
	}
	return nil
}

func ensureLink(place area, seen, target string) error {
	root, err := os.OpenRoot(place.host)
	if err != nil {
		return err
	}
	defer root.Close()
	name := place.name(seen)
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if err := root.Symlink(target, name); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

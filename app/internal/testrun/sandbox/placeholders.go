package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Gives reports whether commands with a view get a variable.
func (b *Box) Gives(view View, name string) bool {
	return variable(b.environment(view, nil, b.Root(), b.temp.seen), name) != ""
}

// Inherited gives the variables of commands with a view, but for those that name the box's own folders.
func (b *Box) Inherited(view View) []string {
	return slices.DeleteFunc(b.environment(view, nil, "", ""), func(pair string) bool {
		return strings.HasSuffix(pair, "="+b.home.seen)
	})
}

// WithPlaceholder gives a view that has an empty file or folder where the user has a hidden one, so that a test can be
// seen to look for it without getting its content. It reports false if the path is not hidden, or the sandbox has no
// file tree of its own.
func (b *Box) WithPlaceholder(view View, path string) (View, bool, error) {
	path = filepath.Clean(path)
	if slices.ContainsFunc(view.placeholders, func(place area) bool { return within(path, place.seen) }) {
		return view, true, nil
	}
	original, err := os.Stat(path)
	if err != nil || !b.canCover(view, path) {
		return view, false, nil //nolint:nilerr // a path that the user lacks too is not hidden
	}
	folder, err := os.MkdirTemp(b.store.folder, "placeholder")
	if err != nil {
		return view, false, fmt.Errorf("making a placeholder for %s: %w", path, err)
	}
	place := area{seen: path, host: folder, writable: true}
	if !original.IsDir() {
		place.host = filepath.Join(folder, "file")
		err = os.WriteFile(place.host, nil, 0o600)
	}
	view.placeholders = append(slices.Clone(view.placeholders), place)
	return view, true, err
}

// canCover reports whether a mount at a path would hide nothing that commands see now.
func (b *Box) canCover(view View, path string) bool {
	l := b.layout(view)
	if !l.mounted || within("/run/bugmap", path) || within(path, "/proc") || within(path, "/dev") {
		return false
	}
	for link := range l.links {
		if within(link, path) || within(path, link) {
			return false
		}
	}
	host, visible := l.host(path)
	if !visible {
		return true
	}
	_, err := os.Lstat(host)
	return err != nil && within(path, l.temp)
}

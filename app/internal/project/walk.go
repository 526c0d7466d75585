// Package project finds the files to scan in a project, which it does not trust: it follows no link
// out of it, and runs nothing in it. It also reads and keeps what people have decided about a project. It imports
// source, store and vcs.
package project

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// Listing is the files found, and what was skipped. A skipped folder stands for everything in it.
type Listing struct {
	Files   []source.Location
	Skipped []source.Skip
	// Folders are the real paths of those in which a change can alter the listing: those that were walked, and those
	// of the git indexes that were read.
	Folders []string
	// Notes tell the user what the listing may lack.
	Notes []string
	// Named are the real paths of what the user named.
	Named []string
}

// List walks files and folders. What the user names is taken even if a walk would have skipped it.
// Of the other files, it takes those whose name, in lower case, isSource claims.
func List(ctx context.Context, paths []string, isSource func(name string) bool) (Listing, error) {
	return newWalker(isSource, nil, "").list(ctx, paths)
}

func (w *walker) list(ctx context.Context, paths []string) (Listing, error) {
	for _, path := range paths {
		if err := w.add(ctx, path); err != nil {
			return Listing{}, err
		}
	}
	listing := Listing{
		Files:   w.files,
		Folders: append(w.folders, w.indexes.folders...),
		Notes:   w.indexes.notes,
		Named:   w.named,
	}
	for resolved, skip := range w.skips {
		if !w.seen[resolved] {
			listing.Skipped = append(listing.Skipped, skip)
		}
	}
	return listing, nil
}

// walker keys what it meets by real path, so that overlapping arguments list nothing twice.
type walker struct {
	isSource func(name string) bool
	// excluded are the rules of bugmap's own ignore files, which no rule of git's undoes.
	excluded ignoreRules
	files    []source.Location
	folders  []string
	named    []string
	seen     map[string]bool
	skips    map[string]source.Skip
	indexes  indexes
}

// newWalker takes the top of the project, if that is known.
func newWalker(isSource func(name string) bool, excluded ignoreRules, root string) *walker {
	return &walker{
		isSource: isSource,
		excluded: excluded,
		seen:     map[string]bool{},
		skips:    map[string]source.Skip{},
		indexes:  indexes{project: root},
	}
}

func (w *walker) add(ctx context.Context, path string) error {
	resolved, info, err := findNamed(path)
	if err != nil {
		return err
	}
	w.named = append(w.named, resolved)
	shown := filepath.Clean(path)
	if cleaned, err := os.Stat(shown); err != nil || !os.SameFile(info, cleaned) {
		shown = resolved
	}
	if !info.IsDir() {
		w.take(source.Location{Root: resolved, Path: filepath.ToSlash(shown)})
		return nil
	}
	return w.descend(
		ctx,
		source.Location{Root: resolved, Name: ".", Path: filepath.ToSlash(shown)},
		w.rulesAbove(resolved),
	)
}

// findNamed finds a path that the user gave.
func findNamed(path string) (resolved string, info fs.FileInfo, err error) {
	if info, err = os.Stat(path); err != nil {
		return "", nil, fmt.Errorf("cannot scan %s: %s", path, source.SkipFor(path, err).Detail)
	}
	if resolved, err = resolve(path); err != nil {
		return "", nil, fmt.Errorf("cannot scan %s: it is not a file or folder on a disk", path)
	}
	return resolved, info, nil
}

// resolve gives the absolute path with no links in it. Links go first, as ".." after one is not its own parent.
func resolve(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, path), err
}

func realPath(l source.Location) string { return filepath.Join(l.Root, l.Name) }

func child(folder source.Location, name string) source.Location {
	return source.Location{
		Root: folder.Root,
		Name: filepath.Join(folder.Name, name),
		Path: filepath.ToSlash(filepath.Join(folder.Path, name)),
	}
}

func (w *walker) take(file source.Location) {
	if !w.seen[realPath(file)] {
		w.seen[realPath(file)] = true
		w.files = append(w.files, file)
	}
}

func (w *walker) descend(ctx context.Context, folder source.Location, rules gitRules) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := readFolder(folder)
	if err != nil {
		w.skips[realPath(folder)] = source.SkipFor(folder.Path, err)
		return nil
	}
	w.folders = append(w.folders, realPath(folder))
	if len(entries) == 0 && w.indexes.isSubmodule(ctx, rules.top, folder) {
		w.skips[realPath(folder)] = source.Skip{
			Path:   folder.Path,
			Reason: source.Dependency,
			Detail: "a submodule that is not checked out; run `git submodule update --init`",
		}
		return nil
	}
	w.seen[realPath(folder)] = true
	rules = w.withRulesOf(folder, rules)
	for _, entry := range entries {
		location := child(folder, entry.Name())
		switch skip := w.skipOf(ctx, location, entry, rules); {
		case skip.Reason != "":
			w.skips[realPath(location)] = skip
		case entry.IsDir():
			if err := w.descend(ctx, location, rules.inside(realPath(location))); err != nil {
				return err
			}
		default:
			w.take(location)
		}
	}
	return nil
}

// skipOf says why an entry is skipped. The Reason is "" for one that is not.
func (w *walker) skipOf(ctx context.Context, at source.Location, entry fs.DirEntry, rules gitRules) source.Skip {
	switch reason := w.reasonToSkip(entry); {
	case rules.match(realPath(at), entry.IsDir()) && !w.indexes.tracks(ctx, rules.top, at):
		return source.Skip{Path: at.Path, Reason: source.Ignored}
	case reason != "":
		return source.Skip{Path: at.Path, Reason: reason}
	case w.excluded.ignore(realPath(at), entry.IsDir()):
		return source.Skip{Path: at.Path, Reason: source.Ignored, Detail: "by bugmap's ignore file"}
	}
	return source.Skip{}
}

func readFolder(folder source.Location) ([]fs.DirEntry, error) {
	opened, err := os.OpenInRoot(folder.Root, folder.Name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	entries, err := opened.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

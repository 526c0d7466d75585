package vcs

import (
	"context"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// indexPath honours the variable by which `git commit -a` and `git commit PATH` give their hooks an index of their own.
// That is one repository's, and a scan may meet several. A foreign repository is judged by its own index alone.
func (r *Repository) indexPath() string {
	usual := filepath.Join(r.folders.own, "index")
	named := os.Getenv("GIT_INDEX_FILE")
	if named == "" || r.folders.isForeign {
		return usual
	}
	current, _ := topOf(".") // outside a repository, only the path itself can say whose it is
	if !filepath.IsAbs(named) {
		named = filepath.Join(current, named)
	}
	folder := filepath.Dir(named)
	isInGitFolder := exists(filepath.Join(folder, "HEAD"))
	if isInGitFolder && leadsTo(".", folder, r.folders.own) || !isInGitFolder && leadsTo(".", current, r.folders.tree) {
		return named
	}
	return usual
}

// runOnIndex gives the output of a command that reads the index. Git gets a copy, as it touches a split index's shared
// file.
func (r *Repository) runOnIndex(ctx context.Context, arguments ...string) (string, error) {
	if err := r.prepare(); err != nil {
		return "", err
	}
	path := r.indexPath()
	copied := filepath.Join(r.private.root, "index")
	if exists(path) { // with none, nothing has been added yet
		index, err := readPlain(path, allocationLimit)
		if err != nil {
			return "", err
		}
		if err := writeFile(copied, index); err != nil {
			return "", err
		}
		if err := r.copySharedIndex(index); err != nil {
			return "", err
		}
	}
	return r.private.run(ctx, []string{"GIT_INDEX_FILE=" + copied}, "", arguments...)
}

// copySharedIndex copies the file that a split index needs. Git keeps old ones for weeks, and the index holds the id of
// its own.
func (r *Repository) copySharedIndex(index string) error {
	files, err := os.ReadDir(r.folders.own)
	if err != nil {
		return err
	}
	for _, file := range files {
		digits, isShared := strings.CutPrefix(file.Name(), "sharedindex.")
		id, err := hex.DecodeString(digits)
		if !isShared || err != nil || !strings.Contains(index, "link") || !strings.Contains(index, string(id)) {
			continue
		}
		shared, err := readPlain(filepath.Join(r.folders.own, file.Name()), allocationLimit)
		if err != nil {
			return err
		}
		return writeFile(filepath.Join(r.private.own, file.Name()), shared)
	}
	return nil
}

// Tracked is the paths in a repository's index.
type Tracked struct {
	// Folder holds the index, and changes when that does.
	Folder string
	sorted []string
}

// ReadTracked reads the index of the repository at top, which may lie deep in a project. Both are real paths, and no
// git is run from either.
func ReadTracked(ctx context.Context, top, project string) (Tracked, error) {
	r, err := openTop(top, project)
	if err != nil {
		return Tracked{}, err
	}
	defer r.Close()
	listing, err := r.runOnIndex(ctx, "ls-files", "-z")
	if err != nil {
		return Tracked{}, r.unreadable(err)
	}
	return Tracked{Folder: r.folders.own, sorted: slices.Sorted(strings.SplitSeq(listing, "\x00"))}, nil
}

// Has reports whether a path from the top, with slashes, is a tracked file or submodule, or a folder that holds one.
func (t Tracked) Has(name string) bool {
	next, _ := slices.BinarySearch(t.sorted, name+"/")
	return t.Lists(name) || next < len(t.sorted) && strings.HasPrefix(t.sorted[next], name+"/")
}

// Lists is Has for files and submodules alone.
func (t Tracked) Lists(name string) bool {
	_, isListed := slices.BinarySearch(t.sorted, name)
	return isListed
}

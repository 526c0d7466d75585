package vcs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// ErrNoRepository means that no folder above a path has a .git.
var ErrNoRepository = errors.New("not in a git repository")

// ErrNoCommits means that HEAD names nothing yet.
var ErrNoCommits = errors.New("no commits")

// objectCacheSize holds the bases that neighbouring commits' deltas share.
const objectCacheSize = 32 * cache.MiByte

// Repository is an open clone. It is for one goroutine at a time.
type Repository struct {
	// Top is the absolute path of the folder that holds .git.
	Top     string
	git     *git.Repository
	storage *filesystem.Storage
}

// TopOf finds the top of the repository that holds a file or folder.
func TopOf(path string) (string, error) {
	top, err := filepath.Abs(path)
	for ; err == nil; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, git.GitDirName)); err == nil {
			return top, nil
		}
		if top == filepath.Dir(top) {
			err = fmt.Errorf("%s is %w", path, ErrNoRepository)
		}
	}
	return "", err
}

// OpenRepository opens the repository that holds a file or folder. It opens only regular files, so a named
// pipe in .git cannot hold it up.
func OpenRepository(path string) (*Repository, error) {
	top, err := TopOf(path)
	if err != nil {
		return nil, err
	}
	own := filepath.Join(top, git.GitDirName)
	if info, _ := os.Stat(own); info == nil || !info.IsDir() { // a linked worktree, or a submodule
		if own, err = follow(top, git.GitDirName, "gitdir: "); err != nil {
			return nil, unreadable(path, err)
		}
	}
	common, err := follow(own, "commondir", "")
	if errors.Is(err, fs.ErrNotExist) {
		common = own
	} else if err != nil {
		return nil, unreadable(path, err)
	}
	files := dotgit.NewRepositoryFilesystem(regularFiles{osfs.New(own)}, regularFiles{osfs.New(common)})
	// By default a pack is opened again for every object, which is half the time of a walk.
	r := &Repository{Top: top, storage: filesystem.NewStorageWithOptions(files, cache.NewObjectLRU(objectCacheSize), filesystem.Options{KeepDescriptors: true})}
	if r.git, err = git.Open(r.storage, nil); errors.Is(err, git.ErrRepositoryNotExists) {
		return nil, fmt.Errorf("%s is %w", path, ErrNoRepository)
	} else if err != nil {
		return nil, unreadable(path, err)
	}
	return r, nil
}

// Close lets go of the packs. The repository can still be read, and opens them again.
func (r *Repository) Close() { _ = r.storage.Close() } // they were only read

// follow gives the folder that a small file of git's points to.
func follow(folder, name, prefix string) (string, error) {
	const longestPath = 4096
	file, err := regularFiles{osfs.New(folder)}.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, longestPath))
	target, isPointer := strings.CutPrefix(strings.TrimSpace(string(text)), prefix)
	switch {
	case err != nil || !isPointer:
		return "", errors.Join(err, fmt.Errorf("%s names no folder", name))
	case filepath.IsAbs(target):
		return target, nil
	}
	return filepath.Join(folder, target), nil
}

// regularFiles refuses to open pipes, devices and links, which a project may have put in its .git.
type regularFiles struct{ billy.Filesystem }

func (r regularFiles) Open(name string) (billy.File, error) { return r.OpenFile(name, os.O_RDONLY, 0) }

func (r regularFiles) OpenFile(name string, _ int, _ fs.FileMode) (billy.File, error) {
	info, err := r.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("git's %s is not a regular file", filepath.ToSlash(name))
	}
	return r.Filesystem.Open(name)
}

// Resolve gives the id of a revision, such as HEAD~2 or a branch.
func (r *Repository) Resolve(revision string) (string, error) {
	if revision == "HEAD" { // the general way lists every branch and tag
		head, err := r.git.Head()
		if errors.Is(err, plumbing.ErrReferenceNotFound) {
			return "", fmt.Errorf("%s has %w", r.Top, ErrNoCommits)
		} else if err != nil {
			return "", unreadable(r.Top, err)
		}
		return head.Hash().String(), nil
	}
	hash, err := r.git.ResolveRevision(plumbing.Revision(revision))
	switch {
	case err == nil:
		return hash.String(), nil
	case r.Edge() != "":
		return "", fmt.Errorf("there is no commit %q in this shallow clone: fetch more of its history", revision)
	}
	return "", fmt.Errorf("there is no commit %q in %s", revision, r.Top)
}

// Edge names the commits at which a shallow clone ends. It is empty for a whole one.
func (r *Repository) Edge() (ids string) {
	edge, _ := r.storage.Shallow() // a clone whose edge is unreadable fails when a walk gets there
	for _, hash := range edge {
		ids += hash.String()
	}
	return ids
}

// Blob reads one version of a file. It is empty if that has over limit bytes.
func (r *Repository) Blob(id string, limit int64) (string, error) {
	hash := plumbing.NewHash(id)
	size, err := r.storage.EncodedObjectSize(hash)
	if err != nil || size > limit {
		return "", err
	}
	blob, err := r.git.BlobObject(hash)
	if err != nil {
		return "", err
	}
	return (&object.File{Blob: *blob}).Contents()
}

// Blobs gives the id of every regular file of a commit, by its path.
func (r *Repository) Blobs(commitID string) (map[string]string, error) {
	tree, err := r.treeOf(commitID)
	if err != nil {
		return nil, err
	}
	walker, blobs := object.NewTreeWalker(tree, true, nil), map[string]string{}
	defer walker.Close()
	for {
		name, item, err := walker.Next()
		switch {
		case errors.Is(err, io.EOF):
			return blobs, nil
		case err != nil:
			return nil, unreadable(r.Top, err)
		}
		if id := (entry{TreeEntry: item}).blob(); id != "" {
			blobs[name] = id
		}
	}
}

func (r *Repository) treeOf(commitID string) (tree *object.Tree, err error) {
	commit, err := r.git.CommitObject(plumbing.NewHash(commitID))
	if err == nil {
		tree, err = commit.Tree()
	}
	if err != nil {
		return nil, unreadable(r.Top, err)
	}
	return tree, nil
}

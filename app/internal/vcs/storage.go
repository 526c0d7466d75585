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
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// streamedObjectSize is in bytes. go-git would otherwise inflate any object whole, just to open it.
const streamedObjectSize = 8 << 20

// openStorage opens the repository of a folder that has .git in it, and trusts nothing that is there.
func openStorage(top string) (*filesystem.Storage, error) {
	own, common, err := gitFolders(top)
	if err != nil {
		return nil, err
	}
	files := dotgit.NewRepositoryFilesystem(plainFilesIn(own), plainFilesIn(common))
	// By default a pack is opened again for every object.
	options := filesystem.Options{KeepDescriptors: true, LargeObjectThreshold: streamedObjectSize}
	return filesystem.NewStorageWithOptions(files, cache.NewObjectLRU(16*cache.MiByte), options), nil
}

// gitFolders gives the folder that has HEAD and the index, and the one that has the objects. A .git file could point
// at any repository of the user's, so it is followed only to one that knows this working tree: as a linked worktree,
// or as a submodule.
func gitFolders(top string) (own, common string, err error) {
	if top, err = filepath.EvalSymlinks(top); err != nil {
		return "", "", err
	}
	pointer := filepath.Join(top, ".git")
	if info, err := os.Lstat(pointer); err == nil && info.IsDir() {
		return pointer, pointer, nil
	}
	own = pointedAt(top, ".git", "gitdir:")
	switch {
	case own == "":
		return "", "", fmt.Errorf("%s is not a git repository's folder", pointer)
	case isWithin(top, own) || isSubmodule(top, own):
		return own, own, nil
	case filepath.Base(filepath.Dir(own)) == "worktrees" && pointedAt(own, "gitdir", "") == pointer:
		return own, filepath.Dir(filepath.Dir(own)), nil
	}
	return "", "", fmt.Errorf("%s points out of the project, to a repository that has it as neither a worktree nor a submodule", pointer)
}

func isSubmodule(top, folder string) bool {
	for above := top; above != filepath.Dir(above); {
		above = filepath.Dir(above)
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			own, _, err := gitFolders(above)
			return err == nil && isWithin(filepath.Join(own, "modules"), folder)
		}
	}
	return false
}

func isWithin(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// pointedAt gives the real path that a small file of git's names, or "".
func pointedAt(folder, name, prefix string) string {
	const longestPath = 4096
	file, err := plainFilesIn(folder).Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, longestPath)) // what is cut names nothing
	path, isPointer := strings.CutPrefix(string(content), prefix)
	if path = strings.TrimSpace(path); !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	if path, err = filepath.EvalSymlinks(path); err != nil || !isPointer {
		return ""
	}
	return path
}

// plainFilesOnly keeps go-git from following a link out of a folder, or waiting on a pipe.
type plainFilesOnly struct {
	billy.Filesystem
	folder string
}

func plainFilesIn(folder string) plainFilesOnly { return plainFilesOnly{osfs.New(folder), folder} }

// check takes the type that a name must have: 0 for a plain file.
func (p plainFilesOnly) check(name string, want fs.FileMode) error {
	root, err := os.OpenRoot(p.folder)
	if err != nil {
		return err
	}
	defer root.Close()
	info, err := root.Lstat(name)
	if err == nil && info.Mode().Type() != want {
		return fmt.Errorf("%s is not a plain file or folder", filepath.Join(p.folder, name))
	}
	return err
}

func (p plainFilesOnly) Open(name string) (billy.File, error) { return p.OpenFile(name, 0, 0) }

// OpenFile only reads, whatever is asked.
func (p plainFilesOnly) OpenFile(name string, _ int, _ fs.FileMode) (billy.File, error) {
	if err := p.check(name, 0); err != nil {
		return nil, err
	}
	return p.Filesystem.Open(name)
}

func (p plainFilesOnly) ReadDir(name string) ([]fs.FileInfo, error) {
	if err := p.check(name, fs.ModeDir); err != nil {
		return nil, err
	}
	return p.Filesystem.ReadDir(name)
}

// Chroot is how go-git would open the folders that objects/info/alternates names, with none of these checks.
func (plainFilesOnly) Chroot(string) (billy.Filesystem, error) { return nil, errors.ErrUnsupported }

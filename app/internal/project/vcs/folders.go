package vcs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const dotGit = ".git"

// ErrNoRepository means that no folder above a path has a .git.
var ErrNoRepository = errors.New("not in a git repository")

// folders are the real paths of a repository's parts.
type folders struct {
	// tree is the top of the working tree.
	tree string
	// own has HEAD and the index, and common the objects and the shared refs. They differ for a linked worktree.
	own, common string
	// isForeign means that own lies outside the working tree, and has yet to show that it belongs to it.
	isForeign bool
}

// topOf finds the top of the repository that holds a file or folder.
func topOf(path string) (string, error) {
	top, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	for !exists(filepath.Join(top, dotGit)) {
		if top == filepath.Dir(top) {
			return "", fmt.Errorf("%s is %w", path, ErrNoRepository)
		}
		top = filepath.Dir(top)
	}
	return top, nil
}

// findFolders follows the .git of a working tree. It follows no commondir file: a linked worktree's folder is in the
// common one.
func findFolders(top string) (folders, error) {
	tree, err := filepath.EvalSymlinks(top)
	if err != nil {
		return folders{}, err
	}
	pointer := filepath.Join(tree, dotGit)
	own, err := gitFolderAt(pointer)
	if err != nil {
		return folders{}, err
	}
	found := folders{tree: tree, own: own, common: own, isForeign: !isWithin(tree, own)}
	if exists(filepath.Join(own, "commondir")) {
		if filepath.Base(filepath.Dir(own)) != "worktrees" {
			return folders{}, fmt.Errorf(
				"%s names another repository, but does not belong to a linked worktree: use a fresh clone",
				filepath.Join(own, "commondir"),
			)
		}
		found.common = filepath.Dir(filepath.Dir(own))
		// A gitdir file inside the working tree comes from the project, and proves nothing.
		isLinked := !isWithin(tree, own) && namesPath(filepath.Join(own, "gitdir"), pointer)
		found.isForeign = !isLinked && !isWithin(tree, found.common)
	}
	for _, needed := range []string{
		filepath.Join(own, "HEAD"), filepath.Join(found.common, "objects"), filepath.Join(found.common, "refs"),
	} {
		if !exists(needed) {
			return folders{}, fmt.Errorf("%s is %w, as %s is missing", tree, ErrNoRepository, needed)
		}
	}
	return found, nil
}

// gitFolderAt gives the folder that a .git is, or names.
func gitFolderAt(pointer string) (string, error) {
	info, err := os.Lstat(pointer)
	if err != nil || info.IsDir() {
		return pointer, err
	}
	content, err := readPlain(pointer, smallFileLimit)
	if err != nil {
		return "", err
	}
	path, isPointer := strings.CutPrefix(content, "gitdir:")
	if !isPointer {
		return "", fmt.Errorf("%s is neither a git repository nor a file that names one", pointer)
	}
	folder, err := realPathFrom(filepath.Dir(pointer), strings.TrimSpace(path))
	if err != nil {
		return "", fmt.Errorf("%s names a repository that cannot be found (%w): if that has moved, "+
			"`git worktree repair` fixes a worktree", pointer, err)
	}
	return folder, nil
}

// namesPath reports whether a small file holds a path that leads to a real one.
func namesPath(file, want string) bool {
	content, err := readPlain(file, smallFileLimit)
	return err == nil && leadsTo(filepath.Dir(file), strings.TrimSpace(content), want)
}

func leadsTo(folder, path, want string) bool {
	resolved, err := realPathFrom(folder, path)
	return err == nil && path != "" && resolved == want
}

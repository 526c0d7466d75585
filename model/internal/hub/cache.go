package hub

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Cache is the folder that holds models:
//
//	models--OWNER--NAME/blobs/HASH             contents, never rewritten once in place
//	models--OWNER--NAME/snapshots/COMMIT/FILE  a link to a blob, or without links the file itself
//	models--OWNER--NAME/refs/BRANCH            the commit that a branch was last seen at
//	.locks/models--OWNER--NAME/HASH.lock       held while a blob is written
type Cache string

// File names one version of one file of a repository.
type File struct {
	Repo, Commit string `json:"-"`
	Name         string `json:"name"`
	// Hash is the SHA-256 of a large file, and git's SHA-1 of a small one.
	Hash string `json:"hash"`
	Size int64  `json:"size"`
}

var (
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
	hashPattern   = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

func folderName(repo string) string { return "models--" + strings.ReplaceAll(repo, "/", "--") }

func (c Cache) path(repo string, parts ...string) string {
	return filepath.Join(string(c), folderName(repo), filepath.Join(parts...))
}

// Snapshot is the folder of one commit's files.
func (c Cache) Snapshot(repo, commit string) string { return c.path(repo, "snapshots", commit) }

func (c Cache) pathOf(file File) string {
	return c.path(file.Repo, "snapshots", file.Commit, file.Name)
}

func (c Cache) blobOf(file File) string { return c.path(file.Repo, "blobs", file.Hash) }

// Commit gives the commit that a revision stands for, as far as the cache knows, or "".
func (c Cache) Commit(repo, revision string) string {
	if commitPattern.MatchString(revision) {
		return revision
	}
	saved, _ := os.ReadFile(c.path(repo, "refs", revision))
	return commitPattern.FindString(strings.TrimSpace(string(saved)))
}

// Remember records the commit of a branch or tag.
func (c Cache) Remember(repo, revision, commit string) error {
	if revision == commit {
		return nil
	}
	path := c.path(repo, "refs", revision)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(commit), 0o644)
}

// Snapshots lists the repository and commit of every snapshot in the cache.
func (c Cache) Snapshots() (found [][2]string, err error) {
	folders, err := os.ReadDir(string(c))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, folder := range folders {
		name, isModel := strings.CutPrefix(folder.Name(), "models--")
		if !isModel {
			continue
		}
		repo := strings.Replace(name, "--", "/", 1)
		commits, _ := os.ReadDir(c.path(repo, "snapshots"))
		for _, commit := range commits {
			found = append(found, [2]string{repo, commit.Name()})
		}
	}
	return found, err
}

// HashOf gives the hash that a snapshot's file should have, from the blob that it links to, or "".
func HashOf(path string) string {
	target, _ := os.Readlink(path)
	return hashPattern.FindString(filepath.Base(target))
}

// Verify reads a file, and reports whether it has the given hash.
func Verify(path, want string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err = copyChecked(io.Discard, file, File{Hash: want, Size: info.Size()}); errors.Is(err, errWrongHash) {
		return damaged(path)
	}
	return err
}

var errWrongHash = errors.New("its hash is wrong")

// copyChecked copies a file's content, and then says whether it was the right one.
func copyChecked(to io.Writer, from io.Reader, file File) error {
	hasher := newHasher(file.Hash, file.Size)
	if _, err := io.Copy(io.MultiWriter(to, hasher), from); err != nil {
		return err
	}
	if hex.EncodeToString(hasher.Sum(nil)) != file.Hash {
		return errWrongHash
	}
	return nil
}

func damaged(path string) error {
	if blob, err := filepath.EvalSymlinks(path); err == nil {
		path = blob
	}
	return fmt.Errorf("%s is damaged: delete it, and download it again", path)
}

func newHasher(want string, size int64) hash.Hash {
	if len(want) == 2*sha256.Size {
		return sha256.New()
	}
	hasher := sha1.New()
	fmt.Fprintf(hasher, "blob %d\x00", size)
	return hasher
}

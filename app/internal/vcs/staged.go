package vcs

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// Staged gives what the next commit would hold, for each file that it would add to a snapshot or change. It reads
// one byte more than limit at most.
func (r *Repository) Staged(head *Snapshot, limit int64) (map[string]string, error) {
	staging, err := r.index()
	if err != nil {
		return nil, fmt.Errorf("cannot read what is staged in %s (%w): a split or sparse index is not supported", r.Top, err)
	}
	texts := map[string]string{}
	for _, entry := range staging.Entries {
		if entry.Stage != 0 {
			return nil, fmt.Errorf("%s has a conflict: resolve it first", entry.Name)
		}
		if former, err := head.tree.FindEntry(entry.Name); err == nil && former.Hash == entry.Hash ||
			entry.IntentToAdd || entry.Mode == filemode.Submodule || entry.Mode == filemode.Symlink || !filepath.IsLocal(entry.Name) {
			continue
		}
		content, err := r.blobUpTo(entry.Hash, limit+1)
		if err != nil {
			return nil, unreadable(r.Top, err)
		}
		texts[entry.Name] = string(content)
	}
	return texts, nil
}

// index honours the variable by which `git commit -a` and `git commit PATH` give their hooks an index of their own.
func (r *Repository) index() (*index.Index, error) {
	path := os.Getenv("GIT_INDEX_FILE")
	if path == "" {
		return r.storage.Index()
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Top, path)
	}
	file, err := plainFilesIn(filepath.Dir(path)).Open(filepath.Base(path))
	if err != nil {
		return nil, err
	}
	var staging index.Index
	return &staging, cmp.Or(index.NewDecoder(file).Decode(&staging), file.Close())
}

package vcs

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"bugmap/app/internal/source"
)

// StagedFile is a regular file as the next commit would hold it.
type StagedFile struct {
	repository *Repository
	id         string
	isBorrowed bool
}

// Staged gives the files that the next commit would add to a commit or change, by their paths. The commit is "" before
// the first.
func (r *Repository) Staged(ctx context.Context, head string) (map[string]StagedFile, error) {
	base := cmp.Or(head, r.settings.idOf("tree", nil))
	listing, err := r.runOnIndex(
		ctx,
		"diff-index",
		"--cached",
		"--raw",
		"-z",
		"--no-abbrev",
		"--no-renames",
		"--ita-invisible-in-index",
		"--ignore-submodules=all",
		base,
		"--",
	)
	if err != nil {
		return nil, r.unreadable(err)
	}
	var changes []Change
	var conflict string
	err = readChanges(bufio.NewReader(strings.NewReader(listing+endOfChanges+"\n")), func(change Change) {
		if change.isUnmerged {
			conflict = cmp.Or(conflict, change.Path)
		} else if change.after.isRegular() && change.after.id != change.before.id && filepath.IsLocal(change.Path) {
			changes = append(changes, change)
		}
	})
	if err != nil {
		return nil, r.unreadable(err)
	}
	if conflict != "" {
		return nil, fmt.Errorf("%s has a conflict: resolve it first", conflict)
	}
	var ids []string
	for _, change := range changes {
		ids = append(ids, change.after.id)
	}
	borrowed, err := r.borrowedAmong(ctx, ids)
	if err != nil {
		return nil, r.unreadable(err)
	}
	files := map[string]StagedFile{}
	for _, change := range changes {
		files[change.Path] = StagedFile{repository: r, id: change.after.id, isBorrowed: borrowed[change.after.id]}
	}
	return files, nil
}

// Text reads the staged text of a file of the working tree. The error is a source.Skip if only this file cannot be
// read.
// A crafted index could name any blob of an alternate, so such a text is given only if the working tree has it too.
func (f StagedFile) Text(file source.Location) (string, error) {
	content, fits, err := f.repository.blob(f.id, source.SizeLimitOf(file.Path))
	if err != nil {
		return "", err
	}
	if !fits {
		return "", source.Skip{Path: file.Path, Reason: source.Oversized}
	}
	if !f.isBorrowed {
		return string(content), nil
	}
	now, err := file.Bytes()
	if err != nil || source.Decode(now) != source.Decode(content) {
		detail := "its staged text is another repository's, and differs from the working tree's: `git add` " +
			"it again, or " + adviceOnAlternates
		return "", source.Skip{Path: file.Path, Reason: source.Unreadable, Detail: detail}
	}
	return string(content), nil
}

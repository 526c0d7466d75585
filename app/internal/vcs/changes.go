package vcs

import (
	"context"
	"errors"
	"maps"
	"math"
	"path"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Change is one file that a commit adds, deletes or modifies.
type Change struct {
	Path          string
	before, after entry
}

// entry is an item of a folder, or the zero value where there is none.
type entry struct {
	object.TreeEntry
	folder *object.Tree
}

// blob is the id of a regular file, and empty for anything else.
func (e entry) blob() string {
	if !e.Mode.IsFile() || e.Mode == filemode.Symlink {
		return ""
	}
	return e.Hash.String()
}

// Blobs gives the ids of the file before and after. One is empty where there was no regular file.
func (c Change) Blobs() (before, after string) { return c.before.blob(), c.after.blob() }

// ErrSweeping means that a commit changes more than was asked for.
var ErrSweeping = errors.New("the commit changes too many files")

// Changes lists what differs from the commit's parent.
func (c Commit) Changes(ctx context.Context) ([]Change, error) {
	return c.ChangesUpTo(ctx, math.MaxInt)
}

// ChangesUpTo is Changes, but gives up with ErrSweeping once more than most files and folders differ.
func (c Commit) ChangesUpTo(ctx context.Context, most int) ([]Change, error) {
	parent, err := c.commit.Parent(0)
	if err != nil {
		return nil, err
	}
	before, beforeErr := parent.Tree()
	after, afterErr := c.commit.Tree()
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}
	return compare(ctx, "", before, after, &most)
}

// compare opens only the folders that differ. go-git's own diff opens their siblings too.
func compare(ctx context.Context, prefix string, before, after *object.Tree, allowed *int) (changes []Change, err error) {
	byName := map[string]Change{}
	for _, item := range before.Entries {
		byName[item.Name] = Change{before: entry{item, before}}
	}
	for _, item := range after.Entries {
		if old := byName[item.Name].before; old.Hash == item.Hash {
			delete(byName, item.Name)
		} else {
			byName[item.Name] = Change{before: old, after: entry{item, after}}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if *allowed--; *allowed < 0 {
			return nil, ErrSweeping
		}
		change := byName[name]
		change.Path = path.Join(prefix, name)
		if change.before.Mode.IsFile() || change.after.Mode.IsFile() {
			changes = append(changes, change)
		}
		from, fromErr := change.before.asFolder()
		to, toErr := change.after.asFolder()
		if err := errors.Join(fromErr, toErr, ctx.Err()); err != nil {
			return nil, err
		}
		inside, err := compare(ctx, change.Path, from, to, allowed)
		if err != nil {
			return nil, err
		}
		changes = append(changes, inside...)
	}
	return changes, nil
}

// asFolder is empty for anything but a folder.
func (e entry) asFolder() (*object.Tree, error) {
	if e.Mode != filemode.Dir {
		return &object.Tree{}, nil
	}
	return e.folder.Tree(e.Name)
}

// Contents gives the file before and after. Both are empty unless it was modified, and is at most limit bytes.
func (c Change) Contents(limit int64) (before, after string, err error) {
	if !c.before.Mode.IsFile() || !c.after.Mode.IsFile() {
		return "", "", nil
	}
	from, fromErr := c.before.folder.TreeEntryFile(&c.before.TreeEntry)
	to, toErr := c.after.folder.TreeEntryFile(&c.after.TreeEntry)
	if err := errors.Join(fromErr, toErr); err != nil || max(from.Size, to.Size) > limit {
		return "", "", err
	}
	before, beforeErr := from.Contents()
	after, afterErr := to.Contents()
	return before, after, errors.Join(beforeErr, afterErr)
}

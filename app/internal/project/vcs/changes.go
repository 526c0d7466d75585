package vcs

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
)

// entry is an item of a tree or of the index, with its mode in octal.
type entry struct{ mode, id string }

func (e entry) isRegular() bool   { return strings.HasPrefix(e.mode, "100") }
func (e entry) isFile() bool      { return e.isRegular() || e.mode == "120000" }
func (e entry) isSubmodule() bool { return e.mode == "160000" }

// blob is the id of a regular file, and empty for anything else.
func (e entry) blob() string {
	if !e.isRegular() {
		return ""
	}
	return e.id
}

// Change is one file that a commit adds, deletes or modifies.
type Change struct {
	Path          string
	before, after entry
	isUnmerged    bool
	repository    *Repository
}

// Blobs gives the ids of the file before and after. One is empty where there was no regular file.
func (c Change) Blobs() (before, after string) { return c.before.blob(), c.after.blob() }

// ErrTooManyChanges means that a commit changes more than was asked for.
var ErrTooManyChanges = errors.New("the commit changes too many files")

// Changes lists what differs from the commit's parent.
func (c Commit) Changes(ctx context.Context) ([]Change, error) {
	return c.ChangesUpTo(ctx, math.MaxInt)
}

// endOfChanges ends a list of changes. `git diff-tree --stdin` repeats any line that is not an id.
const endOfChanges = "."

// ChangesUpTo is Changes, but gives up with ErrTooManyChanges once more than most files and folders differ.
func (c Commit) ChangesUpTo(ctx context.Context, most int) ([]Change, error) {
	return c.changes(ctx, "--no-renames", most)
}

// ChangesWithRenames is Changes, but takes a file that was moved and changed for a modified one at its new path.
func (c Commit) ChangesWithRenames(ctx context.Context) ([]Change, error) {
	return c.changes(ctx, "--find-renames", math.MaxInt)
}

func (c Commit) changes(ctx context.Context, renameFlag string, most int) ([]Change, error) {
	command := "diff-tree --stdin --no-commit-id --raw -r -t -z --no-abbrev --ignore-submodules=none " + renameFlag
	var changes []Change
	count := 0
	err := c.repository.ask(ctx, command, c.ID+"\n"+endOfChanges, func(answers *bufio.Reader) error {
		return readChanges(answers, func(change Change) {
			if change.before.id == change.after.id { // only its mode differs
				return
			}
			count++
			if count <= most && (change.before.isFile() || change.after.isFile()) {
				change.repository = c.repository
				changes = append(changes, change)
			}
		})
	})
	if err != nil {
		return nil, c.repository.unreadable(err)
	}
	if count > most {
		return nil, ErrTooManyChanges
	}
	return changes, nil
}

// readChanges reads git's raw format, ":MODE MODE ID ID STATUS", NUL, the path and NUL, up to a line of endOfChanges.
func readChanges(answers *bufio.Reader, visit func(Change)) error {
	for {
		first, err := answers.ReadByte()
		if err != nil {
			return err
		}
		if first == endOfChanges[0] {
			_, err := answers.ReadString('\n')
			return err
		}
		summary, err := answers.ReadString(0)
		if err != nil {
			return err
		}
		path, err := answers.ReadString(0)
		if err != nil {
			return err
		}
		words := strings.Fields(summary)
		if first != ':' || len(words) != 5 {
			return fmt.Errorf("git gave the unexpected answer %.80q", summary)
		}
		if words[4][0] == 'R' { // the new path follows the old one
			path, err = answers.ReadString(0)
			if err != nil {
				return err
			}
		}
		visit(Change{
			Path:       strings.TrimSuffix(path, "\x00"),
			before:     entry{mode: words[0], id: words[2]},
			after:      entry{mode: words[1], id: words[3]},
			isUnmerged: words[4][0] == 'U',
		})
	}
}

// Contents gives the file before and after. Both are empty unless it was modified, and is at most limit bytes.
func (c Change) Contents(limit int64) (before, after string, err error) {
	if !c.before.isRegular() || !c.after.isRegular() {
		return "", "", nil
	}
	from, fits, err := c.repository.blob(c.before.id, limit)
	if !fits {
		return "", "", err
	}
	to, fits, err := c.repository.blob(c.after.id, limit)
	if !fits {
		return "", "", err
	}
	return string(from), string(to), nil
}

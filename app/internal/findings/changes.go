package findings

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// changes are what differs from a commit.
type changes struct {
	base   string
	staged bool
	// before has the former text of each changed file, by the path that is shown.
	before map[string]*source.File
}

// linesOf gives the lines that were added or changed, and for each function or run of other code that lost a line, one
// that it still has. Blank lines do not count. regionsIn gives what regionsOf does, for the former text.
func (c *changes) linesOf(file *source.File, regionsIn func(*source.File) []int) (lines []int) {
	before := c.before[file.Path]
	hunks, _ := patch.Hunks(before, file)
	var deleted []int
	for _, h := range hunks {
		lines = append(lines, nonBlank(file, h.NewLine, h.Inserted)...)
		deleted = append(deleted, nonBlank(before, h.Line, h.Deleted)...)
	}
	if len(deleted) == 0 {
		return lines
	}
	regions := regionsIn(before)
	hasLostLine := map[int]bool{}
	for _, line := range deleted {
		hasLostLine[regions[line]] = true
	}
	for old, now := range keptLines(hunks, before.LineCount()) {
		if now > 0 && hasLostLine[regions[old]] && !source.IsBlank(before.Line(old)) {
			lines = append(lines, now)
			delete(hasLostLine, regions[old])
		}
	}
	return lines
}

func nonBlank(file *source.File, first, count int) (lines []int) {
	for line := first; line < first+count; line++ {
		if !source.IsBlank(file.Line(line)) {
			lines = append(lines, line)
		}
	}
	return lines
}

// keptLines gives the present number of each former line, or 0 if it was deleted or changed.
func keptLines(hunks []patch.Hunk, count int) []int {
	kept := make([]int, count+1)
	line, shift := 1, 0
	for _, h := range hunks {
		for ; line < h.Line; line++ {
			kept[line] = line + shift
		}
		line += h.Deleted
		shift += h.Inserted - h.Deleted
	}
	for ; line <= count; line++ {
		kept[line] = line + shift
	}
	return kept
}

// Wants reports whether a listed file is to be scanned.
func (a *Audit) Wants(path string) bool { return a.changes == nil || a.changes.before[path] != nil }

// Base is the commit that changes are counted from, or "".
func (a *Audit) Base() string {
	if a.changes == nil {
		return ""
	}
	return a.changes.base
}

// inRepository runs work on the project's repository.
func (a *Audit) inRepository(work func(*vcs.Repository) error) error {
	top := a.Workspace.Repository()
	if top == "" {
		return fmt.Errorf("%s is not in a git repository", a.Workspace.Root)
	}
	repository, err := vcs.OpenRepository(top)
	if err != nil {
		return err
	}
	defer repository.Close()
	return work(repository)
}

// LimitToChanges limits the audit to the functions that differ, committed or not, from the merge base of HEAD and a
// revision.
func (a *Audit) LimitToChanges(ctx context.Context, listing project.Listing, revision string) error {
	return a.inRepository(func(repository *vcs.Repository) error {
		base, err := repository.Fork(revision)
		if err != nil {
			return err
		}
		a.changes = &changes{base: base}
		return a.compareWithBase(ctx, repository, listing.Files)
	})
}

// LimitToStaged limits the audit to the functions that the next commit would change, and gives the listing the index's
// texts.
func (a *Audit) LimitToStaged(ctx context.Context, listing *project.Listing) error {
	return a.inRepository(func(repository *vcs.Repository) error {
		base, err := repository.Head()
		if err != nil {
			return err
		}
		files, err := repository.Staged(ctx, base)
		if err != nil {
			return err
		}
		staged, err := a.takeStaged(repository.Top, listing, files)
		if err != nil {
			return err
		}
		a.changes = &changes{base: base, staged: true}
		return a.compareWithBase(ctx, repository, staged)
	})
}

// takeStaged gives the staged files. Of what was skipped, it keeps only what is staged.
func (a *Audit) takeStaged(
	top string,
	listing *project.Listing,
	files map[string]vcs.StagedFile,
) ([]source.Location, error) {
	var staged []source.Location
	var skipped []source.Skip
	for i, location := range listing.Files {
		name := project.NameIn(top, a.realPaths[location.Path])
		file, isStaged := files[name]
		if !isStaged {
			continue
		}
		delete(files, name)
		text, err := file.Text(location)
		if skip, isSkip := errors.AsType[source.Skip](err); isSkip {
			skipped = append(skipped, skip)
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s as it is staged: %w", location.Path, err)
		}
		listing.Files[i] = source.Location{Path: location.Path, Text: text, Unnamed: location.Unnamed}
		staged = append(staged, listing.Files[i])
	}
	reasons := map[string]source.Skip{}
	for _, skip := range listing.Skipped {
		reasons[a.realPathOf(skip.Path)] = skip
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		place := filepath.Join(top, name)
		if !a.covers(place) {
			continue
		}
		skip := source.Skip{
			Path:   filepath.ToSlash(place),
			Reason: source.Unreadable,
			Detail: "it is staged, but gone from the working tree",
		}
		for at := place; at != top; at = filepath.Dir(at) {
			if passedOver, found := reasons[at]; found {
				skip = passedOver
			}
		}
		if !slices.Contains(skipped, skip) {
			skipped = append(skipped, skip)
		}
	}
	listing.Skipped = skipped
	return staged, nil
}

func (a *Audit) compareWithBase(ctx context.Context, repository *vcs.Repository, files []source.Location) error {
	base, err := repository.Snapshot(a.changes.base)
	if err != nil {
		return err
	}
	a.changes.before = map[string]*source.File{}
	var inSubmodules []string
	for _, location := range files {
		now, err := location.Bytes()
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil { // it may have changed, and the scan will say why it cannot tell
			a.changes.before[location.Path] = source.New(location.Path, nil)
			continue
		}
		switch before, err := previousText(base, project.NameIn(repository.Top, a.realPaths[location.Path]), now); {
		case errors.Is(err, vcs.ErrSubmodule):
			inSubmodules = append(inSubmodules, location.Path)
		case err != nil:
			return fmt.Errorf("cannot read %s as it was at %.12s: %w", location.Path, a.changes.base, err)
		case before != nil:
			a.changes.before[location.Path] = before
		}
	}
	if len(inSubmodules) > 0 {
		a.Notice(
			fmt.Sprintf(
				"submodules were not checked for changes: %s, %d files in all; scan each by itself",
				strings.Join(inSubmodules[:min(len(inSubmodules), 3)], ", "),
				len(inSubmodules),
			),
		)
	}
	return nil
}

// previousText is nil if the text is as it was, line ends aside, and empty if the file is new.
func previousText(snapshot *vcs.Snapshot, name string, now []byte) (*source.File, error) {
	content, same, err := snapshot.Before(name, now)
	if err != nil || same || source.Decode(content) == source.Decode(now) {
		return nil, err
	}
	return source.New(name, content), nil
}

// RecordCommit gives a concluded report its commit, and counts the files that differ from that.
func (a *Audit) RecordCommit(about *report.Audit) {
	if a.Workspace.Repository() == "" {
		return
	}
	err := a.inRepository(func(repository *vcs.Repository) (err error) {
		about.Commit, err = repository.Head()
		if err != nil || about.Commit == "" {
			return err
		}
		head, err := repository.Snapshot(about.Commit)
		if err != nil {
			return err
		}
		for _, path := range slices.Sorted(maps.Keys(about.Sources)) {
			before, err := previousText(head, about.NameOf(path), []byte(about.Sources[path].Text))
			if err != nil && !errors.Is(err, vcs.ErrSubmodule) {
				return err
			} else if before != nil {
				about.Uncommitted++
			}
		}
		return nil
	})
	if err != nil {
		a.Notice(fmt.Sprintf("the report may lack the commit, or what differs from it: %v", err))
	}
}

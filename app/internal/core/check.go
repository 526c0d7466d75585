package core

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"bugmap/app/internal/project"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
)

// PatchLimit is the most bytes of a patch that is to be checked.
const PatchLimit = 4 << 20

type (
	// FileChange is one file of a patch that the user brought.
	FileChange = repair.Change
	// Checked is what the tests make of such a patch.
	Checked = repair.Checked
)

// ReadPatch reads a unified diff of the project's source, and runs nothing.
func (p *Plan) ReadPatch(text string) (changes []FileChange, err error) {
	if len(text) > PatchLimit {
		return nil, fmt.Errorf("the patch is over %d MiB", PatchLimit>>20)
	}
	diffs, err := patch.ReadDiff(text, func(path string) bool {
		name, err := p.NameOf(path)
		return err == nil && slices.Contains(p.Files, name)
	})
	if err != nil {
		return nil, err
	}
	for _, diff := range diffs {
		before, err := p.fileToPatch(diff)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(changes, func(c FileChange) bool { return c.Before.Path == before.Path }) {
			return nil, fmt.Errorf("the patch has %s twice: give all its hunks under one heading", diff.Path)
		}
		edits, err := diff.Edits(before)
		if err != nil {
			return nil, err
		}
		changes = append(changes, FileChange{Before: before, After: source.New(before.Path, before.Splice(edits...))})
	}
	return changes, nil
}

func (p *Plan) fileToPatch(diff patch.Diff) (*source.File, error) {
	name, err := p.NameOf(diff.Path)
	switch {
	case err != nil:
		return nil, err
	case diff.IsMoved:
		return nil, fmt.Errorf(
			"the patch deletes or renames %s, which cannot be checked: change files in place",
			diff.Path,
		)
	case p.isTestFile(name):
		return nil, fmt.Errorf(
			"the patch changes the test file %s, so passing would prove nothing: leave that part out",
			diff.Path,
		)
	case p.core.plugins.ForFile(name) == nil || source.IsNotebook(name):
		return nil, fmt.Errorf("%s is not a plain source file, and only changes of those are checked", diff.Path)
	}
	_, err = os.Lstat(filepath.Join(p.Root, name))
	switch isMissing := errors.Is(err, fs.ErrNotExist); {
	case diff.IsNew && isMissing:
		return source.New(name, nil), nil
	case diff.IsNew:
		return nil, fmt.Errorf("the patch makes %s, which is there already", diff.Path)
	case !slices.Contains(p.Files, name):
		return nil, fmt.Errorf("%s is not a file of the project", diff.Path)
	}
	file, skip := source.Location{Root: p.Root, Name: name, Path: name, Unnamed: true}.Read()
	if file == nil && skip.Reason == source.Empty {
		return source.New(name, nil), nil
	}
	if file == nil || project.HasSettingsName(name) {
		return nil, fmt.Errorf("%s is not read, as it may hold keys or is no source: %s", diff.Path, skip.Note())
	}
	return file, nil
}

// NameOf gives the project's name for a path, which need not exist. It starts where the user is or else, as in git's
// diffs, at the project's root. It must lie among the paths that the user named.
func (p *Plan) NameOf(shown string) (string, error) {
	path := filepath.FromSlash(shown)
	if !filepath.IsAbs(path) {
		here, err := filepath.Abs(filepath.Join(p.request.Here, path))
		if err != nil {
			return "", err
		}
		fromRoot := filepath.Join(p.Root, path)
		path = here
		if !exists(here) && exists(filepath.Dir(fromRoot)) && (exists(fromRoot) || !exists(filepath.Dir(here))) {
			path = fromRoot
		}
	}
	name := project.NameIn(p.Root, project.RealPathOf(path))
	if !p.Holds(path) || !filepath.IsLocal(name) || !p.InScope(name) {
		return "", fmt.Errorf("%s is outside the folder that bugmap works in", shown)
	}
	return name, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Check runs the tests on a copy that has the changes of [Plan.ReadPatch].
func (d *Diagnosis) Check(ctx context.Context, changes []FileChange) (*Checked, error) {
	return d.session.CheckChanges(ctx, changes)
}

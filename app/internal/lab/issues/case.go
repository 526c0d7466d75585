// Package issues measures the search from a bug report to the code, on reports whose fixes are known, and fits its
// weights. Each report is searched for in its repository as that was before the fix.
package issues

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// Case is a report and its fix, as a set has them.
type Case struct {
	ID         string `json:"id"`
	Repository string `json:"repo"`
	// Commit is the one before the fix, and Patch the fix as a unified diff.
	Commit string `json:"commit"`
	Report string `json:"report"`
	Patch  string `json:"patch"`
	// Clone is the folder that has the repository.
	Clone string `json:"-"`
	// fix is known if the case comes from a history.
	fix vcs.Commit
}

// ReadSet reads JSON Lines, plain or under zstd. The clones are a folder with OWNER/NAME for each repository.
func ReadSet(path, clones string) ([]Case, error) {
	return corpus.ReadRecords(path, func(c *Case, _ int) error {
		if c.Commit == "" || c.Report == "" || c.Patch == "" || !filepath.IsLocal(c.Repository) {
			return errors.New(`it needs "repo" (as OWNER/NAME), "commit", "report" and "patch"`)
		}
		c.Clone = filepath.Join(clones, filepath.FromSlash(c.Repository))
		return nil
	})
}

// fixedFiles gives the text after the fix of each file that it changes, of those that a tree has.
func (c Case) fixedFiles(tree map[string]*source.File) (map[string]*source.File, error) {
	diffs, err := patch.ReadDiff(c.Patch, func(path string) bool { return tree[path] != nil })
	if err != nil {
		return nil, err
	}
	fixed := map[string]*source.File{}
	for _, diff := range diffs {
		before := tree[diff.Path]
		if before == nil || diff.IsMoved || source.IsNotebook(diff.Path) {
			continue
		}
		edits, err := diff.Edits(before)
		if err != nil {
			return nil, err
		}
		fixed[before.Path] = source.New(before.Path, before.Splice(edits...))
	}
	return fixed, nil
}

// FromHistory makes cases of the latest fixes of a clone that change a few source files. A fix's message stands in for
// its report. With [vcs.ErrShallow] it also gives those that it found.
func FromHistory(ctx context.Context, clone string, host *plugins.Host, most int) (cases []Case, err error) {
	const mostFiles, mostPatchBytes = 2, 4000
	err = eachFix(ctx, clone, host, func(c Case, changes []vcs.Change) (bool, error) {
		if len(changes) <= mostFiles && len(c.Patch) <= mostPatchBytes && len(cases) < most {
			cases = append(cases, c)
		}
		return len(cases) < most, nil
	})
	return cases, err
}

// eachFix visits the fixes of a clone, each with its changes to source, until visit returns false or fails.
func eachFix(
	ctx context.Context,
	clone string,
	host *plugins.Host,
	visit func(Case, []vcs.Change) (bool, error),
) error {
	absolute, err := filepath.Abs(clone)
	if err != nil {
		return err
	}
	return vcs.Walk(ctx, clone, func(commit vcs.Commit) (bool, error) {
		sources, _, err := corpus.ChangesOfFix(ctx, commit, host)
		const mostFiles = 10
		if err != nil || len(sources) > mostFiles {
			return true, err
		}
		c := Case{
			ID: commit.ID[:12], Repository: filepath.Base(absolute), Commit: commit.ID + "~", Report: commit.Message,
			Clone: clone, fix: commit,
		}
		c.Patch, err = patchOf(sources)
		if err != nil || c.Patch == "" {
			return true, err
		}
		return visit(c, sources)
	})
}

func patchOf(changes []vcs.Change) (string, error) {
	var diff strings.Builder
	for _, change := range changes {
		before, after, err := change.Contents(source.SizeLimit)
		if err != nil {
			return "", err
		}
		if before != after {
			diff.WriteString(patch.Unified(change.Path, []byte(before), []byte(after)))
		}
	}
	return diff.String(), nil
}

package redtests

import (
	"context"
	"errors"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/project"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// A mined fix changes at most so much source.
const (
	mostFiles = 3
	mostLines = 40
)

// fix is what a commit changes.
type fix struct {
	// buggy has the source before it, and faulty the lines of that which it changes, by path. fixed has it after.
	buggy  map[string][]byte
	faulty map[string][]int
	fixed  map[string]string
	// supporting is as in [labels].
	supporting map[string][]int
	// tests are the files of test code and data that it changes.
	tests        []string
	changedLines int
	// hunks are those of all its source files.
	hunks []patch.Hunk
}

func newFix() *fix {
	return &fix{
		buggy: map[string][]byte{}, fixed: map[string]string{},
		faulty: map[string][]int{}, supporting: map[string][]int{},
	}
}

// fixOf leaves out the source files that a commit adds or deletes.
func fixOf(ctx context.Context, commit vcs.Commit, host *plugins.Host) (*fix, error) {
	changes, err := commit.Changes(ctx)
	if err != nil {
		return nil, err
	}
	f := newFix()
	for _, change := range changes {
		plugin := host.ForFile(change.Path)
		if project.LooksLikeTestCode(change.Path) {
			f.tests = append(f.tests, change.Path)
		} else if plugin != nil {
			if err := f.addSource(ctx, change, plugin); err != nil {
				return nil, err
			}
		}
	}
	if len(f.faulty) == 0 {
		f.faulty = f.supporting
	}
	return f, nil
}

func (f *fix) addSource(ctx context.Context, change vcs.Change, plugin *plugins.Plugin) error {
	before, after, err := change.Contents(source.SizeLimit)
	if err != nil || before == "" {
		return err
	}
	return f.addFile(ctx, plugin, change.Path, before, after)
}

func (f *fix) addFile(ctx context.Context, plugin *plugins.Plugin, path, before, after string) error {
	labelled, err := labelsOf(ctx, plugin, before, after)
	if err != nil || len(labelled.faulty)+len(labelled.supporting) == 0 {
		return err
	}
	f.buggy[path] = []byte(before)
	f.fixed[path] = after
	if labelled.faulty != nil {
		f.faulty[path] = labelled.faulty
	}
	if labelled.supporting != nil {
		f.supporting[path] = labelled.supporting
	}
	hunks, changed := patch.Hunks(source.New("", []byte(before)), source.New("", []byte(after)))
	f.changedLines += changed
	f.hunks = append(f.hunks, hunks...)
	return nil
}

func readFix(ctx context.Context, clone, revision string, host *plugins.Host) (*fix, error) {
	repository, err := vcs.OpenRepository(clone)
	if err != nil {
		return nil, err
	}
	defer repository.Close()
	commit, err := repository.CommitAt(ctx, revision)
	if err != nil {
		return nil, err
	}
	return fixOf(ctx, commit, host)
}

// Mine gives the latest commits before a clone's HEAD that say that they are fixes, and that change tests and a little
// source. Only a run shows which of them have a red test.
func Mine(ctx context.Context, clone string, host *plugins.Host, most int) (commits []string, err error) {
	const shortID = 12
	err = vcs.Walk(ctx, clone, func(commit vcs.Commit) (bool, error) {
		sources, tests, err := corpus.ChangesOfFix(ctx, commit, host)
		if err != nil || len(sources) == 0 || len(sources) > mostFiles || len(tests) == 0 {
			return true, err
		}
		f, err := fixOf(ctx, commit, host)
		if err == nil && len(f.faulty) > 0 && f.changedLines <= mostLines {
			commits = append(commits, commit.ID[:shortID])
		}
		return len(commits) < most, err
	})
	if errors.Is(err, vcs.ErrShallow) && len(commits) > 0 {
		err = nil
	}
	return commits, err
}

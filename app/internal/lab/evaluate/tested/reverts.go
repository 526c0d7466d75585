package tested

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// RunReverts reverts the latest fixes of a repository, one at a time, in its tree as it is now, until it has
// the wanted number that fail a test. A fix is a commit that says so, and that changes both source and tests.
func (b *Bench) RunReverts(
	ctx context.Context,
	target testrun.Target,
	harness *testrun.Harness,
	most int,
) (trials []Trial, err error) {
	r := reverter{Bench: b, target: target, harness: harness}
	counted := 0
	name := filepath.Base(target.Root)
	err = vcs.Walk(ctx, target.Root, func(commit vcs.Commit) (bool, error) {
		sources, tests, err := corpus.ChangesOfFix(ctx, commit, b.Case.Scan.Plugins)
		if err != nil || len(sources) == 0 || len(tests) == 0 {
			return true, err
		}
		trial, err := b.runOnce(
			ctx,
			fmt.Sprintf("%s@%.10s", name, commit.ID),
			name,
			func(trial *Trial) error { return r.run(ctx, trial, sources, tests) },
		)
		trials = append(trials, trial)
		if trial.LeftOut == "" {
			counted++
		}
		return counted < most && r.fatal == nil, cmp.Or(err, r.fatal)
	})
	if errors.Is(err, vcs.ErrShallow) {
		b.Case.Scan.Notice(fmt.Sprintf("%s: %v", name, err))
		err = nil
	}
	return trials, err
}

type reverter struct {
	*Bench
	target  testrun.Target
	harness *testrun.Harness
	// passing and failing are the tests of the tree as it is, once they have been run.
	passing, failing []sdk.Test
	// fatal is an error that would fail every later fix too.
	fatal error
}

func (r *reverter) run(ctx context.Context, trial *Trial, sources []vcs.Change, testFiles []string) (err error) {
	bug := plantedBug{
		project: r.target.Project,
		harness: r.harness,
		faulty:  map[string][]int{},
		fixed:   map[string]string{},
	}
	contents := map[string][]byte{}
	for _, change := range sources {
		if applies, err := r.revert(ctx, change, &bug, contents); err != nil || !applies {
			trial.LeftOut = "it no longer reverts cleanly"
			return err
		}
	}
	if len(bug.faulty) == 0 {
		trial.LeftOut = "it changes no line of code"
		return nil
	}
	if r.passing == nil {
		r.passing, r.failing, r.fatal = r.runAll(ctx, r.harness)
		if len(r.passing) == 0 {
			r.fatal = cmp.Or(
				r.fatal,
				fmt.Errorf("no test of %s passes as it is: `bugmap scan --tests` says why", r.target.Root),
			)
			return r.fatal
		}
	}
	bug.tests = r.passing
	bug.hidden = func(t sdk.Test) bool {
		return slices.ContainsFunc(r.failing, func(f sdk.Test) bool { return f.ID == t.ID })
	}
	// A user would run the tests at hand. Where the fix changed only their data, that is all of them.
	if isOwn := func(t sdk.Test) bool { return slices.Contains(testFiles, t.File) }; slices.ContainsFunc(
		r.passing,
		isOwn,
	) {
		bug.first = isOwn
	}
	fixed, err := r.harness.Plant(contents)
	if err != nil {
		return err
	}
	defer func() {
		_, r.fatal = r.harness.Plant(fixed)
		// All the fixes share one runner.
		failure, failed := errors.AsType[*plugins.Failure](err)
		if failed && failure.Op == sdk.OpRun &&
			failure.Reason != plugins.Refused {
			r.fatal = err
		}
	}()
	return r.try(ctx, trial, bug)
}

// revert adds one file's part of a bug.
func (r *reverter) revert(
	ctx context.Context,
	change vcs.Change,
	bug *plantedBug,
	contents map[string][]byte,
) (applies bool, err error) {
	before, after, err := change.Contents(source.SizeLimit)
	content, missing := r.harness.Original(change.Path)
	if err != nil || missing != nil || before == "" || after == "" {
		return false, err
	}
	now := source.New(change.Path, content)
	edits, applies := patch.RevertLater(source.New("", []byte(before)), source.New("", []byte(after)), now)
	if !applies {
		return false, nil
	}
	contents[change.Path] = now.Splice(edits...)
	labelled, err := corpus.Label(
		ctx,
		r.Case.Scan.Plugins.ForFile(change.Path),
		string(contents[change.Path]),
		now.Text,
	)
	if len(labelled.FaultyLines) > 0 {
		bug.faulty[change.Path], bug.fixed[change.Path] = labelled.FaultyLines, now.Text
	}
	return true, err
}

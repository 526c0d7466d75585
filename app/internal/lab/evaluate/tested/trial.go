// Package tested measures the ranking by tests, and repairs, on bugs that come with failing tests: those of a set,
// and fixes that are reverted in a real project. It imports evaluate, corpus, stats, repair and the packages below
// repair.
package tested

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Version is that of the JSON of a Result and of a Trial, which docs/formats.md describes.
const Version = 1

// Bench runs trials.
type Bench struct {
	Case    repair.Options
	Sandbox testrun.Authorization
	// Repair has patches proposed too. HoldBack hides every third test from the search, to try its patch on.
	// Public shows it only a bug's example tests and description, and tries the patch on the rest.
	Repair, HoldBack, Public bool
	Rewriting                repair.Rewriting
	// Record, which may be nil, keeps the trials, so that none runs twice.
	Record *Record
	// Log is told of each trial as it ends.
	Log func(message string)
}

// Trial is one bug, with all that is needed to rank its lines again by other weights.
type Trial struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Group is its language or its project.
	Group string `json:"group"`
	// LeftOut says why no figure counts it.
	LeftOut string   `json:"left_out,omitempty"`
	Lines   []Line   `json:"lines,omitempty"`
	Edits   int      `json:"edits,omitempty"`
	Seconds float64  `json:"seconds,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Unlabelled means that its faulty lines are not known, so only its repair counts.
	Unlabelled bool    `json:"unlabelled,omitempty"`
	Repair     *Repair `json:"repair,omitempty"`
	// Resampled is how plain resampling did, with as many tokens as LDB wrote for Repair.
	Resampled *Repair `json:"resampled,omitempty"`
}

// Repair is how the first patch shown did.
type Repair struct {
	Passes bool `json:"passes"`
	// Real means that it gives the fix's text, apart from white space. Survives is nil unless tests were held back.
	Real     bool  `json:"real"`
	Survives *bool `json:"survives,omitempty"`
	// Recommended means that fix --apply would take it.
	Recommended bool `json:"recommended"`
	// Runs and Seconds are what it took to find the earliest edit that passes.
	Runs    int     `json:"runs,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	Diff    string  `json:"diff,omitempty"`
	// Written is nil unless a writer was asked. A patch that passes is then the writer's, unless IsOwn says that bugmap
	// found it alone.
	Written *repair.Written `json:"written,omitempty"`
	IsOwn   bool            `json:"is_own,omitempty"`
}

func (r *Repair) isWritten() bool { return r.Passes && r.Written != nil && !r.IsOwn }

// plantedBug is a bug that a harness holds.
type plantedBug struct {
	project testrun.Project
	harness *testrun.Harness
	// faulty has the faulty lines, and fixed the text with the fix, by file.
	faulty map[string][]int
	fixed  map[string]string
	// tests are all that pass with the fix. first and hidden are as in repair.Options.
	tests         []sdk.Test
	first, hidden func(sdk.Test) bool
	// whole has all the tests, if harness has only the public ones.
	whole *Staged
	spec  string
}

func (b *Bench) try(ctx context.Context, trial *Trial, bug plantedBug) error {
	options := b.Case
	started := time.Now()
	heldBack := map[string]bool{}
	for i, test := range bug.tests {
		if b.HoldBack && i%3 == 2 {
			heldBack[test.ID] = true
		}
	}
	options.First = bug.first
	options.Hidden = func(t sdk.Test) bool { return heldBack[t.ID] || bug.hidden != nil && bug.hidden(t) }
	session, err := repair.Begin(ctx, bug.project, bug.harness, options)
	if err != nil {
		return err
	}
	if len(session.Ranking().Failures()) == 0 {
		trial.LeftOut = "no test fails"
		return nil
	}
	if !b.Repair {
		err = session.Refine(ctx)
	} else {
		err = b.runRepair(ctx, session, trial, bug, heldBack)
	}
	ranking := session.Ranking()
	tests := ranking.Tests()
	trial.Edits, trial.Notes, trial.Seconds = tests.Edits, tests.Notes, time.Since(started).Seconds()
	trial.Lines = Label(ranking, bug.faulty)
	return cmp.Or(err, ctx.Err())
}

func (b *Bench) runRepair(
	ctx context.Context,
	session *repair.Session,
	trial *Trial,
	bug plantedBug,
	heldBack map[string]bool,
) (err error) {
	propose := func(rewriting repair.Rewriting) (*Repair, error) {
		rewriting.Spec = bug.spec
		proposal, err := session.Propose(ctx, repair.Request{Most: 1, Rewriting: rewriting})
		if err != nil {
			return nil, err
		}
		result, err := b.checkPatch(ctx, session, proposal.Patches, bug, heldBack)
		if err == nil {
			result.Written = proposal.Written
		}
		return result, err
	}
	trial.Repair, err = propose(b.Rewriting)
	if err != nil || b.Rewriting.Strategy != repair.LDB || trial.Repair.Written == nil {
		return err
	}
	if tokens := trial.Repair.Written.Tokens; tokens > 0 {
		trial.Resampled, err = propose(
			repair.Rewriting{
				Writer:  b.Rewriting.Writer,
				Seed:    b.Rewriting.Seed,
				Blind:   true,
				Samples: tokens,
				Tokens:  tokens,
			},
		)
	}
	return err
}

func (b *Bench) checkPatch(
	ctx context.Context,
	session *repair.Session,
	patches []repair.Patch,
	bug plantedBug,
	heldBack map[string]bool,
) (*Repair, error) {
	if len(patches) == 0 || patches[0].Verdict != repair.PassesAll {
		return &Repair{}, nil
	}
	first := patches[0]
	runs, after := session.FirstPassing()
	result := &Repair{Passes: true, Diff: first.Diff, Runs: runs, Seconds: after.Seconds()}
	result.Recommended = first.IsRecommended()
	result.IsOwn = first.Origin != repair.FromWriter
	if fixed, known := bug.fixed[first.Path]; known && len(bug.fixed) == 1 {
		same, err := corpus.SameCode(ctx, b.Case.Scan.Plugins.ForFile(first.Path), source.Decode(first.After), fixed)
		result.Real = same
		if err != nil {
			return nil, err
		}
	}
	if bug.whole != nil {
		_, pass, err := bug.whole.Try(
			ctx,
			string(first.After),
			sdk.Plan{StopAtFailure: true, TestSeconds: b.Case.TestTimeout.Seconds()},
		)
		result.Survives = &pass
		return result, err
	}
	if len(heldBack) == 0 {
		return result, nil
	}
	if err := bug.harness.Edit(map[string][]byte{first.Path: first.After}); err != nil {
		return nil, err
	}
	passing, _, err := b.runAll(ctx, bug.harness)
	notPassed := maps.Clone(heldBack)
	for _, test := range passing {
		delete(notPassed, test.ID)
	}
	result.Survives = new(len(notPassed) == 0)
	return result, cmp.Or(err, bug.harness.Edit(nil))
}

// runAll runs what the suites' commands select, on the copy as it is.
func (b *Bench) runAll(ctx context.Context, harness *testrun.Harness) (passing, failing []sdk.Test, err error) {
	for _, driver := range harness.Drivers {
		run, err := driver.Run(ctx, sdk.Plan{TestSeconds: b.Case.TestTimeout.Seconds()}, nil)
		if err != nil {
			return nil, nil, err
		}
		for _, result := range run.Results {
			if result.Outcome == sdk.Passed {
				passing = append(passing, result.Test)
			} else if result.Outcome != sdk.Skipped {
				failing = append(failing, result.Test)
			}
		}
	}
	return passing, failing, nil
}

// runOnce gives the trial of that ID from the record, or else runs it and records it.
func (b *Bench) runOnce(ctx context.Context, id, group string, run func(*Trial) error) (Trial, error) {
	if b.Record != nil {
		if i := slices.IndexFunc(b.Record.Entries, func(t Trial) bool { return t.ID == id }); i >= 0 {
			return b.Record.Entries[i], nil
		}
	}
	trial := Trial{Version: Version, ID: id, Group: group}
	switch err := run(&trial); {
	case ctx.Err() != nil || LacksTool(err):
		return trial, cmp.Or(ctx.Err(), err)
	case err != nil && trial.Lines == nil:
		trial.LeftOut, trial.Notes = "its tests do not build or run", []string{err.Error()}
	case err != nil:
		trial.Notes = append(trial.Notes, err.Error())
	}
	b.Log(trial.summary())
	if b.Record == nil {
		return trial, nil
	}
	return trial, b.Record.Add(trial)
}

package cli

import (
	"context"
	"errors"

	"bugmap/app/internal/core"
	"bugmap/app/internal/corpus"
	"bugmap/app/internal/evaluate/tested"
	"bugmap/app/internal/testrun"
)

// revertedFixes is how many fixes of a repository are taken back by default. Each takes minutes.
const revertedFixes = 10

// measureWithTests runs the bugs of sets, and the reverted fixes of repositories.
func (e *evalCommand) measureWithTests(ctx context.Context, c *core.Core, sets, command []string) (*tested.Result, error) {
	bugs, err := readSets(sets, corpus.ReadSet)
	if err != nil {
		return nil, err
	}
	bench := &tested.Bench{Case: e.caseOptions(), Sandbox: e.sandboxOptions(), Repair: e.repair, HoldBack: e.holdBack, Public: e.public, Log: e.console.say}
	if e.record != "" {
		if bench.Record, err = tested.OpenRecord(e.record); err != nil {
			return nil, err
		}
		if len(sets)+len(e.bugs.repositories) == 0 {
			return tested.Measure(bench.Record.Entries), nil
		}
	}
	if e.public && len(e.bugs.repositories) > 0 {
		return nil, errors.New("--public needs a set, as a repository has no example tests: --hold-back hides some of its tests")
	}
	if len(bugs) > 0 {
		if err := e.allowSets(ctx); err != nil {
			return nil, err
		}
	}
	if bench.Case.Engine, err = c.OpenEngine(ctx, nil); err != nil {
		return nil, err
	}
	var closeWriter func()
	if bench.Rewriting, closeWriter, err = e.writer.openRewriting(ctx, c, e.bugs.seed); err != nil {
		return nil, err
	}
	defer closeWriter()
	bench.Case.Progress = nil
	bench.Case.Scan = e.scoring(c)
	trials, err := bench.RunSet(ctx, corpus.Sample(bugs, e.sample, uint64(e.bugs.seed)))
	for _, folder := range e.bugs.repositories {
		if err == nil {
			var more []tested.Trial
			more, err = e.runReverts(ctx, bench, folder, command)
			trials = append(trials, more...)
		}
	}
	return tested.Measure(trials), err
}

func (e *evalCommand) runReverts(ctx context.Context, bench *tested.Bench, folder string, command []string) (_ []tested.Trial, err error) {
	options, err := e.runnerOptions()
	if err != nil {
		return nil, err
	}
	target, err := testrun.Aim(ctx, bench.Case.Scan.Plugins, testrun.Request{Here: folder, Command: command, Options: options}, e.console.notice)
	if err != nil {
		return nil, err
	}
	rig, err := e.openRig(ctx, target, &bench.Case)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rig.Close()) }()
	return bench.RunReverts(ctx, target, rig, e.bugs.fixes)
}

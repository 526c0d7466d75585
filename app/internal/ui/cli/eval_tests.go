package cli

import (
	"context"
	"errors"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/evaluate/tested"
)

// revertedFixes is how many fixes of a repository are reverted by default. Each takes minutes.
const revertedFixes = 10

// measureWithTests runs the bugs of sets, and the reverted fixes of repositories.
func (e *evalCommand) measureWithTests(
	ctx context.Context,
	c *core.Core,
	sets, command []string,
) (*tested.Result, error) {
	bugs, err := readSets(sets, corpus.ReadSet)
	if err != nil {
		return nil, err
	}
	request, err := e.request("", nil, nil)
	if err != nil {
		return nil, err
	}
	bench := &tested.Bench{
		Case:     c.SessionOptions(request),
		Repair:   e.repair,
		HoldBack: e.holdBack,
		Public:   e.public,
		Log:      e.console.say,
	}
	if e.record != "" {
		bench.Record, err = tested.OpenRecord(e.record)
		if err != nil {
			return nil, err
		}
		if len(sets)+len(e.bugs.repositories) == 0 {
			return tested.Measure(bench.Record.Entries), nil
		}
	}
	if e.public && len(e.bugs.repositories) > 0 {
		return nil, errors.New(
			"--public needs a set, as a repository has no example tests: --hold-back hides some of its tests",
		)
	}
	if len(bugs) > 0 {
		bench.Sandbox, err = c.AuthorizeSets(ctx, request, e.trust)
		if err != nil {
			return nil, err
		}
	}
	bench.Case.Engine, err = c.OpenEngine(ctx, nil)
	if err != nil {
		return nil, err
	}
	var closeWriter func()
	bench.Rewriting, closeWriter, err = e.writer.openRewriting(ctx, c, e.bugs.seed)
	if err != nil {
		return nil, err
	}
	defer closeWriter()
	bench.Case.Scan = e.scoring(c)
	trials, err := bench.RunSet(ctx, corpus.Sample(bugs, e.sample, uint64(e.bugs.seed)))
	for _, folder := range e.bugs.repositories {
		if err == nil {
			var more []tested.Trial
			more, err = e.runReverts(ctx, c, bench, folder, command)
			trials = append(trials, more...)
		}
	}
	return tested.Measure(trials), err
}

func (e *evalCommand) runReverts(
	ctx context.Context,
	c *core.Core,
	bench *tested.Bench,
	folder string,
	command []string,
) (_ []tested.Trial, err error) {
	plan, err := e.plan(ctx, c, folder, nil, command)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	authorization, err := e.authorize(ctx, plan)
	if err != nil {
		return nil, err
	}
	if !authorization.AllowsEdits() {
		return nil, errors.New("nothing was measured: running reverted fixes needs a sandbox, or --sandbox none")
	}
	harness, err := e.openHarness(ctx, plan, authorization)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, harness.Close()) }()
	return bench.RunReverts(ctx, plan.Target, harness, e.bugs.fixes)
}

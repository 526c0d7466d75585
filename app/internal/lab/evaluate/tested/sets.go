package tested

import (
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/lab/corpus"
	"bugmap/plugins/sdk"
)

// CheckIDs refuses bugs that a file of results could not tell apart.
func CheckIDs(bugs []corpus.Bug) error {
	known := map[string]bool{}
	for _, bug := range bugs {
		if known[bug.ID] {
			return fmt.Errorf("two records have the id %q, and results are kept by it", bug.ID)
		}
		known[bug.ID] = true
	}
	return nil
}

// RunSet lays out each bug as a project, and diagnoses it.
func (b *Bench) RunSet(ctx context.Context, bugs []corpus.Bug) (trials []Trial, err error) {
	if err := CheckIDs(bugs); err != nil && b.Record != nil {
		return nil, err
	}
	stages, err := NewStages(b.Case.Scan.Plugins, b.Sandbox, b.Case.Scan.Notice)
	if err != nil {
		return nil, err
	}
	defer func() { err = stages.End(err) }()
	for _, bug := range bugs {
		trial, err := b.runOnce(ctx, bug.ID, bug.Language, func(trial *Trial) error {
			trial.Unlabelled = len(bug.FaultyLines) == 0
			switch {
			case bug.Tests == "":
				trial.LeftOut = "it has no tests"
			case b.Public && bug.ExampleTests == "":
				trial.LeftOut = "it has no example tests"
			default:
				return b.runStaged(ctx, trial, bug, stages)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial)
	}
	return trials, nil
}

func (b *Bench) runStaged(ctx context.Context, trial *Trial, bug corpus.Bug, stages *Stages) (err error) {
	staged, err := stages.Open(ctx, bug)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, staged.Harness.Close()) }()

	p := plantedBug{project: staged.Project, harness: staged.Harness, faulty: map[string][]int{}}
	for _, line := range bug.FaultyLines {
		p.faulty[staged.Program] = append(p.faulty[staged.Program], staged.Offset+line)
	}
	if staged.Fixed != "" {
		p.fixed = map[string]string{staged.Program: staged.Fixed}
		results, pass, err := staged.Try(ctx, staged.Fixed, sdk.Plan{TestSeconds: b.Case.TestTimeout.Seconds()})
		if !pass {
			trial.LeftOut = "its tests do not pass with the fix"
			return err
		}
		for _, result := range results {
			p.tests = append(p.tests, result.Test)
		}
	}
	if !b.Public {
		return b.try(ctx, trial, p)
	}
	public, err := stages.OpenPublic(ctx, bug)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, public.Harness.Close()) }()
	p.project, p.harness, p.whole, p.spec = public.Project, public.Harness, staged, bug.SpecBesideCode()
	return b.try(ctx, trial, p)
}

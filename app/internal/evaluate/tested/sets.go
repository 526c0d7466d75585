package tested

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"bugmap/app/internal/corpus"
	"bugmap/app/internal/testrun"
)

// RunSet lays out each bug as a project, and diagnoses it.
func (b *Bench) RunSet(ctx context.Context, bugs []corpus.Bug) (trials []Trial, err error) {
	folder, err := os.MkdirTemp("", "bugmap-set-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if lacksTool(err) {
			err = fmt.Errorf("%w\nThe bug's project is kept for that in %s", err, filepath.Join(folder, "project"))
		} else {
			os.RemoveAll(folder)
		}
	}()
	own := *b
	own.Sandbox.Cache, b = filepath.Join(folder, "builds"), &own
	for _, bug := range bugs {
		trial, err := b.once(ctx, bug.ID, bug.Language, func(trial *Trial) error {
			if bug.Tests == "" {
				trial.LeftOut = "it has no tests"
				return nil
			}
			// Every bug gets the same path, so that the cache of builds serves them all.
			return b.runStaged(ctx, trial, bug, filepath.Join(folder, "project"))
		})
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial)
	}
	return trials, nil
}

func (b *Bench) runStaged(ctx context.Context, trial *Trial, bug corpus.Bug, folder string) (err error) {
	stage, err := corpus.StageOf(ctx, bug, b.Case.Scan.Plugins)
	if err != nil {
		return err
	}
	if err := writeFiles(folder, stage.Files); err != nil {
		return err
	}
	target, err := testrun.Aim(ctx, b.Case.Scan.Plugins, testrun.Request{Here: folder, Command: stage.Command}, b.Case.Scan.Notice)
	if err != nil {
		return err
	}
	rig, err := testrun.Open(ctx, target.Project, target.Suites, b.Sandbox)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rig.Close()) }()

	p := planted{project: target.Project, rig: rig, faulty: map[string][]int{}}
	for _, line := range bug.FaultyLines {
		p.faulty[stage.Program] = append(p.faulty[stage.Program], stage.Offset+line)
	}
	if stage.Fixed != "" {
		p.fixed = map[string]string{stage.Program: stage.Fixed}
		if err := rig.Edit(map[string][]byte{stage.Program: []byte(stage.Fixed)}); err != nil {
			return err
		}
		passing, failing, err := b.runAll(ctx, rig)
		if p.tests = passing; err != nil || len(passing) == 0 || len(failing) > 0 {
			trial.LeftOut = "its tests do not pass with the fix"
			return err
		}
		if err := rig.Edit(nil); err != nil {
			return err
		}
	}
	return b.try(ctx, trial, p)
}

func writeFiles(folder string, files map[string]string) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	for name, text := range files {
		name = filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

package web

import (
	"context"
	"fmt"

	"bugmap/app/internal/core"
)

const mostPatches = 3

// diagnose runs the tests and all that follows. It holds the engine only while the model reads, never while tests run.
func (run *testRun) diagnose(ctx context.Context, options core.DiagnoseOptions) error {
	a := run.app
	defer run.plan.Close()
	a.change(func() { run.runCtx = ctx })
	options.Progress = run.progress
	options.Watch = run.addResult
	options.Ranked = func(diagnosis *core.Diagnosis, ranking *core.Ranking) {
		run.publishRanking(ranking)
		run.shareDiagnosis(diagnosis)
	}
	if !options.NoTests && !options.Authorization.AllowsEdits() {
		options.Notes = append(options.Notes, "No edits were run, as there is no sandbox. The options can allow them.")
	}
	if run.plan.Root != run.project.root {
		options.Notes = append(options.Notes, fmt.Sprintf(
			"Only the code in the open folder is ranked. To rank the whole project, open %s.", run.plan.Root,
		))
	}
	diagnosis, err := run.plan.Diagnose(ctx, options)
	if err != nil {
		return err
	}
	defer func() {
		run.publishTests(diagnosis)
		if err := diagnosis.Close(); err != nil {
			a.Notify(fmt.Sprintf("The tests' copy of the project was not removed: %v", err))
		}
	}()
	return run.refineAndFix(ctx, diagnosis)
}

// refineAndFix refines a diagnosis, and looks for patches if they are asked for by then, or soon after. Then it
// keeps the diagnosis open for traces.
func (run *testRun) refineAndFix(ctx context.Context, diagnosis *core.Diagnosis) error {
	run.publishTests(diagnosis)
	run.shareDiagnosis(diagnosis)
	first := diagnosis.Ranking()
	if !first.HasSuspects() {
		return nil
	}
	run.progress("Waiting for the reader", 0, 0)
	if !locked(run.app, run.isFixing) {
		if err := diagnosis.Refine(ctx); err != nil || ctx.Err() != nil {
			return err
		}
		run.publishTests(diagnosis)
		if !run.awaitFix(ctx) {
			return nil
		}
	}
	if err := run.propose(ctx, diagnosis); err != nil || ctx.Err() != nil || len(first.Failures()) == 0 {
		return err
	}
	run.publishTests(diagnosis)
	run.app.change(func() { run.status.Phase = phaseDone })
	run.idle(ctx, nil)
	return nil
}

func (run *testRun) isFixing() bool { return run.status.Request.Fix }

func (run *testRun) awaitFix(ctx context.Context) bool {
	run.app.change(func() {
		if !run.isFixing() {
			run.status.Phase = phaseDone
		}
	})
	run.idle(ctx, run.fixWanted)
	return locked(run.app, func() bool {
		run.acceptsFix = false
		return run.isFixing() && ctx.Err() == nil
	})
}

func (run *testRun) progress(stage string, done, total int64) {
	run.app.change(func() {
		run.status.Stage = stage
		run.status.Done = done
		run.status.Total = total
	})
}

package web

import (
	"context"
	"fmt"

	"bugmap/app/internal/core"
)

const mostPatches = 3

// conduct does an inquiry's work. It holds the engine only while the model reads, never while tests run.
func (q *inquiry) conduct(ctx context.Context, options core.DiagnoseOptions) error {
	w := q.bench
	defer q.plan.Close()
	w.change(func() { q.life = ctx })
	options.Progress = q.progress
	options.Watch = q.addResult
	options.Ranked = func(diagnosis *core.Diagnosis, ranking *core.Ranking) {
		q.publishRanking(ranking)
		q.lend(diagnosis)
	}
	if !options.NoTests && !options.Authorization.AllowsEdits() {
		options.Notes = append(options.Notes, "No edits were run, as there is no sandbox. The options can allow them.")
	}
	if q.plan.Root != q.project.root {
		options.Notes = append(options.Notes, fmt.Sprintf(
			"Only the code in the open folder is suspected. To suspect the whole project, open %s.", q.plan.Root,
		))
	}
	diagnosis, err := q.plan.Diagnose(ctx, options)
	if err != nil {
		return err
	}
	defer func() {
		q.publishTests(diagnosis)
		if err := diagnosis.Close(); err != nil {
			w.Notify(fmt.Sprintf("The tests' copy of the project was not removed: %v", err))
		}
	}()
	return q.pursue(ctx, diagnosis)
}

// pursue refines a diagnosis, and looks for patches if they are asked for by then, or soon after. Then it stays for
// traces.
func (q *inquiry) pursue(ctx context.Context, diagnosis *core.Diagnosis) error {
	q.publishTests(diagnosis)
	q.lend(diagnosis)
	first := diagnosis.Ranking()
	if !first.HasSuspects() {
		return nil
	}
	q.progress("Waiting for the reader", 0, 0)
	if !locked(q.bench, q.isFixing) {
		if err := diagnosis.Refine(ctx); err != nil || ctx.Err() != nil {
			return err
		}
		q.publishTests(diagnosis)
		if !q.awaitFix(ctx) {
			return nil
		}
	}
	if err := q.propose(ctx, diagnosis); err != nil || ctx.Err() != nil || len(first.Failures()) == 0 {
		return err
	}
	q.publishTests(diagnosis)
	q.bench.change(func() { q.status.Phase = phaseDone })
	q.rest(ctx, nil)
	return nil
}

func (q *inquiry) isFixing() bool { return q.status.Request.Fix }

func (q *inquiry) awaitFix(ctx context.Context) bool {
	q.bench.change(func() {
		if !q.isFixing() {
			q.status.Phase = phaseDone
		}
	})
	q.rest(ctx, q.fixWanted)
	return locked(q.bench, func() bool {
		q.takesFix = false
		return q.isFixing() && ctx.Err() == nil
	})
}

func (q *inquiry) progress(stage string, done, total int64) {
	q.bench.change(func() { q.status.Stage, q.status.Done, q.status.Total = stage, done, total })
}

package workbench

import (
	"context"
	"fmt"

	"bugmap/app/internal/core"
	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/sandbox"
	"bugmap/app/internal/testrun"
)

const mostPatches = 3

// conduct does an inquiry's work. It holds the engine only while the reader reads, never while tests run.
func (q *inquiry) conduct(ctx context.Context, request TestRequest, options diagnose.Options) (err error) {
	w := q.bench
	w.change(func() { q.life = ctx })
	options.Progress, options.Watch = q.progress, q.addResult
	options.Borrow = w.core.Borrow
	var rig *testrun.Rig
	var withheld string
	if !request.NoTests {
		kind, _ := w.bestSandbox(ctx)
		if kind == sandbox.None && !request.Options.BareEdits {
			options.Order, withheld = diagnose.Forbidden, "No edits were run, as there is no sandbox. The options can allow them."
		}
		q.progress("Copying the project and finding its tools", 0, 0)
		rig, err = testrun.Open(ctx, q.target.Project, q.target.Suites, sandbox.Options{Kind: kind, Grants: request.Options.grants(), Notify: w.Notify})
		if err != nil {
			return err
		}
		defer func() {
			if err := rig.Close(); err != nil {
				w.Notify(fmt.Sprintf("The tests' copy of the project was not removed: %v", err))
			}
		}()
	}
	c, err := q.begin(ctx, rig, options)
	if err != nil {
		return err
	}
	if withheld != "" {
		c.Note("%s", withheld)
	}
	if q.target.Root != q.project.root {
		c.Note("Only the code in the open folder is suspected. To suspect the whole project, open %s.", q.target.Root)
	}
	defer q.publishTests(c)
	return q.pursue(ctx, c)
}

func (q *inquiry) begin(ctx context.Context, rig *testrun.Rig, options diagnose.Options) (c *diagnose.Case, err error) {
	if rig != nil || len(options.Trace) > 0 {
		options.Ranked = func(c *diagnose.Case) {
			q.publishRanking(c)
			q.lend(c)
		}
		return diagnose.Begin(ctx, q.target.Project, rig, options)
	}
	q.progress("Finding the hottest functions", 0, 0)
	err = q.bench.core.UseEngine(ctx, func(ctx context.Context, eng *core.Engine, yield func()) (err error) {
		options.Engine, options.Scan.Progress = eng, func(done, total int64) {
			q.progress("Finding the hottest functions", done, total)
			yield()
		}
		c, err = diagnose.Guess(ctx, q.target.Project, options)
		return err
	})
	return c, err
}

// pursue refines a case, and looks for patches if they are asked for by then, or soon after. Then it stays for
// traces.
func (q *inquiry) pursue(ctx context.Context, c *diagnose.Case) error {
	q.publishTests(c)
	if q.lend(c); !c.HasSuspects() {
		return nil
	}
	// The engine outlives the case: a project is closed before its reader.
	q.progress("Waiting for the reader", 0, 0)
	if err := q.bench.core.UseEngine(ctx, func(_ context.Context, eng *core.Engine, _ func()) error {
		c.Engine = eng
		return nil
	}); err != nil {
		return err
	}
	if !locked(q.bench, q.isFixing) {
		if err := c.Refine(ctx); err != nil || ctx.Err() != nil {
			return err
		}
		if q.publishTests(c); !q.awaitFix(ctx) {
			return nil
		}
	}
	if err := q.propose(ctx, c); err != nil || ctx.Err() != nil || c.Failing() == 0 {
		return err
	}
	q.publishTests(c)
	q.bench.change(func() { q.status.Phase = "done" })
	q.rest(ctx, nil)
	return nil
}

func (q *inquiry) isFixing() bool { return q.status.Request.Fix }

func (q *inquiry) awaitFix(ctx context.Context) bool {
	q.bench.change(func() {
		if !q.isFixing() {
			q.status.Phase = "done"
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

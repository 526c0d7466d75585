package web

import (
	"context"
	"errors"

	"bugmap/app/internal/report"
)

var errCancelled = errors.New("it was cancelled")

// Phase is the state of a run of the tests, a trace or a judgement.
type Phase string

const (
	phaseRunning Phase = "running"
	phaseDone    Phase = "done"
	phaseStopped Phase = "stopped"
	phaseFailed  Phase = "failed"
)

// job is work that Cancel ends.
type job struct{ cancel context.CancelCauseFunc }

// runJob runs work that may take long. If the user cancels it, the error is errCancelled.
func (a *App) runJob(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	j := &job{cancel}
	a.mutex.Lock()
	a.jobs[j] = true
	a.mutex.Unlock()

	err := work(ctx)

	a.mutex.Lock()
	defer a.mutex.Unlock()
	delete(a.jobs, j)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// phaseAfter gives the phase that a job ends in, and its error as a page shows it.
func phaseAfter(err error) (phase Phase, failure string) {
	switch {
	case errors.Is(err, errCancelled) || errors.Is(err, context.Canceled):
		return phaseStopped, ""
	case err != nil:
		return phaseFailed, report.PlainLines(err.Error())
	}
	return phaseDone, ""
}

// Cancel ends every job: listing, scanning, inspecting, testing, tracing and downloading. What was scored stays.
func (a *App) Cancel() {
	a.change(func() {
		for j := range a.jobs {
			j.cancel(errCancelled)
		}
		if a.project != nil {
			a.project.moveFiles(waiting, notReached)
		}
	})
}

// task is something that runs in the background.
type task struct {
	cancel context.CancelFunc
	done   chan struct{}
}

func start(ctx context.Context, run func(context.Context)) *task {
	ctx, cancel := context.WithCancel(ctx)
	t := &task{cancel, make(chan struct{})}
	go func() {
		defer close(t.done)
		defer cancel()
		run(ctx)
	}()
	return t
}

// abandon ends a task, if there is one, and does not wait.
func (t *task) abandon() {
	if t != nil {
		t.cancel()
	}
}

// stop ends a task, if there is one, and waits for it.
func (t *task) stop() {
	if t != nil {
		t.cancel()
		<-t.done
	}
}

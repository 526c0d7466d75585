package web

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bugmap/app/internal/core"
)

// Judge asks the writer of the settings to judge the timeline's entries, which changes the ranking. Spec, which may be
// empty, says what the function should do. It runs nothing of the project's, and returns the revision that shows it.
func (a *App) Judge(_ context.Context, spec string) (revision int, err error) {
	a.switching.Lock()
	defer a.switching.Unlock()
	run, err := a.latestRun()
	if err != nil {
		return 0, err
	}
	timeline := locked(a, func() *Timeline { return run.timeline })
	switch {
	case run.project.isClosed:
		return 0, errNoProject
	case timeline == nil:
		return 0, errors.New("nothing has been traced in the latest run")
	case a.settings.Writer == "":
		return 0, errNoWriter
	}
	status := &TraceStatus{Target: timeline.Target, Task: taskJudge, Stage: "Opening the writer"}
	return run.startTraceTask(
		status,
		func(ctx context.Context) error { return run.judge(ctx, *timeline, spec, run.progressOf(status)) },
	), nil
}

// judge does not hold the diagnosis while the writer writes, which may take minutes.
func (run *testRun) judge(
	ctx context.Context,
	timeline Timeline,
	spec string,
	progress func(stage string, done, total int64),
) error {
	const stage = "Asking the writer to judge the trace"
	writer, err := run.app.openWriter(ctx, progress)
	if err != nil {
		return fmt.Errorf("the writer could not be opened: %w", err)
	}
	defer writer.Close()
	judged := *timeline.recorded
	judged.Entries = slices.Clone(judged.Entries)
	judged.Notes = slices.Clone(judged.Notes)
	progress(stage, 0, 0)
	if _, err := judged.Judge(
		ctx,
		writer,
		spec,
		func(done, total int) { progress(stage, int64(done), int64(total)) },
	); err != nil {
		return fmt.Errorf("the writer failed to judge the trace: %w", err)
	}
	timeline.Trace = run.shownTrace(&judged)
	run.publishTimeline(ctx, &timeline)
	progress("Updating the ranking", 0, 0)
	return run.withDiagnosis(ctx, func(diagnosis *core.Diagnosis) error {
		run.publishRanking(diagnosis.Weigh(&judged))
		return nil
	})
}

package web

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bugmap/app/internal/core"
)

// Judge asks the writer of the settings for verdicts on the timeline, which then become evidence. Spec, which may be
// empty, says what the function should do. It runs nothing of the project's, and returns the revision that shows it.
func (w *Workbench) Judge(_ context.Context, spec string) (revision int, err error) {
	w.switching.Lock()
	defer w.switching.Unlock()
	q, err := w.latestInquiry()
	if err != nil {
		return 0, err
	}
	timeline := locked(w, func() *Timeline { return q.timeline })
	switch {
	case q.project.isClosed:
		return 0, errNoProject
	case timeline == nil:
		return 0, errors.New("nothing has been traced in the latest run")
	case w.settings.Writer == "":
		return 0, errNoWriter
	}
	status := &TraceStatus{Aim: timeline.Aim, Errand: "verdicts", Stage: "Opening the writer"}
	return q.startErrand(status, func(ctx context.Context) error { return q.judge(ctx, *timeline, spec, q.progressOf(status)) }), nil
}

// judge does not hold the diagnosis while the writer writes, which may take minutes.
func (q *inquiry) judge(ctx context.Context, timeline Timeline, spec string, progress func(stage string, done, total int64)) error {
	const stage = "Asking the writer for verdicts"
	writer, err := q.bench.openWriter(ctx, progress)
	if err != nil {
		return fmt.Errorf("the writer could not be opened: %w", err)
	}
	defer writer.Close()
	judged := *timeline.recorded
	judged.Entries, judged.Notes = slices.Clone(judged.Entries), slices.Clone(judged.Notes)
	progress(stage, 0, 0)
	if _, err := judged.Judge(ctx, writer, spec, func(done, total int) { progress(stage, int64(done), int64(total)) }); err != nil {
		return fmt.Errorf("there are no verdicts, as the writer failed: %w", err)
	}
	timeline.Trace = q.shownTrace(&judged)
	q.publishTimeline(ctx, &timeline)
	progress("Weighing the verdicts", 0, 0)
	return q.borrow(ctx, func(diagnosis *core.Diagnosis) error {
		q.publishRanking(diagnosis.Weigh(&judged))
		return nil
	})
}

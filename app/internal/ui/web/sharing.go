package web

import (
	"context"
	"time"

	"bugmap/app/internal/core"
)

// idleLimit is how long a finished run keeps its copy and its warm processes, in case a fix or a trace is asked for.
const idleLimit = 10 * time.Minute

// shareDiagnosis lets waiting traces use the diagnosis. The run calls it whenever the ranking changes and no test is
// running, so a trace need not wait for the whole budget.
func (run *testRun) shareDiagnosis(diagnosis *core.Diagnosis) {
	run.diagnosis = diagnosis
	run.diagnosisLock.Release(1)
	run.lockDiagnosis()
}

func (run *testRun) lockDiagnosis() {
	_ = run.diagnosisLock.Acquire(context.Background(), 1) // only a context can fail it
}

// idle unlocks the diagnosis until wake, which may be nil, or until no trace has been asked for within idleLimit.
func (run *testRun) idle(ctx context.Context, wake <-chan struct{}) {
	run.diagnosisLock.Release(1)
	defer run.lockDiagnosis()
	for left := idleLimit; left > 0; {
		select {
		case <-wake:
			return
		case <-ctx.Done():
			return
		case <-time.After(left):
		}
		run.app.change(func() {
			left = idleLimit - time.Since(run.lastTraced)
			run.acceptsTrace = left > 0
		})
	}
}

// withDiagnosis runs work with the diagnosis locked. The diagnosis is nil if the run ended before it had one, and its
// copy of the project may have been removed.
func (run *testRun) withDiagnosis(ctx context.Context, work func(*core.Diagnosis) error) error {
	if err := run.diagnosisLock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer run.diagnosisLock.Release(1)
	return work(run.diagnosis)
}

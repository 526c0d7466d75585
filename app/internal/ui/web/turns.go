package web

import (
	"context"
	"time"

	"bugmap/app/internal/core"
)

// patience is how long a finished run keeps its copy and its warm processes, in case a fix or a trace is asked for.
const patience = 10 * time.Minute

// lend lets those who are waiting for the diagnosis have it. The run calls it only while no test is running, so a trace
// waits for the next move of the ranking and not for the whole budget.
func (q *inquiry) lend(diagnosis *core.Diagnosis) {
	q.lent = diagnosis
	q.turn.Release(1)
	q.takeBack()
}

func (q *inquiry) takeBack() {
	_ = q.turn.Acquire(context.Background(), 1) // only a context can fail it
}

// rest lends the diagnosis until wake, which may be nil, or until nobody has asked for a trace for long.
func (q *inquiry) rest(ctx context.Context, wake <-chan struct{}) {
	q.turn.Release(1)
	defer q.takeBack()
	for left := patience; left > 0; {
		select {
		case <-wake:
			return
		case <-ctx.Done():
			return
		case <-time.After(left):
		}
		q.bench.change(func() {
			left = patience - time.Since(q.lastTraced)
			q.takesTrace = left > 0
		})
	}
}

// borrow waits for a turn at the diagnosis, which is nil if the run ended before it had one. It outlives its copy.
func (q *inquiry) borrow(ctx context.Context, work func(*core.Diagnosis) error) error {
	if err := q.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer q.turn.Release(1)
	return work(q.lent)
}

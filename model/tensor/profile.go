package tensor

import (
	"context"
	"time"
)

// Profiler is a Device that can say where its time goes.
type Profiler interface {
	// Profile is Run, with each step timed on the device's own clock. It may be slower than Run.
	Profile(ctx context.Context, ops []Op) (Profile, error)
}

// Profile describes one run.
type Profile struct {
	Steps []Step
	// Barriers is how many times all of the device waited for earlier steps.
	Barriers int
	// Uploaded is the bytes sent to the device along with the ops, such as token ids.
	Uploaded int
}

// Step is one piece of work. Fused ops make one step, and one op may make several.
type Step struct {
	Name     string
	Duration time.Duration
}

package core

import (
	"context"

	"bugmap/app/internal/scan"
	"bugmap/app/internal/trace"
	"bugmap/plugins/sdk"
)

type (
	// Trace is one call of a function by a failing test, block by block.
	Trace = trace.Trace
	// TraceRequest says what to trace.
	TraceRequest = trace.Request
	// TraceOptions shape a trace.
	TraceOptions = trace.Options
	// Granularity is how much code one entry of a trace covers.
	Granularity = trace.Granularity
	// TracedVariable is a variable before and after an entry.
	TracedVariable = trace.Variable
	// TracedExit is how a call ended.
	TracedExit = trace.Exit
)

// The granularities, and the default and the limit of a trace's steps.
const (
	ByBlock      = trace.ByBlock
	ByLine       = trace.ByLine
	ByFunction   = trace.ByFunction
	DefaultSteps = trace.DefaultSteps
	MostSteps    = trace.MostSteps
)

// ErrNoFailure means that there is no failing test to trace.
var ErrNoFailure = trace.ErrNoFailure

// QualifiedName gives a function's name after that of its type.
func QualifiedName(function sdk.Function) string { return scan.QualifiedName(function) }

// Trace follows a failing test through a function that it runs.
func (d *Diagnosis) Trace(ctx context.Context, request TraceRequest) (*Trace, error) {
	return d.session.Trace(ctx, request)
}

// Weigh takes a writer's judgements of one of its traces as evidence, and gives the ranking with them.
func (d *Diagnosis) Weigh(judged *Trace) *Ranking { return d.session.Weigh(judged) }

// Consult traces the most suspicious function, and weighs a writer's judgements of it. It does nothing if no test
// fails.
func (d *Diagnosis) Consult(ctx context.Context, w Writer, spec string) {
	if len(d.Ranking().Facts.Failing) > 0 && ctx.Err() == nil {
		d.session.Consult(ctx, w, spec)
	}
}

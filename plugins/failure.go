package plugins

import (
	"errors"
	"fmt"

	"bugmap/plugins/internal/sandbox"
	"bugmap/plugins/internal/validate"
	"bugmap/plugins/sdk"
)

// Failure is the error of a call that failed by the plugin's fault. All of it is safe to show.
type Failure struct {
	Plugin string
	Op     sdk.Op
	Reason Reason
	Detail string
}

func (f *Failure) Error() string {
	return fmt.Sprintf("plugin %s, asked for %s: %s: %s", f.Plugin, f.Op, f.Reason, f.Detail)
}

// Reason is how a plugin failed.
type Reason string

// The reasons.
const (
	Unloadable    Reason = "unloadable" // its module is missing, altered or invalid
	Timeout       Reason = "timeout"
	OutOfMemory   Reason = "out of memory"
	StackOverflow Reason = "stack overflow"
	TooMuchOutput Reason = "too much output"
	Crashed       Reason = "crashed"   // it trapped, or exited with a status other than 0
	BadReply      Reason = "bad reply" // its reply breaks the contract
	Refused       Reason = "refused"   // it replied with an error of its own
	Disabled      Reason = "disabled"  // it kept timing out or failing to load, and this host no longer calls it
)

var reasons = map[sandbox.Cause]Reason{
	sandbox.Unloadable:    Unloadable,
	sandbox.Timeout:       Timeout,
	sandbox.OutOfMemory:   OutOfMemory,
	sandbox.StackOverflow: StackOverflow,
	sandbox.Flooded:       TooMuchOutput,
	sandbox.Crashed:       Crashed,
}

func (p *Plugin) failure(op sdk.Op, reason Reason, detail string) *Failure {
	return &Failure{Plugin: p.entry.Manifest.Name, Op: op, Reason: reason, Detail: validate.Printable(detail)}
}

// asFailure turns the sandbox's reason for stopping the plugin into a [*Failure], and leaves other errors alone.
func (p *Plugin) asFailure(op sdk.Op, err error) error {
	if stop, stopped := errors.AsType[*sandbox.Stop](err); stopped {
		return p.failure(op, reasons[stop.Cause], stop.Detail)
	}
	return err
}

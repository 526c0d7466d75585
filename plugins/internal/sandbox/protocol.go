// Package sandbox runs WASI commands under caps, in child processes that can be killed. It knows nothing of what
// they read or write, and imports nothing else of bugmap.
//
// A child is needed because compiled WebAssembly cannot be interrupted from inside its process: wazero's own checks
// slow it about threefold, and miss recursion that has no loop.
package sandbox

import "time"

// Limits cap one run.
type Limits struct {
	Memory int // bytes of linear memory
	Output int // bytes of standard output and standard error together
	Time   time.Duration
}

// Cause is why a run was stopped.
type Cause int

// The causes.
const (
	Unloadable Cause = iota + 1
	Timeout
	OutOfMemory
	StackOverflow
	Flooded
	Crashed
)

// Stop is the error of a run that failed by the module's fault. Detail may quote the module, and is untrusted.
type Stop struct {
	Cause  Cause
	Detail string
}

func (s *Stop) Error() string { return s.Detail }

// request goes from the parent to a child, as gob. With Module set it says to compile; without, to run on Input.
type request struct {
	Hash     string
	Module   []byte
	CacheDir string
	Input    []byte
	Limits   Limits
	// Converse keeps the module alive when it has read all of Input: it waits for the Input of the next request.
	Converse bool
}

// result answers one request.
type result struct {
	Output []byte
	Stop   *Stop
	Notice string
	// Waiting says that the module is alive, and wants more input.
	Waiting bool
}

// childFlag is the only argument of a child. It is an argument so that a list of processes explains itself.
const childFlag = "--plugin-sandbox"

// exitOutOfMemory is the status of a child that found itself too large.
const exitOutOfMemory = 77

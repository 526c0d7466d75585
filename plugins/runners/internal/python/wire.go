package python

import "bugmap/plugins/sdk"

// order is a line for the server. bugmap_runner/wire.py is the other end.
type order struct {
	Settings  *settings `json:"settings,omitempty"`
	Request   *request  `json:"request,omitempty"`
	Preload   *modules  `json:"preload,omitempty"`
	Interrupt bool      `json:"interrupt,omitempty"`
	Kill      bool      `json:"kill,omitempty"`
}

type settings struct {
	Tool     string   `json:"tool"`
	Script   string   `json:"script"`
	Args     []string `json:"args"`
	AsModule bool     `json:"as_module"`
	Root     string   `json:"root"`
	Original string   `json:"original"`
	Scratch  string   `json:"scratch"`
	Warmth   int      `json:"warmth"`
	Packages []string `json:"packages"`
	Ignored  []string `json:"ignored"`
	Starts   []string `json:"starts"`
}

// How much the server does before it forks.
const (
	cold = iota
	imported
	configured
)

type request struct {
	Tests []string `json:"tests,omitempty"`
	// Settled are tests and units that have a result already.
	Settled       []string `json:"settled,omitempty"`
	Changed       []string `json:"changed,omitempty"`
	Everything    bool     `json:"everything,omitempty"`
	Listing       bool     `json:"listing,omitempty"`
	Coverage      bool     `json:"coverage,omitempty"`
	StopAtFailure bool     `json:"stop_at_failure,omitempty"`
	// CrashProof asks for lines that survive a crash, even if they take longer.
	CrashProof bool `json:"crash_proof,omitempty"`
	// Learn asks for the modules that were imported.
	Learn   bool    `json:"learn,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	// Prime asks to load the tests, run none, and leave a process that serves the Screened requests. Swap is the file
	// whose functions that process is to replace.
	Prime    bool   `json:"prime,omitempty"`
	Screened bool   `json:"screened,omitempty"`
	Swap     string `json:"swap,omitempty"`
	// Focus asks for a trace.
	Focus *sdk.Focus `json:"focus,omitempty"`
	// Comparison asks for the calls of a function's versions.
	Comparison *sdk.Comparison `json:"comparison,omitempty"`
}

// modules are names for import.
type modules struct {
	Standard  []string `json:"standard"`
	Libraries []string `json:"libraries"`
	Own       []string `json:"own"`
}

// event is a line from the server, or from the process that it forked.
type event struct {
	Event string `json:"event"`
	sdk.Test
	Result sdk.Result `json:"result"`
	Tests  []sdk.Test `json:"tests"`
	Count  int        `json:"count"`
	Lines  sdk.Lines  `json:"lines"`
	// Elapsed is in seconds since the request.
	Elapsed float64  `json:"elapsed"`
	Text    string   `json:"text"`
	Notes   []string `json:"notes"`
	Code    int      `json:"code"`
	Modules *modules `json:"modules"`
	// Once says that the server cannot fork, and will itself run one request.
	Once bool `json:"once"`
	// capped is the host's reason for ending the server.
	capped string
}

// The events. A unit is a file or module of tests.
const (
	ready      = "ready"
	unfit      = "unfit"   // the server has loaded some of the project, or failed to load the tool
	fragile    = "fragile" // a crash would lose the lines
	loading    = "loading"
	unloadable = "unloadable"
	collected  = "collected"
	began      = "began"
	resulted   = "result"
	noted      = "note"
	broken     = "broken"
	stuck      = "stuck"    // the answer to an interrupt
	declined   = "declined" // the request cannot be screened
	finished   = "finished"
	exited     = "exited"
	silence    = "" // no event came in time
)

package sdk

// A runner's module stays alive for a whole suite, and speaks in lines of JSON. The host writes a [Job]. The
// plugin writes any number of [Call], each of which the host follows with an [Answer], and then a Call with Done.

// Job is one op for a runner. It has the field that its op needs.
type Job struct {
	Contract int `json:"contract"`
	// Runner is the manifest's name, so that several plugins can share a module.
	Runner  string  `json:"runner"`
	Op      Op      `json:"op"`
	Project Project `json:"project,omitzero"`
	Trace   string  `json:"trace,omitempty"`
	Setup   Setup   `json:"setup,omitzero"`
	Plan    Plan    `json:"plan,omitzero"`
	Focus   Focus   `json:"focus,omitzero"`

	Comparison Comparison `json:"comparison,omitzero"`
}

// Verb names a method of [Machine], or the end of a job.
type Verb string

// The verbs.
const (
	VerbRead    Verb = "read"
	VerbGlob    Verb = "glob"
	VerbWrite   Verb = "write"
	VerbRemove  Verb = "remove"
	VerbGetenv  Verb = "getenv"
	VerbFind    Verb = "find"
	VerbRun     Verb = "run"
	VerbStart   Verb = "start"
	VerbSend    Verb = "send"
	VerbReceive Verb = "receive"
	VerbStop    Verb = "stop"
	VerbReport  Verb = "report"
	VerbDone    Verb = "done"
)

// Call is a line from a runner. It has the arguments of its verb's method.
type Call struct {
	Verb Verb `json:"verb"`
	// Name is a path, a pattern, a variable or a program.
	Name    string  `json:"name,omitempty"`
	Content []byte  `json:"content,omitempty"`
	Command Command `json:"command,omitzero"`
	Process int     `json:"process,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	Result  Result  `json:"result,omitzero"`
	Done    Done    `json:"done,omitzero"`
}

// Done ends a job with Error, or with what its op gives.
type Done struct {
	Error     string    `json:"error,omitempty"`
	Suites    []Suite   `json:"suites,omitempty"`
	Frames    []Frame   `json:"frames,omitempty"`
	Needs     Needs     `json:"needs,omitzero"`
	Tests     []Test    `json:"tests,omitempty"`
	Summary   Summary   `json:"summary,omitzero"`
	Recording Recording `json:"recording,omitzero"`
	Inputs    []Input   `json:"inputs,omitempty"`
}

// Answer is the host's line after a [Call]: Error, or what the verb's method gives.
type Answer struct {
	Error   string    `json:"error,omitempty"`
	Text    string    `json:"text,omitempty"`
	Content []byte    `json:"content,omitempty"`
	Paths   []string  `json:"paths,omitempty"`
	Ending  Ending    `json:"ending,omitzero"`
	Process int       `json:"process,omitempty"`
	State   Reception `json:"state,omitempty"`
}

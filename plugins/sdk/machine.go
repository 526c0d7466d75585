package sdk

// Machine is what a [Runner] may ask of the host. Files are those of the project's copy, [Setup.Scratch] and
// [Setup.Cache]. Commands run in the host's sandbox.
type Machine interface {
	Read(path string) ([]byte, error)
	// Glob matches files, with ** for any folders. Its paths are absolute if the pattern is. A folder of the
	// [Setup] that starts the pattern is taken as it is spelt, and must not be escaped.
	Glob(pattern string) ([]string, error)
	// Write makes the folders that it needs.
	Write(path string, content []byte) error
	// Remove deletes a file or a whole folder. One that is not there is no error.
	Remove(path string) error
	// Getenv reads the user's environment, and Find gives the full path of a program on their PATH. Both give ""
	// for what is not there, and answer only during [Runner.Prepare].
	Getenv(name string) string
	Find(program string) string

	// Run waits for a command. It fails only if the command could not be started.
	Run(command Command) (Ending, error)
	// Start leaves a command running, and gives a number for it. It lives until Stop, or the end of the suite.
	Start(command Command) (process int, err error)
	// Send writes to a process's standard input.
	Send(process int, content []byte) error
	// Receive waits for the next line of a process's standard output, and gives it without its line end. When the
	// process has ended, or the time has passed, it gives no line; the process is left as it is.
	Receive(process int, seconds float64) (line []byte, state Reception, err error)
	// Stop ends a process and all that it started, and gives what it wrote that was not received.
	Stop(process int) (Ending, error)

	// Report hands over one result of [Runner.Run].
	Report(result Result)
}

// Command is a program to run. No shell reads it.
type Command struct {
	Args []string `json:"args"`
	// Folder is where it runs. The default is the suite's.
	Folder string `json:"folder,omitempty"`
	// Env is added to the environment, as NAME=VALUE.
	Env   []string `json:"env,omitempty"`
	Input []byte   `json:"input,omitempty"`
	// Seconds is what [Machine.Run] allows it. Zero means ten minutes.
	Seconds float64 `json:"seconds,omitempty"`
}

// Ending is how a command ended.
type Ending struct {
	// Code is its exit status, or 128 and the number of the signal that ended it.
	Code     int    `json:"code"`
	TimedOut bool   `json:"timed_out,omitempty"`
	Stdout   []byte `json:"stdout,omitempty"`
	Stderr   []byte `json:"stderr,omitempty"`
	// Capped names the cap that it passed, "memory" or "output", if it was ended for that.
	Capped  string  `json:"capped,omitempty"`
	Seconds float64 `json:"seconds"`
}

// Reception is how [Machine.Receive] ended.
type Reception string

// The ways.
const (
	Received Reception = "received"
	Silent   Reception = "silent" // the time passed
	Ended    Reception = "ended"
)

package sdk

// RunnerKind is a plugin that finds a project's tests and says how to run them. The host runs the commands.
const RunnerKind Kind = "runner"

// The ops of a [RunnerKind] plugin.
const (
	OpDetect  Op = "detect"
	OpFrames  Op = "frames"
	OpPrepare Op = "prepare"
	OpList    Op = "list"
	OpRun     Op = "run"
)

// Runner drives one family of test tools. One value serves one suite: Prepare comes first and once, and then any
// number of List and Run, so it may keep builds and warm processes between them. Detect and Frames stand alone.
//
// Paths have forward slashes. A relative one starts at the project's root.
type Runner interface {
	// Detect finds suites, and may only read. With a command it gives one suite, or none if that is not its tool's.
	Detect(machine Machine, project Project) ([]Suite, error)
	// Frames finds the frames of a stack trace in any text. It gives none if the text is not of its language.
	Frames(trace string) []Frame
	// Prepare finds the tools. Its commands see all of the user's files, read-only, and their environment, so it
	// runs none of the project's tests. Later commands see only the project and what it asks for.
	Prepare(machine Machine, setup Setup) (Needs, error)
	// List names every test of the suite, whatever the user's command selects.
	List(machine Machine) ([]Test, error)
	// Run runs tests, and gives each result to [Machine.Report] as soon as it is known.
	Run(machine Machine, plan Plan) (Summary, error)
}

// Project is what [Runner.Detect] goes by.
type Project struct {
	// Files are the project's files, without ignored ones and dependencies.
	Files []string `json:"files"`
	// Command is the user's test command, if they gave one, and Folder is where they gave it.
	Command []string `json:"command,omitempty"`
	Folder  string   `json:"folder,omitempty"`
	// Options are the user's settings for runners, by name.
	Options map[string]string `json:"options,omitempty"`
}

// Suite is the tests of one package.
type Suite struct {
	// Tool is what the user knows it as, such as "pytest".
	Tool string `json:"tool"`
	// Folder is where its commands run, or "." for the root.
	Folder string `json:"folder"`
	// Command is the user's, or else the usual one. It is shown when trust is asked for.
	Command []string `json:"command"`
	// TestFiles are patterns, with ** for any folders, for code that is never a suspect and is never edited.
	TestFiles []string `json:"test_files,omitempty"`
	// Fallback gives way to any other runner's suite for the same command.
	Fallback bool `json:"fallback,omitempty"`
	// Options is the runner's own, and comes back in [Setup].
	Options map[string]string `json:"options,omitempty"`
	// Extras are what the suite can use besides its command's program. They are only shown.
	Extras []Extra `json:"extras,omitempty"`
}

// Extra is a program without which a part of the runner's work is left out.
type Extra struct {
	Missing
	// Purpose is that part, such as "traces".
	Purpose string `json:"purpose"`
	// Places are where the program may be if it is not on the PATH, as patterns for paths in the user's home.
	Places []string `json:"places,omitempty"`
}

// Setup says where a suite will run. Its paths are absolute, as commands see them.
type Setup struct {
	Suite Suite `json:"suite"`
	// Root is the writable copy of the project. Original is the user's own folder. They are the same path when the
	// sandbox mounts the copy there; otherwise the runner must keep editable installs from reaching Original.
	Root     string `json:"root"`
	Original string `json:"original"`
	// Scratch is an empty folder of this suite's own, outside the project.
	Scratch string `json:"scratch"`
	// Cache is a writable folder that outlasts the run, for this project alone: a compiler's cache, for instance.
	Cache string `json:"cache"`
	// System is as Go's GOOS.
	System string `json:"system"`
	// Helpers are the scripts that bugmap holds for a built-in runner, by their paths. An installed runner gets none.
	Helpers map[string]string `json:"helpers,omitempty"`
}

// Needs is what a suite's commands must have.
type Needs struct {
	// Show lists toolchain and dependency folders, which become readable. The system's own always are.
	Show []string `json:"show,omitempty"`
	// Env is added to a nearly empty environment, as NAME=VALUE.
	Env []string `json:"env,omitempty"`
	// Missing lists what must be installed first. Nothing runs if there is any.
	Missing []Missing `json:"missing,omitempty"`
	// Shortcut is how the runner can screen edits, if it can.
	Shortcut Shortcut `json:"shortcut,omitempty"`
	// BuildsElsewhere means that a run needs nothing that an earlier one left in the suite's folder. The host then undoes
	// what the tests wrote there.
	BuildsElsewhere bool `json:"builds_elsewhere,omitempty"`
	// Own lets the host check the runner's results. A runner that runs only the suite's command leaves it out.
	Own *OwnCommand `json:"own,omitempty"`
}

// OwnCommand is the suite's command as the user would run it: with none of the runner's helpers, and changed only as
// far as the sandbox needs. Where its exit status contradicts the runner's results, those are no evidence.
type OwnCommand struct {
	Command
	// Shown is the command as the user knows it.
	Shown []string `json:"shown"`
	// Approximate means that it may fail for want of something that the runner supplies, so only its passing counts.
	Approximate bool `json:"approximate,omitempty"`
	// SamePrograms means that the runner starts the same test programs as it does, so a plain failure needs no check.
	SamePrograms bool `json:"same_programs,omitempty"`
	// SharesBuild means that it rewrites the runner's own build, so it must not run on edited code.
	SharesBuild bool `json:"shares_build,omitempty"`
}

// Missing is a tool that the user lacks.
type Missing struct {
	Tool string `json:"tool"`
	// Install is a command that installs it.
	Install string `json:"install"`
}

// Test names one test.
type Test struct {
	// ID is unique in the suite, the same in every run, and fit to show. A test whose name changes from run to run
	// keeps the first ID that it had, if the runner can find it by its position.
	ID string `json:"id"`
	// File is where it is written, if that is known.
	File string `json:"file,omitempty"`
}

// Plan is one run of tests.
type Plan struct {
	// Tests are IDs, to be run in this order where the tool allows. With none, the run is what the suite's command
	// selects, or every test of the suite if Everything is set.
	Tests      []string `json:"tests,omitempty"`
	Everything bool     `json:"everything,omitempty"`
	// Coverage asks for [Result.Lines].
	Coverage bool `json:"coverage,omitempty"`
	// StopAtFailure allows the run to end at the first test that does not pass. The rest get no result.
	StopAtFailure bool `json:"stop_at_failure,omitempty"`
	// TestSeconds is what one test may take, apart from building and starting. One that takes longer is ended, and
	// the run goes on with the next. TotalSeconds, unless zero, is when to start no more tests.
	TestSeconds  float64 `json:"test_seconds"`
	TotalSeconds float64 `json:"total_seconds,omitempty"`
	// Changed lists the files that differ from what they were at the last job. Their code must be built or
	// loaded anew. Each has a later whole second as its time of change.
	Changed []string `json:"changed,omitempty"`
	// Screening allows the [Needs.Shortcut]. It comes only with Tests, and never with Coverage.
	Screening *Screening `json:"screening,omitempty"`
}

// Outcome is how a test ended.
type Outcome string

// The outcomes.
const (
	Passed   Outcome = "passed"
	Failed   Outcome = "failed"
	Skipped  Outcome = "skipped"
	TimedOut Outcome = "timed out"
	Crashed  Outcome = "crashed" // it took its process down
)

// Lines are line numbers, from 1, by file. A file is named by a relative path, an absolute one under
// [Setup.Root], or any ending of its path that the host can match, such as a Java package and file name.
type Lines map[string][]int

// Result is how one test went.
type Result struct {
	Test
	Outcome Outcome `json:"outcome"`
	// Message says in a line or a few what went wrong. Output is the trace and what the test printed.
	Message string  `json:"message,omitempty"`
	Output  string  `json:"output,omitempty"`
	Seconds float64 `json:"seconds"`
	// Misrun says why the failure comes from how the runner chose to run the tests, and what the user can do about it.
	// Such a failure is no evidence.
	Misrun string `json:"misrun,omitempty"`
	// InSetup means that it failed before its own code began, as in a fixture.
	InSetup bool `json:"in_setup,omitempty"`
	// Unbuilt means that it stands for tests that did not compile. Its Frames are then the compiler's places.
	Unbuilt bool `json:"unbuilt,omitempty"`
	// Frames are where it failed or hung, innermost first.
	Frames []Frame `json:"frames,omitempty"`
	// Lines are what it ran, with its fixtures. They should survive a crash or a timeout where the tool allows.
	Lines Lines `json:"lines,omitempty"`
	// Uncovered names a process that it started, which may have run the project's code with no record of its lines.
	Uncovered string `json:"uncovered,omitempty"`
}

// Frame is one call of a stack trace. File is named as in [Lines].
type Frame struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function,omitempty"`
}

// Summary is what a run has to say besides its results.
type Summary struct {
	// Broken is the tool's output when the code did not build or load, so that no test could run.
	Broken string `json:"broken,omitempty"`
	// Loaded are lines that ran before any test did, as imports and static initialisers do.
	Loaded Lines `json:"loaded,omitempty"`
	// Notes tell the user what was cut, skipped or done another way.
	Notes []string `json:"notes,omitempty"`
	// Screened says that the run took the shortcut.
	Screened bool `json:"screened,omitempty"`
}

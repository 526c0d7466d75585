package sdk

// OpTrace is the op of a runner that is also a [Tracer].
const OpTrace Op = "trace"

// Tracer steps through one function while a test runs. Trace may come at any time after [Runner.Prepare], between
// any other ops. It fails, with a sentence for the user, if it lacks a debugger.
type Tracer interface {
	Trace(machine Machine, focus Focus) (Recording, error)
}

// Focus says what to trace.
type Focus struct {
	// Test is an ID, and File is relative.
	Test string `json:"test"`
	File string `json:"file"`
	// Function and Owner are as in the file's [Outline]. A lambda's name may be one that its runtime does not know.
	Function string       `json:"function,omitempty"`
	Owner    string       `json:"owner,omitempty"`
	Kind     FunctionKind `json:"kind"`
	// First and Last are the function's lines, with its decorators. Statements are the lines on which its own
	// statements start, in order, without those of the functions inside it.
	First      int   `json:"first"`
	Last       int   `json:"last"`
	Statements []int `json:"statements"`
	// Names are the words of the function's text, each once. They say which variables outside it matter.
	Names []string `json:"names,omitempty"`
	// Call is which outermost call to record, from 1, with the calls of the function that it makes in turn.
	Call int `json:"call"`
	// MostSteps is how many [AtLine] steps to record. After those the test runs on freely, and its calls are counted.
	MostSteps int `json:"most_steps"`
	// ValueLength is the most characters of a value. A longer one keeps both ends, around an ellipsis.
	ValueLength int `json:"value_length"`
	// TestSeconds is what the test may take, apart from building, starting and stepping. Changed is as in [Plan].
	TestSeconds float64  `json:"test_seconds"`
	Changed     []string `json:"changed,omitempty"`
}

// Recording is what a [Tracer] saw. It keeps what came before a crash or a timeout.
type Recording struct {
	// Calls counts the outermost calls: those made while no other call of the function was on the stack.
	Calls int    `json:"calls"`
	Steps []Step `json:"steps,omitempty"`
	// Cut means that there were more steps than [Focus.MostSteps], or than a note says that there was room for.
	Cut bool `json:"cut,omitempty"`
	// Broken and Notes are as in [Summary].
	Broken string   `json:"broken,omitempty"`
	Notes  []string `json:"notes,omitempty"`
}

// Step is one moment in a call.
type Step struct {
	// Depth is 0 in the outermost call, and one more in each call of the function within it.
	Depth int   `json:"depth"`
	Event Event `json:"event"`
	Line  int   `json:"line"`
	// Variables are the arguments and the locals that have a value, in a steady order, and then any with [OuterMark].
	Variables []Variable `json:"variables,omitempty"`
	// Value is what was returned, thrown or yielded. It is empty if the function returns nothing.
	Value string `json:"value,omitempty"`
}

// Event is what happens at a [Step].
type Event string

// The events.
const (
	AtLine   Event = "line" // the line is about to run
	Returned Event = "return"
	Thrown   Event = "throw" // out of the function
	Yielded  Event = "yield" // the same call may go on later
)

// OuterMark follows the name of a variable that lives outside the function, such as a global or a static field. Users
// see one only where it changes.
const OuterMark = " (outer)"

// Variable has its value on one line, as its language would write it, with no memory address in it. One that cannot
// be shown reads "<unprintable>".
type Variable struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

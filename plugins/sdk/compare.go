package sdk

// OpCompare is the op of a runner that is also a [Comparer].
const OpCompare Op = "compare"

// Comparer calls several versions of one function on the arguments that tests give it, and on variations of those. No
// test asked for these calls, so they must change nothing outside their own process.
type Comparer interface {
	Compare(machine Machine, comparison Comparison) ([]Input, error)
}

// Comparison says what to compare.
type Comparison struct {
	// Tests are IDs, to be run in this order. File is relative.
	Tests []string `json:"tests"`
	File  string   `json:"file"`
	// Function is as in the file's [Outline], and lies in no other function. First and Last are its lines as the file
	// now is, with its decorators.
	Function string `json:"function"`
	First    int    `json:"first"`
	Last     int    `json:"last"`
	// Versions are texts for those lines. They differ only in the function's body.
	Versions []string `json:"versions"`
	// Seconds is when to start no more calls, and TestSeconds is what a test may take besides. Changed is as in [Plan].
	Seconds     float64  `json:"seconds"`
	TestSeconds float64  `json:"test_seconds"`
	Changed     []string `json:"changed,omitempty"`
}

// Input is one call of the function.
type Input struct {
	// Call is on one line, as the language would write it. A long value is shortened.
	Call string `json:"call"`
	// Test made the call or, if it IsVaried, the one that it was made from.
	Test     string `json:"test"`
	IsVaried bool   `json:"varied,omitempty"`
	// Behaviours has one for each version. It is empty if the call was only seen, or if the first version does not
	// behave the same each time.
	Behaviours []Behaviour `json:"behaviours,omitempty"`
}

// Behaviour is what one version did with an [Input]. It is the zero value if that is unknown, as the call took too
// long or reached outside its process.
type Behaviour struct {
	// Event is [Returned], [Thrown] or [Yielded], and Value is as in a [Step]. For Yielded it is a list of the values.
	Event Event  `json:"event,omitempty"`
	Value string `json:"value,omitempty"`
	// IsCrash means that the language or a library threw it, and no statement of the project's.
	IsCrash bool `json:"crash,omitempty"`
	// State has the arguments, their fields and the global variables that the function names, after the call.
	State []Variable `json:"state,omitempty"`
	// Hash is of all that, with longer values, and of what the call printed. A crash counts only by its type.
	Hash string `json:"hash,omitempty"`
}

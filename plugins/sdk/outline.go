package sdk

import (
	"slices"
	"sort"
)

// Span is the bytes from Start up to, not including, End.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Holds reports whether inner lies wholly inside s.
func (s Span) Holds(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Outline is the structure of one text.
//
// In every list but Errors, spans are not empty, are ordered by their start with the outer first, and either nest
// or lie apart.
type Outline struct {
	Functions  []Function  `json:"functions,omitempty"`
	Statements []Statement `json:"statements,omitempty"`
	// Blocks are basic blocks. Straight-line statements accumulate; a test closes a block, and each arm and the
	// join open one; a loop's header is a block of its own; an exit closes one.
	Blocks     []Span `json:"blocks,omitempty"`
	Comments   []Span `json:"comments,omitempty"`
	Docstrings []Span `json:"docstrings,omitempty"`
	// Tests are test code that stands among other code, such as a Rust `#[cfg(test)]` module or a doctest. No suspect
	// or patch lies in them.
	Tests []Span `json:"tests,omitempty"`
	// Errors are the places that did not parse. An empty span is where something is missing.
	Errors []Span `json:"errors,omitempty"`
}

// Function is a function, method or lambda that has a body. Its span includes its decorators and annotations.
type Function struct {
	Span
	Kind FunctionKind `json:"kind"`
	// Name is for display. A lambda has the name that it is assigned to, or none.
	Name string `json:"name,omitempty"`
	// Owner is the name of a method's type, where the text gives it.
	Owner     string `json:"owner,omitempty"`
	Signature Span   `json:"signature"`
	Body      Span   `json:"body"`
}

// FunctionKind says how a function is defined.
type FunctionKind string

// The kinds of function.
const (
	PlainFunction FunctionKind = "function"
	Method        FunctionKind = "method"
	Lambda        FunctionKind = "lambda"
)

// Statement is a simple statement, or the header of a compound one. Statements nest only where an expression holds
// them, as a lambda does.
type Statement struct {
	Span
	Kind StatementKind `json:"kind"`
}

// StatementKind says what a statement does to the flow of control.
type StatementKind string

// The kinds of statement.
const (
	Simple     StatementKind = "simple"
	Branch     StatementKind = "branch"     // the test of an if or a switch; try
	Loop       StatementKind = "loop"       // a loop's header
	Case       StatementKind = "case"       // the header of a case or of a handler
	Exit       StatementKind = "exit"       // return, break, continue, goto, throw, assert
	Definition StatementKind = "definition" // the header of a function or of a class
)

// TouchesTests reports whether span shares a byte with test code or, if it is empty, lies inside it.
func (o *Outline) TouchesTests(span Span) bool {
	return slices.ContainsFunc(o.Tests, func(test Span) bool { return span.Start < test.End && test.Start < span.End })
}

// FunctionOf gives the index of the innermost function whose body holds span, or -1.
func (o *Outline) FunctionOf(span Span) int {
	started := sort.Search(len(o.Functions), func(i int) bool { return o.Functions[i].Start > span.Start })
	for i := started - 1; i >= 0; i-- {
		if o.Functions[i].Body.Holds(span) {
			return i
		}
	}
	return -1
}

package sdk

// Templates say how a language writes the checks that fixes most often add. The host fills them in from the failing
// test and the function, and tries them as edits. Any may be left out.
type Templates struct {
	// Guard runs $body if $condition holds. Its lines end with newlines, and a tab stands for a level of indentation.
	Guard string `json:"guard,omitempty"`
	// Absent are conditions that $name has no value, Present that it has one, and Invalid that it is out of range.
	Absent  []string `json:"absent,omitempty"`
	Present []string `json:"present,omitempty"`
	Invalid []string `json:"invalid,omitempty"`
	// HasIndex are conditions that $name[$index] is there.
	HasIndex []string `json:"has_index,omitempty"`
	// And and Or stand between two conditions, and Not before one, with any space that it needs. They go together.
	And string `json:"and,omitempty"`
	Or  string `json:"or,omitempty"`
	Not string `json:"not,omitempty"`
	// Exits leave a function or a turn of a loop, and may use $name. The function's own exits are tried too.
	Exits []string `json:"exits,omitempty"`
	// TypedExits has, for each further exit, a regular expression for the signatures of the functions that it suits.
	TypedExits map[string]string `json:"typed_exits,omitempty"`
	// Raise raises an $error with a $message, which has only letters, digits, spaces and underscores.
	Raise string `json:"raise,omitempty"`
	// ExpectsError is a regular expression for a test's line that demands an error, whose name is its first group.
	ExpectsError string `json:"expects_error,omitempty"`
	// Handler is one for a handler's header, whose first group is the errors that it catches. WiderHandler stands for
	// that group, with the $errors and one more $error.
	Handler      string `json:"handler,omitempty"`
	WiderHandler string `json:"wider_handler,omitempty"`
	// FaultError is one, with a group, for an error that a fault in the code raises, and bad input seldom does.
	FaultError string `json:"fault_error,omitempty"`
	// Defaults are expressions for $name or, if it has no value, another value.
	Defaults []string `json:"defaults,omitempty"`
	// Uninterpolated is a regular expression whose first group is a string that holds a name to fill in, and does not
	// fill it in. Interpolated is that $string as one that does.
	Uninterpolated string `json:"uninterpolated,omitempty"`
	Interpolated   string `json:"interpolated,omitempty"`
	// Undefined is a regular expression for the error of a name that is not defined, which is its first group.
	// ImportLine is one for the start of an import, whose first group goes before the names. Imports import $name.
	Undefined  string   `json:"undefined,omitempty"`
	ImportLine string   `json:"import_line,omitempty"`
	Imports    []string `json:"imports,omitempty"`
	// Missing is a regular expression for the first line of an error for a name, a parameter, a module or a file that
	// does not exist. EmptyValue is one for an error about a value that the code left empty.
	Missing    string `json:"missing,omitempty"`
	EmptyValue string `json:"empty_value,omitempty"`
	// NotInstalled is one for the error of a package that is not installed, whose name is its first group.
	NotInstalled string `json:"not_installed,omitempty"`
	// FailedImport is one for the error of an import that has no frame. Its groups are the module and the importing file.
	FailedImport string `json:"failed_import,omitempty"`
	// MissingArgument is one for the error of a call that lacks an argument. Its groups are named: function, parameter,
	// and named, which matches if the argument must be passed by name. Constructor is what it calls a class's function.
	MissingArgument string `json:"missing_argument,omitempty"`
	Constructor     string `json:"constructor,omitempty"`
	// Idioms are further edits, each a replacement of text.
	Idioms []Idiom `json:"idioms,omitempty"`
	// Explanations are for failures whose cause is often in no line that ran.
	Explanations []Explanation `json:"explanations,omitempty"`
}

// Explanation is told if each of its regular expressions that is not empty matches, for every failing test.
type Explanation struct {
	// Error is for the first line of the test's message, Test for its code, and Code for a line of a function that it ran.
	Error string `json:"error,omitempty"`
	Test  string `json:"test,omitempty"`
	Code  string `json:"code,omitempty"`
	// After is for the line of code before that of Code.
	After string `json:"after,omitempty"`
	// Definition is for a line outside functions, in the file of Code. Their first groups are the same name, to which no
	// function there assigns.
	Definition string `json:"definition,omitempty"`
	// Says is a sentence or two, with $1 for the first group of Error. The place of Definition or else of Code goes
	// before it.
	Says string `json:"says"`
}

// Idiom is a fix that a language's programmers often make, such as a missing await.
type Idiom struct {
	// Find is a regular expression for a function's text. Replace stands for one match, with $1 for its first group.
	Find    string `json:"find"`
	Replace string `json:"replace"`
	// Odds is the chance that it is the fix of a faulty line that it fits.
	Odds float64 `json:"odds"`
	// Signature, unless empty, is a regular expression that the function's signature must match.
	Signature string `json:"signature,omitempty"`
	// Error, unless empty, is one for the message of a failing test, whose error must pass through the statement.
	Error string `json:"error,omitempty"`
}

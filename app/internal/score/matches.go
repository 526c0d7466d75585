package score

// Match is what a bug report has in common with a function. A measure that is called relative is a BM25 score divided
// by the best in the project.
type Match struct {
	Words    WordMatch
	Mentions Mentions
	// Called is how much the functions that the report names use this one, and Caller is the one that counts most.
	Called float64
	Caller string
	// Tested is how well the tests that are named after its file match the report.
	Tested float64
	// Changed is how well the messages of the commits that changed it match the report, and FileChanged is the same for
	// its file. Commit is the id of the best.
	Changed, FileChanged float64
	Commit               string

	CodeLines, Branches, FileWords int
	// IsSetApart is for generated and vendored code, examples and the like.
	IsSetApart bool
}

// WordMatch compares a report's terms with a function's.
type WordMatch struct {
	// These are relative, of the function's text: for the whole report, its title, its prose, and what it has in backticks.
	Text, Title, Prose, Quoted float64
	// Passage is relative, of its best few lines.
	Passage float64
	// Name and Owner are relative, of its name and its type's. NameShare is the share of its name's parts that the
	// report has.
	Name, Owner, NameShare float64
	// File and Path are relative, of its file's text and path, for the title. FileText is for the whole report.
	File, Path, FileText float64
	// NameHolds and PathHolds count the title's terms that stand inside those names, as "type" does in typecheck.
	NameHolds, PathHolds float64
	// Shared are the words that count most, as the report spells them.
	Shared []string
}

// Mentions are what a report names or quotes exactly. A name counts for less the more functions or files have it.
type Mentions struct {
	// NameInTitle and NameAsCode are of the function's name. The latter is in backticks, or spelt as no English word is.
	NameInTitle, NameAsCode   float64
	OwnerInTitle, OwnerInCode bool
	// File is for a path or a module in the prose, and Place for a path with the number of one of the function's lines.
	File  float64
	Place bool
	// Frame is its place in a stack trace, from 1 for the innermost, or 0.
	Frame int
	// Pairs, Triples and Lines count the runs of two and of three words, and the whole lines, that both have.
	Pairs, Triples, Lines float64
}

// LineMatch is what a bug report has in common with a line.
type LineMatch struct {
	// Words is the weight of the report's terms that it has, and Nearby that of the lines around it. Both are against
	// the best passage of the project.
	Words, Nearby float64
	// IsQuoted means that the report has the whole line, and SharesPhrase that it has three of its words in a row.
	IsQuoted, SharesPhrase bool
	// IsCited means that a frame or a link has its number.
	IsCited bool
	// WasChanged means that a commit with a message like the report changed it, or a line near it.
	WasChanged bool
}

// Likeness is how a line resembles the place of a known fault.
type Likeness struct {
	// Before is the share of that place's code that is here too, and After the share of what its fix added.
	Before, After float64
	// Example names that place. Preview says what the same fix would do here, or is empty.
	Example, Preview string
}

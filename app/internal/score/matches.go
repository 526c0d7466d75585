package score

// Match is what a bug report has in common with a function. A measure that is called relative is a BM25 score divided
// by the best in the project.
type Match struct {
	Words    WordMatch
	Mentions Mentions
	// Called is how much the functions that match the report use this one, and Caller is the one that counts most.
	Called float64
	Caller string
	// Tested is how well the tests that are named after its file match the report.
	Tested float64
	// Changed is how well the messages of the commits that changed it match the report, and FileChanged is the same for
	// its file. Commit is the id of the best.
	Changed, FileChanged float64
	Commit               string

	// Names counts the different words of its code.
	CodeLines, Branches, Names, FileWords int
	Calls, StringWords, CommentWords      int
	// IsSetApart is for generated and vendored code, examples and the like.
	IsSetApart bool
}

// ceiling is the most confidence that a match deserves. Relative measures make a leader even of a function that has one
// word of the report by chance, or of a file's tables, which have many words far apart.
func (m *Match) ceiling(isOutside bool) float64 {
	// A message shows where a fault was noticed, and in real reports the fix is most often elsewhere.
	const ofMessage = 0.3
	// One plain word names a topic, even if it is the whole report.
	const ofOneWord = 0.4
	switch {
	case m.Mentions.Frame > 0 || m.Mentions.Place || m.Mentions.NameAsCode > 0:
		return 1
	case m.Mentions.Message && m.Mentions.Share > 0.5:
		return ofMessage
	case isOutside:
		return m.Words.PassageCovered
	case m.Words.Terms > 1:
		return 1
	}
	return min(m.Words.Covered, ofOneWord)
}

// WordMatch compares a report's terms with a function's.
type WordMatch struct {
	// These are relative, of the function's text: for the whole report, and for what it has in backticks.
	Text, Quoted float64
	// These are relative too: of its best few lines, and of its conditions.
	Passage, Conditions float64
	// TitleCovered is the share of the title's terms, by weight, that its text, its type or its path has. ProseCovered is
	// the same for the prose, and SampleCovered for what both the prose and a code sample have, each against the best.
	TitleCovered, ProseCovered, SampleCovered float64
	// Terms counts the report's terms that those have, and Covered is their share of it by weight. PassageCovered is the
	// share that its best few lines have.
	Terms                   int
	Covered, PassageCovered float64
	// QualifiedName is relative, of its path, type and name together, and Owner of its type alone. NameShare is the
	// share of its name's parts that the report has.
	QualifiedName, Owner, NameShare float64
	// NameAndPlace means that the title has a term of its name, and another of its type or path.
	NameAndPlace bool
	// UnnamedPath is the sum of the rarities of its path's terms that the report lacks.
	UnnamedPath float64
	// File and FileText are relative, of its file's text: for the title, and for the whole report.
	File, FileText float64
	// Shared are the words that count most, as the report spells them.
	Shared []string
}

// Mentions are what a report names or quotes exactly. A name counts for less the more functions or files have it.
type Mentions struct {
	// NameInTitle and NameAsCode are of the function's name. The latter is in backticks, or spelt as no English word is.
	NameInTitle, NameAsCode   float64
	OwnerInTitle, OwnerInCode bool
	// NameCalled is of its name before a parenthesis, and Qualified means that it stands after its type's or its file's.
	NameCalled float64
	Qualified  bool
	// FileInTitle means that its file's name, without the extension, is a word of the title.
	FileInTitle bool
	// File is for a path or a module in the prose, and Place for a path with the number of one of the function's lines.
	File  float64
	Place bool
	// Frame is its place in a stack trace, from 1 for the innermost, or 0.
	Frame int
	// Triples and Lines count the runs of three words, and the whole lines, that both have.
	Triples, Lines float64
	// Message means that the report quotes a message that it makes.
	Message bool
	// Share is how much of the report the line is that has its Place or its Message.
	Share float64
}

// FrameNearness is 1 for the innermost frame, less for each further one, and 0 for a function that is in no trace.
func (m Mentions) FrameNearness() float64 { return flag(m.Frame > 0) / float64(max(m.Frame, 1)) }

// LineMatch is what a bug report has in common with a line.
type LineMatch struct {
	// Words is the weight of the report's terms that it has, and Nearby that of the lines around it. Both are against
	// the best passage of the project.
	Words, Nearby float64
	// IsQuoted means that the report has the whole line, and SharesPhrase that it has three of its words in a row.
	IsQuoted, SharesPhrase bool
	// IsCited means that a frame or a link has its number, and HasMessage that the report quotes a message that it makes.
	IsCited, HasMessage bool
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

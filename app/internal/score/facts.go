package score

import (
	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/source"
)

// Facts are what signals read. Nothing in them is changed once a ranking has them: new evidence comes as a new slice.
type Facts struct {
	Candidates []Candidate
	Functions  []Function
	// Tests is nil until it is known. So are the rest, which have an entry for each candidate.
	Tests       *TestRuns
	Stack       []StackPlace
	Changes     []Change
	Readings    []*Line // the model's, or nil for a line that it has not read
	Edits       []EditResults
	Judgements  []*JudgedLine
	LineMatches []LineMatch
	Likenesses  []Likeness
	// These have an entry for each function.
	Contexts []Context
	Matches  []Match
	// Bypassed has the indexes of some functions: see [Facts.WithEdits].
	Bypassed map[int]bool
	// Past is nil without any commit that bears on the failing tests.
	Past []PastCommit
}

// Need is a set of the kinds of fact.
type Need uint

// The kinds, one for each optional field of [Facts].
const (
	NeedsTests Need = 1 << iota
	NeedsStack
	NeedsChanges
	NeedsReadings
	NeedsEdits
	NeedsJudgements
	NeedsContexts
	NeedsMatches
	NeedsLineMatches
	NeedsLikenesses
	NeedsPast
)

func (f *Facts) known() (known Need) {
	for need, isKnown := range map[Need]bool{
		NeedsTests: f.Tests != nil, NeedsStack: f.Stack != nil, NeedsChanges: f.Changes != nil,
		NeedsReadings: f.Readings != nil, NeedsEdits: f.Edits != nil, NeedsJudgements: f.Judgements != nil,
		NeedsContexts: f.Contexts != nil, NeedsMatches: f.Matches != nil, NeedsLineMatches: f.LineMatches != nil,
		NeedsLikenesses: f.Likenesses != nil, NeedsPast: f.Past != nil,
	} {
		if isKnown {
			known |= need
		}
	}
	return known
}

// Candidate is a line to be ranked. In the ranking of a project, a function's first line stands for all of it.
type Candidate struct {
	Line int
	// Code is the line without its comments.
	Code string
	// Function is an index of [Facts.Functions].
	Function int
	// IsHeader means that it is part of the signature of a function or a class.
	IsHeader bool
	// Continues means that its statement starts on an earlier line.
	Continues bool
	// Defines is the name to which its statement gives a value, outside any function, or empty.
	Defines string
}

// Function is a function that has candidates, or some code of a file that lies outside its functions.
type Function struct {
	File *source.File
	// Name has that of its type too. It may be empty.
	Name      string
	IsOutside bool
	// Text has its comments too. Branches counts its conditions, loops and cases, whether or not they ran.
	Text     string
	Branches int
	// FormatterUses is nil unless it turns a value into text. It has the code by which a test asks for that text.
	FormatterUses []string
}

func (f *Facts) functionOf(candidate int) *Function {
	return &f.Functions[f.Candidates[candidate].Function]
}

func (f *Facts) matchOf(candidate int) *Match { return &f.Matches[f.Candidates[candidate].Function] }

// TestRuns is what the tests did on the code as it is.
type TestRuns struct {
	Formula spectrum.Formula
	Failing []FailingTest
	// Counts has an entry for each candidate.
	Counts []spectrum.Counts
}

// FailingTest is the text of a failing test, and its coverage.
type FailingTest struct {
	// Name is its ID without its File or package. Code leads up to where it failed.
	Name, File, Code, Message string
	// Ran has the indexes of the candidates that it ran.
	Ran []int
}

// StackPlace is where a line and its function stand in a stack trace, from 1 for the innermost frame, or 0.
type StackPlace struct{ Line, Function int }

// Change says whether a line differs from the passing commit, and whether it is in the fewest such hunks that break the
// tests. IsNew adds that the commit lacks its function.
type Change struct{ Differs, Breaks, IsNew bool }

// EditResults is what edits of a line did to the tests.
type EditResults struct {
	// Tried counts the edits that built, and Moved those that changed how a failing test ends.
	Tried, Moved int
	Helpful      []HelpfulEdit
}

// HelpfulEdit is an edit that passed a failing test.
type HelpfulEdit struct {
	TriedEdit
	// IsRevert means that it takes back a change since the passing commit. Lines counts the suspects that it changes.
	IsRevert bool
	Lines    int
	// Places counts the separate places that it changes.
	Places int
	// Checked counts the passing tests that were run with it.
	Checked int
	// Odds is the chance that it is the fix if its line is the fault.
	Odds float64
	// Warning says how an edit that passes every test may do so by doing less, or is empty.
	Warning string
}

// JudgedLine has a writer's opinion of the block that holds a line, in a trace of a failing test.
type JudgedLine struct {
	Judgement
	// WrongAs is 1 for the first block that it judged wrong, and so on. It is 0 if the opinion tells nothing.
	WrongAs int
}

// PastCommit is a commit that changed the file of a failing test, or whose subject has words of such a test's name.
type PastCommit struct {
	ID string
	// Age counts the commits since, and Files the source files that it changed, tests among them.
	Age, Files  int
	ChangesTest bool
	// Rarity is the sum, over those words, of the log of how few subjects have each.
	Rarity float64
	// Paths are the candidates' files that it changed. Functions and Candidates are the indexes of those that stood at
	// or near its changes.
	Paths                 []string
	Functions, Candidates []int
}

// Context is what the project says of a function.
type Context struct {
	Part
	Role Role
	// Heat is the mean of its lines' heat, by the model.
	Heat float64
	// Churn is how many commits changed the code around a typical line of it. In RecentChurn, old ones count less.
	Churn, RecentChurn float64
	// Fixes counts the fixes that changed the code around any of its lines.
	Fixes int
	// FileCommits and FolderCommits are those of AllCommits that changed its file, and any file of its folder.
	FileCommits, FolderCommits, AllCommits int
	// FolderFixes is how many fixes its folder had, for each file that changed.
	FolderFixes float64
}

package search

import (
	"regexp"
	"strings"

	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/score/rank"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// Place is a line of a file.
type Place struct {
	Path string
	Line int
}

// Result is what a report has in common with the best files. It serves one goroutine.
type Result struct {
	// Scores ranks their functions. Each has one candidate, which stands for all of it.
	Scores *score.Ranking
	// Notes say what limited the search, and RoutineNotes what does so in any large project.
	Notes, RoutineNotes []string

	// matches and baseline are in the order of units.
	units       []*unit
	matches     []score.Match
	baseline    []float64
	indexes     map[*unit]int
	documents   map[string]*document
	definitions map[word][]*unit

	query *query
	// weights are those of the query's terms, and bestPassage is the most that a few lines have of them.
	weights        []float64
	bestPassage    float64
	quotations     *quotations
	cited, changed map[Place]bool
	// quotedMessages has the lines that make a message of the report.
	quotedMessages map[Place]bool
}

func newResult(q *query) *Result {
	return &Result{
		query: q, indexes: map[*unit]int{}, documents: map[string]*document{}, definitions: map[word][]*unit{},
		cited: map[Place]bool{}, changed: map[Place]bool{}, quotedMessages: map[Place]bool{},
	}
}

func (r *Result) addUnits(documents []*document) {
	for _, d := range documents {
		r.documents[d.Path] = d
		for _, u := range d.units {
			r.indexes[u] = len(r.units)
			r.units = append(r.units, u)
			r.matches = append(r.matches, score.Match{
				CodeLines: u.codeLines, Branches: u.branches, Names: len(u.uses), FileWords: len(d.words),
				Calls: u.callCount, StringWords: u.stringWords, CommentWords: u.commentWords,
			})
			if u.name != "" {
				r.definitions[u.nameWord] = append(r.definitions[u.nameWord], u)
			}
		}
	}
}

func (r *Result) matchOf(u *unit) *score.Match { return &r.matches[r.indexes[u]] }

// unitAt gives nil for a line that is in no ranked unit.
func (r *Result) unitAt(path string, line int) *unit {
	d := r.documents[path]
	if d == nil || line < 1 || line >= len(d.unitAt) || d.unitAt[line] == nil || d.unitAt[line].codeLines == 0 {
		return nil
	}
	return d.unitAt[line]
}

// sideFolder holds code that a report on the product is seldom about.
var sideFolder = regexp.MustCompile(`(?i)(^|/)(examples?|samples?|demos?|docs?|bench(marks?)?|tutorials?)/`)

// javaPackage is the end of a path whose folders are a package's name, which com.example.demo often is.
var javaPackage = regexp.MustCompile(`(^|/)(java|com|org)/.*`)

func (r *Result) rank(generatedFiles []string) {
	isSetApart := map[*document]bool{}
	for _, d := range r.documents {
		isInSideFolder := sideFolder.MatchString(javaPackage.ReplaceAllString(d.Path, "/"))
		isSetApart[d] = isInSideFolder || rank.RoleOf(d.Path, d.File, generatedFiles) != ""
	}
	facts := score.Facts{Matches: r.matches}
	for i, u := range r.units {
		r.matches[i].IsSetApart = isSetApart[u.document]
		function := score.Function{File: u.document.File, IsOutside: u.index < 0}
		if u.index >= 0 {
			function.Name = scan.QualifiedName(u.document.outline.Functions[u.index])
		}
		facts.Functions = append(facts.Functions, function)
		facts.Candidates = append(facts.Candidates, score.Candidate{Line: u.lines[0], Function: i})
	}
	r.Scores = score.Rank(facts, score.IssueWeights)
}

// Function is a function, or all the code of a file that is outside functions.
type Function struct {
	Path string
	// Index is that of the function in its file's outline, or -1.
	Index int
}

// Function gives the one that a candidate of Scores stands for.
func (r *Result) Function(candidate int) Function {
	return Function{r.units[candidate].document.Path, r.units[candidate].index}
}

// Best gives the first functions of the ranking.
func (r *Result) Best(most int) (functions []Function) {
	for _, i := range descending(r.Scores.Probabilities())[:min(most, len(r.units))] {
		functions = append(functions, r.Function(i))
	}
	return functions
}

// Baseline gives the plain BM25 score of each candidate's function.
func (r *Result) Baseline() []float64 { return r.baseline }

// File gives a file whose functions were ranked, and its outline, or else nil.
func (r *Result) File(path string) (*source.File, *sdk.Outline) {
	if d := r.documents[path]; d != nil {
		return d.File, d.outline
	}
	return nil, nil
}

// MatchAt gives the match of the function that holds a line. It is empty if that was not ranked.
func (r *Result) MatchAt(at Place) score.Match {
	if u := r.unitAt(at.Path, at.Line); u != nil {
		return *r.matchOf(u)
	}
	return score.Match{}
}

// LineMatchAt is MatchAt for the line itself.
func (r *Result) LineMatchAt(at Place) score.LineMatch {
	if r.unitAt(at.Path, at.Line) == nil {
		return score.LineMatch{}
	}
	d := r.documents[at.Path]
	words := d.wordsOn(at.Line, at.Line)
	return score.LineMatch{
		Words:        r.query.count(words).sum(r.weights) / r.bestPassage,
		Nearby:       r.query.count(d.wordsOn(at.Line-2, at.Line+2)).sum(r.weights) / r.bestPassage,
		IsQuoted:     r.quotations.lines[strings.TrimSpace(d.Line(at.Line))],
		SharesPhrase: len(r.quotations.phrasesIn(words)) > 0,
		HasMessage:   r.quotedMessages[at],
		IsCited:      r.cited[at],
		WasChanged:   r.changed[at],
	}
}

// Package rank turns the scores of single functions into one ranking of a project. It imports churn, project, report,
// score and source.
package rank

import (
	"math"
	"slices"

	"bugmap/app/internal/project/churn"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// Ranker weighs one file at a time, using only the file and its history. So a shard, or a scan of the changes,
// scores a function as the whole scan would.
type Ranker struct {
	nameOf         func(path string) string
	history        *churn.History
	generatedFiles []string
}

// New takes what gives a file's path from the top of the project, a history or nil, and the patterns of [RoleOf].
func New(nameOf func(path string) string, history *churn.History, generatedFiles []string) *Ranker {
	return &Ranker{nameOf, history, generatedFiles}
}

// History says which commits count, and is nil if none do.
func (r *Ranker) History() *report.History {
	if r.history == nil || len(r.history.Commits) == 0 {
		return nil
	}
	return &report.History{Latest: r.history.Latest, Commits: len(r.history.Commits)}
}

// Weigh scales the scores of a file in place. All the lines of a function get one weight, so a new commit elsewhere
// never moves a finding to another line.
func (r *Ranker) Weigh(file *source.File, scored *report.Scored) {
	facts := r.factsOf(file, scored.Parts)
	ranking := score.Rank(facts, score.ProjectWeights)
	byLine := make([]*score.ProjectWeight, file.LineCount()+1)
	for i, context := range facts.Contexts {
		// The weight is rounded up, so that it is never 0. The margin keeps floating-point error from rounding an exact
		// value up.
		weight := math.Ceil(1e6*math.Exp(ranking.LogOdds(i))-1e-6) / 1e6
		weighting := &score.ProjectWeight{
			Weight: max(weight, 1e-6),
			Churn:  context.Churn,
			Role:   context.Role,
			Why:    ranking.Reason(i),
		}
		for _, line := range context.Lines {
			byLine[line] = weighting
		}
	}
	scale := func(line *score.Line) {
		if weighting := byLine[line.Line]; weighting != nil {
			line.Scale(weighting.Weight)
		}
	}
	for i := range scored.Lines {
		scale(&scored.Lines[i])
	}
	for i := range scored.Units {
		scale(&scored.Units[i].Line)
	}
	for i := range scored.Findings {
		finding := &scored.Findings[i]
		scale(&finding.Line)
		finding.ProjectWeight = byLine[finding.Line.Line]
	}
	slices.SortFunc(scored.Findings, report.CompareUnits)
}

// factsOf has one candidate for each function, and for each stretch of code outside them.
func (r *Ranker) factsOf(file *source.File, parts []score.Part) (facts score.Facts) {
	name := r.nameOf(file.Path)
	role := RoleOf(name, file, r.generatedFiles)
	counts := r.history.Of(name, file)
	for i, part := range parts {
		context := score.Context{Part: part, Churn: math.Round(100*counts.Mean(part.Lines)) / 100, Role: role}
		if role == "" && part.IsTest {
			context.Role = score.Test
		}
		first := part.Lines[0]
		facts.Candidates = append(facts.Candidates, score.Candidate{Line: first, Code: file.Line(first), Function: i})
		facts.Functions = append(facts.Functions, score.Function{File: file, IsOutside: !part.IsFunction})
		facts.Contexts = append(facts.Contexts, context)
	}
	return facts
}

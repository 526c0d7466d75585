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
	facts := r.FactsOf(file, scored)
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

// FactsOf has one candidate for each function, and for each stretch of code outside them. The scores must have no
// weights yet.
func (r *Ranker) FactsOf(file *source.File, scored *report.Scored) (facts score.Facts) {
	name := r.nameOf(file.Path)
	role := RoleOf(name, file, r.generatedFiles)
	changes := r.history.Of(name, file)
	activity := r.history.ActivityAround(name)
	for i, part := range scored.Parts {
		context := score.Context{
			Part:          part,
			Role:          role,
			Heat:          meanHeat(scored, part),
			Churn:         math.Round(100*changes.Mean(part.Lines)) / 100,
			RecentChurn:   changes.RecentMean(part.Lines),
			Fixes:         r.history.FixesOf(changes, part.Lines),
			FileCommits:   activity.FileCommits,
			FolderCommits: activity.FolderCommits,
			AllCommits:    activity.AllCommits,
			FolderFixes:   activity.FolderFixes,
		}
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

func meanHeat(scored *report.Scored, part score.Part) (mean float64) {
	for _, number := range part.Lines {
		line, _ := scored.Line(number)
		mean += line.Heat() / float64(len(part.Lines))
	}
	return mean
}

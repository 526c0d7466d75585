// Package rank turns the scores of single functions into one ranking of a project. It imports churn, project, report
// and the data of app.
package rank

import (
	"math"
	"slices"

	"bugmap/app/internal/churn"
	"bugmap/app/internal/evidence"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// These were chosen on the training repositories of build/measure/audits.txt. A steeper length or churn does as well by
// line, but fills the top of the list with short functions that hold few faults.
const (
	// usualLines is the length up to which a function is not weighed down.
	usualLines  = 20
	lengthPower = -0.25
	sprawlPower = -1.5
	churnPower  = 0.5
)

// These were set by reading the top of their rankings.
const (
	// fewestLines keeps accessors down. All the heat of so short a function falls on one line, and its churn is its neighbours'.
	fewestLines = 8
	// outsideWeight is for imports, constants, declarations and demonstrations.
	outsideWeight = 0.25
	// roleWeight leaves tests and the like in the list, under nearly all the rest.
	roleWeight = 0.05
)

// Ranker weighs one file at a time, by nothing but the file and its history. So a shard, or a scan of the changes,
// scores a function as the whole scan would.
type Ranker struct {
	nameOf  func(path string) string
	history *churn.History
}

// New takes what gives a file's path from the top of the project, and a history or nil.
func New(nameOf func(path string) string, history *churn.History) *Ranker {
	return &Ranker{nameOf, history}
}

// History says which commits count, and is nil if none do.
func (r *Ranker) History() *report.History {
	if r.history == nil || r.history.Commits == 0 {
		return nil
	}
	return &report.History{Latest: r.history.Latest, Commits: r.history.Commits}
}

// Weigh scales the scores of a file in place. All the lines of a function get one weight, so a new commit elsewhere
// never moves a finding to another line.
func (r *Ranker) Weigh(file *source.File, scored *report.Scored) {
	name := r.nameOf(file.Path)
	role, counts := RoleOf(name, file), r.history.Of(name, file)
	byLine := make([]*evidence.Standing, file.LineCount()+1)
	for _, part := range scored.Parts {
		standing := &evidence.Standing{Churn: math.Round(100*counts.Mean(part.Lines)) / 100, Role: role}
		if role == "" && part.IsTest {
			standing.Role = evidence.Test
		}
		standing.Weight = math.Ceil(1e6*shapeWeight(part)*contextWeight(standing.Role, standing.Churn, churnPower)) / 1e6
		for _, line := range part.Lines {
			byLine[line] = standing
		}
	}
	scale := func(line *evidence.Line) {
		if standing := byLine[line.Line]; standing != nil {
			line.Scale(standing.Weight)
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
		finding.Standing = byLine[finding.Line.Line]
	}
	slices.SortFunc(scored.Findings, report.CompareUnits)
}

func shapeWeight(part evidence.Part) float64 {
	lines := float64(len(part.Lines))
	weight := min(lines/fewestLines, 1) * math.Pow(max(lines/usualLines, 1), lengthPower) * math.Pow(part.Sprawl, sprawlPower)
	if !part.IsFunction {
		weight *= outsideWeight
	}
	return weight
}

func contextWeight(role evidence.Role, changes, power float64) float64 {
	if role != "" { // tests and generated code change with all that they follow
		return roleWeight
	}
	return math.Pow(1+changes, power)
}

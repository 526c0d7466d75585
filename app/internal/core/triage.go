package core

import (
	"bugmap/app/internal/findings"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

type (
	// Triage places, lists and changes the decisions about one project: Decide, Move and Delete. It needs no model.
	Triage = findings.Triage
	// TriagedFile is a text with its scores, on whose lines decisions are placed.
	TriagedFile = findings.File
	// Placement says where each decision is now.
	Placement = findings.Placement
	// Finding is a line to show, with what was decided on it.
	Finding = findings.Finding

	// Decision is one as the triage file has it.
	Decision = project.Decision
	// DecisionKey names a Decision.
	DecisionKey = findings.Key
	// Change has the fields of a decision to set.
	Change = findings.Change
	// Verdict is what a person decided that a finding is.
	Verdict = project.Verdict
)

// The verdicts that change what is shown.
const (
	Bug        = project.Bug
	FalseAlarm = project.FalseAlarm
)

// ErrNowhere means that a workspace has no folder to keep decisions in.
var ErrNowhere = project.ErrNoStateFolder

// Triage gives that of a workspace whose Root is set.
func (c *Core) Triage(workspace Workspace) Triage {
	return Triage{Workspace: workspace, Plugins: c.plugins, Notice: c.Notice}
}

// Families groups the near-copies among the findings of some files. Each has its best first.
func Families(byPath map[string][]Finding) [][]report.Finding { return findings.Families(byPath) }

// KeyOf gives a decision's key.
func KeyOf(d Decision) DecisionKey { return findings.KeyOf(d) }

// CodeAt gives the start of a line, as a finding quotes it.
func CodeAt(file *source.File, line int) string { return findings.CodeAt(file, line) }

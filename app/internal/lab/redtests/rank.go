package redtests

import (
	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/score/spectrum"
)

// Stage is how far a diagnosis has come.
type Stage int

// The least that is known, which is the failing tests in a project with no history, and the most.
const (
	FailingTestsAlone Stage = iota
	AfterEdits
)

// Rank ranks a bug that is not left out again, by today's signals and weights, on what was known at a stage.
func (b *Bug) Rank(stage Stage) *diagnose.Ranking {
	facts := *b.Facts
	if stage == FailingTestsAlone {
		facts.Passing = nil
		facts.Past = nil
	}
	scores := diagnose.NewScores(&facts, spectrum.Ochiai)
	if stage == AfterEdits {
		scores.SetReadings(b.Readings.Restore(&facts))
		scores.SetEdits(b.Edits)
	}
	return &diagnose.Ranking{Facts: &facts, Scores: scores.Latest()}
}

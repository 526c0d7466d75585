// Package spectrum scores code by which tests run it. It imports nothing else of bugmap.
package spectrum

import "math"

// Counts are how many of the failing and of the passing tests run a line.
type Counts struct {
	Failing   int `json:"failing"`
	OfFailing int `json:"of_failing"`
	Passing   int `json:"passing"`
	OfPassing int `json:"of_passing"`
}

// FailingShare is the share of the failing tests that ran the line, or 0 if none fails.
func (c Counts) FailingShare() float64 { return float64(c.Failing) / float64(max(c.OfFailing, 1)) }

// Formula turns counts into a score.
type Formula string

// The formulas. DStar has the exponent 2.
const (
	Ochiai    Formula = "ochiai"
	Tarantula Formula = "tarantula"
	DStar     Formula = "dstar"
)

// Score is from 0 to 1. DStar, which has no upper bound, is mapped monotonically into that range.
func (f Formula) Score(c Counts) float64 {
	failing := float64(c.Failing)
	passing := float64(c.Passing)
	switch {
	case c.Failing == 0:
		return 0
	case f == Tarantula:
		share := failing / float64(c.OfFailing)
		return share / (share + passing/float64(max(c.OfPassing, 1)))
	case f == DStar:
		return failing * failing / (failing*failing + passing + float64(c.OfFailing-c.Failing))
	}
	return failing / math.Sqrt(float64(c.OfFailing)*(failing+passing))
}

package score

import "bugmap/app/internal/score/spectrum"

// Tested is what tests, a stack trace and recent changes say of a line.
type Tested struct {
	spectrum.Counts
	// Spectrum is the formula's score of the counts.
	Spectrum float64 `json:"spectrum"`
	// Frame is the line's place in a stack trace, where 1 is the innermost frame of the project's own code.
	Frame int `json:"frame,omitempty"`
	// Changed means that it differs from the passing commit.
	Changed bool `json:"changed,omitempty"`
	// Edits is how many were tried on it, and Edit the one that helped most, if any helped.
	Edits int        `json:"edits,omitempty"`
	Edit  *TriedEdit `json:"edit,omitempty"`
	// Verdict is a writer's opinion of the block that holds it, in a trace of a failing test.
	Verdict *Judgement `json:"verdict,omitempty"`
	// Weights is what each signal adds to the line's log-odds, against the mean line that the failing tests ran.
	Weights map[string]float64 `json:"weights"`
	// Why says all that in a sentence.
	Why string `json:"why"`
}

// Judgement is a writer's opinion of one run of some lines.
type Judgement struct {
	Correct     bool   `json:"correct"`
	Explanation string `json:"explanation"`
}

// TriedEdit is an edit that made failing tests pass.
type TriedEdit struct {
	Kind string `json:"kind"`
	Old  string `json:"old"`
	New  string `json:"new"`
	// Fixed counts the failing tests that it passes, and Broke the passing ones that it fails.
	Fixed int `json:"fixed"`
	Broke int `json:"broke"`
}

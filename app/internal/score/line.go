// Package score turns evidence on tokens and lines into scores. It has the signals, their weights, and the ranking
// that they make.
package score

import "math"

// Line is a scored line.
type Line struct {
	Line int `json:"line"`
	// Score is from 0 to 1, and compares across files. It is a ranking, not a probability.
	Score float64 `json:"score"`
	// Evidence has surprisal in nats, and for each probe the line's part, from 0 to 1, of its function's total.
	Evidence ModelValues `json:"evidence"`
	// Shares divide the line's heat among the model's signals.
	Shares ModelValues `json:"shares"`
	// Suspicion is how many times likelier the line's function is to be fixed than a typical one.
	Suspicion float64 `json:"suspicion,omitempty"`
	// Unread means that the model has not read it, so its score is an estimate from the text alone.
	Unread bool `json:"unread,omitempty"`
	// Slip is there if a likely slip made the score.
	Slip *Slip `json:"slip,omitempty"`
	// Tests is there when tests or a trace made the score, which is then the line's share of the suspicion.
	Tests *Tested `json:"tests,omitempty"`
}

// Unit is a scored line, statement, block or function, which starts at its Line.
type Unit struct {
	Line
	EndLine int `json:"end_line"`
	// Function names the function that it is in, if that has a name.
	Function string `json:"function,omitempty"`
	// Surprise is set on a finding where the model was fairly sure of another token.
	Surprise *Surprise `json:"surprise,omitempty"`
	// Family is the same for findings that are near-copies of each other, and empty for one that has none.
	Family string `json:"family,omitempty"`
	// ProjectWeight is set on the findings of a scan that ranks a project.
	ProjectWeight *ProjectWeight `json:"standing,omitempty"`
}

// Surprise is a token of code in whose place the model expected another.
type Surprise struct {
	// Start and End are byte offsets in the file's text, as UTF-8 with LF line ends.
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Expected string `json:"expected"`
	// Chance is how likely the model thought that other token.
	Chance float64 `json:"chance"`
}

// signatureWeight discounts signatures. The model reads one with no context, so its surprisal mostly says how new the
// names are.
const signatureWeight = 0.25

// Tally sums the tokens of a unit.
type Tally struct {
	nats, suspicion float64
	parts           ModelValues
	isUnread        bool
}

// Add counts a token that Weigh has seen, or that no probe has.
func (t *Tally) Add(token *Token) {
	t.isUnread = t.isUnread || token.IsUnread
	t.nats += float64(token.Surprisal)
	t.suspicion = max(t.suspicion, float64(token.Suspicion))
	t.parts.Surprisal += float64(token.Heat.Surprisal)
	t.parts.BAP += float64(token.Heat.BAP)
	t.parts.Head += float64(token.Heat.Head)
}

// Part is the unit's part of its function by each of the model's signals.
func (t Tally) Part() ModelValues { return t.parts }

// Mixed is the heat of a token under a mixture.
func (t *Token) Mixed(mixture ModelValues) float64 {
	if t.IsUnread {
		mixture = ModelValues{Head: 1}
	}
	var tally Tally
	tally.Add(t)
	return tally.suspicion * tally.parts.Dot(mixture)
}

func (t Tally) line(number int) Line {
	return Line{
		Line:      number,
		Unread:    t.isUnread,
		Suspicion: round(t.suspicion, 1e6),
		Evidence: ModelValues{
			Surprisal: round(t.nats, 1e4),
			BAP:       round(t.parts.BAP, 1e6),
			Head:      round(t.parts.Head, 1e6),
		},
	}
}

// finite bounds what a plugin's own reduction returned.
func finite(value float64) float64 { return min(max(value, 0), math.MaxFloat32) }

// ByMixture scores a unit whose tokens' Mixed heat was reduced to heat.
func (t Tally) ByMixture(number int, heat float64, mixture ModelValues) Line {
	line := t.line(number)
	total := max(t.parts.Dot(mixture), math.SmallestNonzeroFloat32)
	line.Score = round(finite(heat)/(finite(heat)+1), 1e8)
	line.Shares = ModelValues{
		Surprisal: round(mixture.Surprisal*t.parts.Surprisal/total, 1e3),
		BAP:       round(mixture.BAP*t.parts.BAP/total, 1e3), Head: round(mixture.Head*t.parts.Head/total, 1e3),
	}
	return line
}

// BySurprisal scores a unit whose tokens' surprisal was reduced to nats.
func (t Tally) BySurprisal(number int, nats float64, isSignature bool) Line {
	const halfway = 100 // the nats that score 0.5; a typical line has 20
	line := t.line(number)
	heat := finite(nats)
	line.Evidence.Surprisal = round(heat, 1e4)
	line.Shares = ModelValues{Surprisal: 1}
	if isSignature {
		heat *= signatureWeight
	}
	line.Score = round(heat/(heat+halfway), 1e6)
	return line
}

func round(value, steps float64) float64 { return math.Round(value*steps) / steps }

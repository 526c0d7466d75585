package slips

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"sync"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

const (
	// mostRead is how many candidates of one window the model reads.
	mostRead = 4
	// LeastGain is in nats. Under it the model has no clear preference, whatever the text suggests.
	LeastGain = 2
)

//go:embed finder.json
var finderFile string

// Finder tells a slip from code that is only unusual, in two stages. The first picks the few candidates that are worth
// reading, and the second judges those.
type Finder struct {
	First  Stage `json:"first"`
	Second Stage `json:"second"`
}

// Stage is a logistic model, and the log-odds that a candidate needs to pass it.
type Stage struct {
	Weights   Weights `json:"weights"`
	Threshold float64 `json:"threshold"`
}

// Shipped gives the finder that was fitted to real fixes.
var Shipped = sync.OnceValue(func() *Finder {
	var finder Finder
	if err := json.Unmarshal([]byte(finderFile), &finder); err != nil {
		panic("slips: the embedded finder is damaged: " + err.Error())
	}
	return &finder
})

// Identity changes with the shipped finder.
func Identity() string { return finderFile }

// Margin is by how much the log-odds of a candidate pass the threshold. It is negative for one that fails.
func (s Stage) Margin(c Candidate) float64 {
	sum := -s.Threshold
	for _, feature := range c.Features {
		sum += s.Weights[feature.Name] * feature.Value
	}
	return sum
}

// Shortlist gives the candidates of one window that pass the first stage by a margin, the best first.
func (f *Finder) Shortlist(candidates []Candidate, margin float64) []Candidate {
	passing := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return f.First.Margin(c) < margin })
	slices.SortStableFunc(passing, func(a, b Candidate) int {
		return cmp.Compare(f.First.Margin(b), f.First.Margin(a))
	})
	return passing[:min(len(passing), mostRead)]
}

// Slips gives the candidates that have been read, and pass the second stage.
func (f *Finder) Slips(file *source.File, candidates []Candidate) (found []*score.Slip) {
	for _, c := range candidates {
		margin := f.Second.Margin(c)
		if c.Gain < LeastGain || margin < 0 {
			continue
		}
		number := file.LineAt(c.Start)
		line := file.LineSpan(number)
		preview := file.Text[line.Start:c.Start] + c.Replacement + file.Text[c.End:max(line.End, c.End)]
		found = append(found, &score.Slip{
			Line: number,
			Old:  strings.Clone(strings.Trim(file.Slice(c.Span), blanks)), New: strings.Clone(c.Replacement),
			Preview: strings.Trim(preview, blanks), Edit: c.Edit,
			Gain: math.Round(100*c.Gain) / 100, Margin: math.Round(100*margin) / 100,
		})
	}
	return found
}

package score

import (
	"fmt"
	"slices"

	"bugmap/probe"
)

// Method is how a scan ranks lines: by one of the model's signals, or by all of them together.
type Method string

// The methods.
const (
	Fused     Method = "fused"
	Head      Method = "head"
	BAP       Method = "bap"
	Surprisal Method = "surprisal"
	// Prompt asks a writer, and takes no part in the mixture.
	Prompt Method = "prompt"
)

// ModelValues holds a number for each of the model's signals. It is a struct, as there is one for every token.
type ModelValues struct {
	Surprisal float64 `json:"surprisal"`
	BAP       float64 `json:"bap,omitempty"`
	Head      float64 `json:"head,omitempty"`
}

// ModelSignal describes one of the signals that the model gives each token, for those who list them.
type ModelSignal struct {
	Method Method
	// Label is its name for users, and Heat says what a heatmap of it alone shows.
	Label, Heat string
	// IsProbe means that a probe gives it, and NeedsStates that a portable one does not.
	IsProbe, NeedsStates bool
	// Of picks its number.
	Of func(ModelValues) float64
	// Reason says in a clause what it found, given its number in a line's Evidence.
	Reason func(evidence float64) string
}

// ModelSignals has the most accurate first.
var ModelSignals = []ModelSignal{
	{
		Method: Head, Label: "line head", IsProbe: true,
		Heat: "where fixes tend to land, by the line head alone",
		Of:   func(v ModelValues) float64 { return v.Head },
		Reason: func(share float64) string {
			return fmt.Sprintf("a probe that learnt where fixes go puts %.0f%% of its suspicion here", 100*share)
		},
	},
	{
		Method: BAP, Label: "BAP", IsProbe: true, NeedsStates: true,
		Heat: "the attention of BAP, a probe that predicts whether a function has a bug",
		Of:   func(v ModelValues) float64 { return v.BAP },
		Reason: func(share float64) string {
			return fmt.Sprintf("a probe that tells buggy code from clean pays it %.0f%% of its attention", 100*share)
		},
	},
	{
		Method: Surprisal, Label: "surprisal",
		Heat:   "how unexpected code is",
		Of:     func(v ModelValues) float64 { return v.Surprisal },
		Reason: func(nats float64) string { return fmt.Sprintf("the model's surprise here is %.1f nats", nats) },
	},
}

// IsGivenWith reports whether a scan with a probe, or with nil, has the signal.
func (s ModelSignal) IsGivenWith(p *probe.Probe) bool {
	if p == nil {
		return !s.IsProbe
	}
	return !s.NeedsStates || !p.Design.Portable
}

// ModelMethods lists what the model can rank by with a probe, or with nil, the best first.
func ModelMethods(p *probe.Probe) []Method {
	var methods []Method
	if p != nil {
		methods = append(methods, Fused)
	}
	for _, signal := range ModelSignals {
		if signal.IsGivenWith(p) {
			methods = append(methods, signal.Method)
		}
	}
	return methods
}

// AllModelMethods lists what the model can rank by with a probe of its own.
func AllModelMethods() []Method { return ModelMethods(&probe.Probe{}) }

// Signal gives the one signal that a method ranks by. It is the zero value for [Fused] and [Prompt].
func (m Method) Signal() ModelSignal {
	i := slices.IndexFunc(ModelSignals, func(signal ModelSignal) bool { return signal.Method == m })
	if i < 0 {
		return ModelSignal{}
	}
	return ModelSignals[i]
}

// Mixture gives the weight of each of the model's signals.
func (m Method) Mixture(c probe.Calibration) ModelValues {
	switch m {
	case Head:
		return ModelValues{Head: 1}
	case BAP:
		return ModelValues{BAP: 1}
	case Surprisal:
		return ModelValues{Surprisal: 1}
	}
	return ModelValues{Surprisal: c.Surprisal, BAP: c.BAP, Head: c.Head}
}

// Dot is the sum of each signal's number times its weight.
func (v ModelValues) Dot(weights ModelValues) float64 {
	return v.Surprisal*weights.Surprisal + v.BAP*weights.BAP + v.Head*weights.Head
}

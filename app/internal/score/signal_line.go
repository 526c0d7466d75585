package score

import (
	_ "embed" // for the weights
	"math"
)

//go:embed weights/issue_lines.json
var issueLineWeights []byte

// IssueLineWeights divide a function's share among its lines, by their [IssueLineFeatures].
var IssueLineWeights = MustParse(issueLineWeights)

// The other signals of a report rank whole functions. With the weights 1 and -1, this one leaves their order as it is.
func init() {
	Register(&Signal{
		Name: "line", Meaning: "How the line matches the report, against the rest of its function", Order: 31,
		Needs: NeedsLineMatches,
		Features: []string{
			"odds",   // the log of its odds, against the mean of its function's candidates
			"rivals", // the log of how many those are
		},
		Compute: computeLine, Reason: lineReason,
	})
}

// IssueLineFeatures describe a candidate of some facts that have LineMatches.
func IssueLineFeatures(facts *Facts, candidate int) Features {
	match := facts.LineMatches[candidate]
	line := facts.Candidates[candidate]
	return Features{
		"words":     math.Sqrt(match.Words),
		"nearby":    math.Sqrt(match.Nearby),
		"quoted":    flag(match.IsQuoted || match.HasMessage),
		"phrase":    flag(match.SharesPhrase),
		"cited":     flag(match.IsCited),
		"changed":   flag(match.WasChanged),
		"header":    flag(line.IsHeader),
		"continues": flag(line.Continues),
		"length":    math.Log(float64(min(max(len(line.Code), 1), 100))),
	}
}

func computeLine(facts *Facts) func(int, Setter) {
	weigh := IssueLineWeights.LogOdds()
	logOdds := make([]float64, len(facts.Candidates))
	sums := make([]float64, len(facts.Functions))
	sizes := make([]float64, len(facts.Functions))
	for i, candidate := range facts.Candidates {
		logOdds[i] = weigh(IssueLineFeatures(facts, i))
		sums[candidate.Function] += math.Exp(logOdds[i])
		sizes[candidate.Function]++
	}
	return func(i int, set Setter) {
		function := facts.Candidates[i].Function
		set("odds", logOdds[i]-math.Log(sums[function]/sizes[function]))
		set("rivals", math.Log(sizes[function]))
	}
}

func lineReason(facts *Facts, candidate int) string {
	switch match := facts.LineMatches[candidate]; {
	case match.IsQuoted:
		return "the report quotes this line"
	case match.HasMessage:
		return "the report quotes this line's message"
	case match.IsCited:
		return "the report has this line's number"
	case match.SharesPhrase:
		return "the report quotes words of this line"
	}
	return ""
}

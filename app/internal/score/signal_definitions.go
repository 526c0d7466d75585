package score

import (
	"math"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// Coverage says nothing of a constant, a pattern or a table, which runs when its file is loaded or never.
func init() {
	Register(&Signal{
		Name:    "definitions",
		Meaning: "For a constant or a table, the code that reads it and what it shares with the failing tests' input",
		Order:   27,
		Needs:   NeedsTests,
		Features: []string{
			"words",   // the share of its words that are in the failing tests' strings, names or messages
			"string",  // so is one of its strings, whole
			"pattern", // it has a regular expression
			"reader",  // the log of the spectrum's best score of a line that reads it, against the best of any function's
			"ran",     // the share of the failing tests that ran it, which a test does merely by being the first to load it
		},
		Compute: computeDefinitions,
		Reason:  definitionsReason,
	})
}

func computeDefinitions(facts *Facts) func(int, Setter) {
	var parts []string
	for _, test := range facts.Tests.Failing {
		parts = append(parts, test.Name, test.Message)
		parts = append(parts, source.StringLiteral.FindAllString(test.Code, -1)...)
	}
	input := strings.Join(parts, "\n")
	words := source.WordsOf(input)
	isInInput := func(quoted string) bool {
		text := quoted[1 : len(quoted)-1]
		return len(text) > 1 && strings.Contains(input, text)
	}
	scoreOfReaders := scoresOfReaders(facts)
	return func(i int, set Setter) {
		candidate := facts.Candidates[i]
		if candidate.Defines == "" {
			return
		}
		set("reader", math.Log(0.05+scoreOfReaders[candidate.Defines]))
		set("ran", facts.Tests.Counts[i].FailingShare())
		set("words", source.WordsOf(candidate.Code).ShareIn(words))
		set("string", flag(slices.ContainsFunc(source.StringLiteral.FindAllString(candidate.Code, -1), isInInput)))
		set("pattern", flag(patternSyntax.MatchString(candidate.Code)))
	}
}

// scoresOfReaders gives, by name, the best score in the spectrum of a function's line that has it, from 0 to 1. A
// definition passes most of its score on to the names in it.
func scoresOfReaders(facts *Facts) map[string]float64 {
	const passedOn, mostSteps = 0.8, 2
	scores := map[string]float64{}
	raise := func(code string, score float64) {
		for name := range source.EachWord(code) {
			scores[name] = max(scores[name], score)
		}
	}
	best := 1e-9
	for i, candidate := range facts.Candidates {
		if !facts.functionOf(i).IsOutside {
			score := facts.Tests.Formula.Score(facts.Tests.Counts[i])
			best = max(best, score)
			raise(candidate.Code, score)
		}
	}
	for range mostSteps {
		for _, candidate := range facts.Candidates {
			if candidate.Defines != "" {
				raise(candidate.Code, passedOn*scores[candidate.Defines])
			}
		}
	}
	for name := range scores {
		scores[name] /= best
	}
	return scores
}

func definitionsReason(facts *Facts, candidate int) string {
	name := facts.Candidates[candidate].Defines
	if name == "" || facts.Tests.Counts[candidate].Failing > 0 {
		return ""
	}
	return "it defines `" + name + "`"
}

package score

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// Coverage says nothing of a constant, a pattern or a table, which runs when its file is loaded or never.
func init() {
	Register(&Signal{
		Name:    "definitions",
		Meaning: "For a constant or a table, what it shares with the failing tests' input",
		Order:   27,
		Needs:   NeedsTests,
		Features: []string{
			"words",   // the share of its words that are in the failing tests' strings, names or messages
			"string",  // so is one of its strings, whole
			"pattern", // it has a regular expression
		},
		Compute: computeDefinitions,
		Reason:  definitionsReason,
	})
}

var stringLiteral = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`\n]*`")

func computeDefinitions(facts *Facts) func(int, Setter) {
	var parts []string
	for _, test := range facts.Tests.Failing {
		parts = append(parts, test.Name, test.Message)
		parts = append(parts, stringLiteral.FindAllString(test.Code, -1)...)
	}
	input := strings.Join(parts, "\n")
	words := source.WordsOf(input)
	isInInput := func(quoted string) bool {
		text := quoted[1 : len(quoted)-1]
		return len(text) > 1 && strings.Contains(input, text)
	}
	return func(i int, set Setter) {
		candidate := facts.Candidates[i]
		if candidate.Defines == "" {
			return
		}
		set("words", source.WordsOf(candidate.Code).ShareIn(words))
		set("string", flag(slices.ContainsFunc(stringLiteral.FindAllString(candidate.Code, -1), isInInput)))
		set("pattern", flag(patternSyntax.MatchString(candidate.Code)))
	}
}

func definitionsReason(facts *Facts, candidate int) string {
	name := facts.Candidates[candidate].Defines
	if name == "" || facts.Tests.Counts[candidate].Failing > 0 {
		return ""
	}
	return "it defines `" + name + "`"
}

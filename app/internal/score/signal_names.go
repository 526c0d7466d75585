package score

import (
	"maps"
	"math"
	"path"
	"strings"

	"bugmap/app/internal/source"
)

func init() {
	Register(&Signal{
		Name: "names", Meaning: "The words that it shares with the failing tests", Order: 25, Needs: NeedsTests,
		Features: []string{
			"file",             // the share of its file's name that is in a failing test's, unless past commits say more
			"name_in_function", // the log of the BM25 score of its function's text, for the failing tests' names
			"name_nearby",      // the log of the rarity of the terms of those names that the lines around it have
			"code_nearby",      // the same, of the failing tests' code
			"message_in_line",  // the same, of their messages and the line alone
		},
		Compute: computeNames,
	})
}

func termsOfTests(tests []FailingTest, part func(FailingTest) string) map[string]int {
	terms := map[string]int{}
	for _, test := range tests {
		maps.Copy(terms, source.TermsOf(part(test)))
	}
	delete(terms, "test")
	return terms
}

func computeNames(facts *Facts) func(int, Setter) {
	const linesBefore, linesAfter = 3, 2
	names := termsOfTests(facts.Tests.Failing, func(t FailingTest) string { return t.Name })
	code := termsOfTests(facts.Tests.Failing, func(t FailingTest) string { return t.Code })
	messages := termsOfTests(facts.Tests.Failing, func(t FailingTest) string { return t.Message })
	wordsOfFiles := source.Words{}
	for _, test := range facts.Tests.Failing {
		wordsOfFiles.Add(path.Base(path.Dir(test.File)), strings.TrimSuffix(path.Base(test.File), path.Ext(test.File)))
	}
	index := newTextIndex(facts)
	ofFunction := make([]float64, len(facts.Functions))
	for i := range ofFunction {
		ofFunction[i] = math.Log1p(index.bm25(i, names))
	}
	return func(i int, set Setter) {
		candidate := facts.Candidates[i]
		file := facts.functionOf(i).File
		nearby := source.TermsOf(
			file.Lines(max(candidate.Line-linesBefore, 1), min(candidate.Line+linesAfter, file.LineCount())),
		)
		if facts.Past == nil {
			set("file", source.WordsOf(source.Stem(file.Path)).ShareIn(wordsOfFiles))
		}
		set("name_in_function", ofFunction[candidate.Function])
		set("name_nearby", math.Log1p(index.sharedRarity(nearby, names)))
		set("code_nearby", math.Log1p(index.sharedRarity(nearby, code)))
		set("message_in_line", math.Log1p(index.sharedRarity(source.TermsOf(candidate.Code), messages)))
	}
}

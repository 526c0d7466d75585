package score

import (
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

func init() {
	Register(&Signal{
		Name: "names", Meaning: "The words that it shares with the failing tests", Order: 25, Needs: NeedsTests,
		Features: []string{
			"function",          // the share of its function's words that are in a failing test's name
			"file",              // the same, of its file and the test's
			"called_by_test",    // a failing test's code names its function
			"words_of_line",     // the log of how many rare words it shares with the failing tests' code and messages
			"words_of_function", // the same, of its function
		},
		Compute: computeNames,
	})
}

// testWords is what the failing tests say.
type testWords struct {
	// ofNames are in their names, ofFiles in their files' paths, and ofAll in their names, code and messages.
	ofNames, ofFiles, ofAll source.Words
	// identifiers are those of their code, whole.
	identifiers map[string]bool
}

func wordsOfTests(tests []FailingTest) testWords {
	words := testWords{source.Words{}, source.Words{}, source.Words{}, map[string]bool{}}
	for _, test := range tests {
		words.ofNames.Add(test.Name)
		words.ofFiles.Add(path.Base(path.Dir(test.File)), strings.TrimSuffix(path.Base(test.File), path.Ext(test.File)))
		words.ofAll.Add(test.Name, test.Code, test.Message)
		for _, name := range source.Identifier.FindAllString(test.Code, -1) {
			words.identifiers[name] = true
		}
	}
	return words
}

// computeNames counts a word for more, the fewer of the functions have it.
func computeNames(facts *Facts) func(int, Setter) {
	tests := wordsOfTests(facts.Tests.Failing)
	ofFunctions := make([]source.Words, len(facts.Functions))
	for i := range ofFunctions {
		ofFunctions[i] = source.Words{}
	}
	for _, candidate := range facts.Candidates {
		ofFunctions[candidate.Function].Add(candidate.Code)
	}
	functionsWith := map[string]float64{}
	for _, words := range ofFunctions {
		for word := range words {
			functionsWith[word]++
		}
	}
	shared := func(words source.Words) (sum float64) {
		for _, word := range slices.Sorted(maps.Keys(words)) {
			if tests.ofAll[word] {
				sum += math.Log(float64(len(ofFunctions)) / functionsWith[word])
			}
		}
		return math.Log1p(sum)
	}
	sharedByFunction := make([]float64, len(ofFunctions))
	for i, words := range ofFunctions {
		sharedByFunction[i] = shared(words)
	}
	return func(i int, set Setter) {
		function := facts.functionOf(i)
		_, ownName := function.splitName()
		set("function", source.WordsOf(function.Name).ShareIn(tests.ofNames))
		set("file", source.WordsOf(source.Stem(function.File.Path)).ShareIn(tests.ofFiles))
		set("called_by_test", flag(tests.identifiers[ownName]))
		set("words_of_line", shared(source.WordsOf(facts.Candidates[i].Code)))
		set("words_of_function", sharedByFunction[facts.Candidates[i].Function])
	}
}

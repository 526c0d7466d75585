package score

import (
	"fmt"
	"math"
	"slices"
)

// A test is mostly changed together with the code that it tests, and fixes come back to the same places.
func init() {
	Register(&Signal{
		Name: "past", Meaning: "The commits that changed it with the failing tests, or that speak of what they test",
		Order: 29, Needs: NeedsPast,
		Features: []string{
			"line_with_test",     // the log of how many commits changed it and a failing test's file, large ones counting less
			"function_with_test", // the same, of its function
			"file_with_test",     // the same, of its file, with old commits counting less too
			"function_subject",   // the log of how well the subjects of its function's commits match the tests' names
		},
		Compute: computePast, Reason: pastReason,
	})
}

func computePast(facts *Facts) func(int, Setter) {
	// A commit of one file and its test counts 1, and so does one rare word.
	const usualFiles, usualRarity, recentCommits = 2, 5, 10
	lineWithTest := make([]float64, len(facts.Candidates))
	functionWithTest := make([]float64, len(facts.Functions))
	functionSubject := make([]float64, len(facts.Functions))
	fileWithTest := map[string]float64{}
	for _, commit := range facts.Past {
		files := float64(commit.Files)
		withTest := flag(commit.ChangesTest) * usualFiles / files
		match := commit.Rarity / usualRarity
		for _, i := range commit.Candidates {
			lineWithTest[i] += withTest
		}
		for _, function := range commit.Functions {
			functionWithTest[function] += withTest
			functionSubject[function] += match * match / math.Sqrt(float64(len(commit.Functions)))
		}
		for _, path := range commit.Paths {
			fileWithTest[path] += flag(commit.ChangesTest) / math.Sqrt(files*(1+float64(commit.Age)/recentCommits))
		}
	}
	return func(i int, set Setter) {
		function := facts.Candidates[i].Function
		set("line_with_test", math.Log1p(lineWithTest[i]))
		set("function_with_test", math.Log1p(functionWithTest[function]))
		set("file_with_test", math.Log1p(fileWithTest[facts.Functions[function].File.Path]))
		set("function_subject", math.Log1p(functionSubject[function]))
	}
}

func pastReason(facts *Facts, candidate int) string {
	for _, commit := range facts.Past {
		_, isNear := slices.BinarySearch(commit.Candidates, candidate)
		if isNear && commit.ChangesTest {
			return fmt.Sprintf(
				"commit %.9s changed lines here or nearby, together with a failing test's file",
				commit.ID,
			)
		}
	}
	return ""
}

package repair

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// misspeltName changes a word to one that is spelt nearly alike. Its odds were set by judgement.
const misspeltName sdk.EditKind = "misspelt_name"

// vocabulary counts the words of the suspect files, and of the failing tests' code and messages.
type vocabulary struct {
	counts map[string]int
	sorted []string
	// complainedOf has the words in the first lines of the errors that passed through a suspect.
	complainedOf map[string]bool
}

func newVocabulary(facts *diagnose.Facts, failing []*diagnose.Test) *vocabulary {
	v := &vocabulary{counts: map[string]int{}, complainedOf: map[string]bool{}}
	add := func(text string) {
		for word := range source.EachWord(text) {
			v.counts[word]++
		}
	}
	for _, f := range facts.Files {
		add(strings.Join(f.CodeLines(f.Outline), "\n"))
	}
	for _, test := range failing {
		add(test.Code)
		headline, _, _ := strings.Cut(test.Message, "\n")
		isError := len(test.Frames) > 0 && !facts.IsInTests(test.Frames[0])
		for word := range source.EachWord(headline) {
			v.complainedOf[word] = v.complainedOf[word] || isError
			v.counts[word] = max(v.counts[word], 1) // it may be a suggestion, as Python's "Did you mean"
		}
	}
	v.sorted = slices.Sorted(maps.Keys(v.counts))
	return v
}

// spellingEdits tries the words that an error complains of, and those that occur nowhere else.
func (v *vocabulary) spellingEdits(f *fileCode, first, last int) (edits []proposedEdit) {
	const most, oddsIfComplainedOf, oddsIfUnique, shareIfRarer = 2, 0.3, 0.02, 0.3
	for line := first; line <= last; line++ {
		start := f.LineSpan(line).Start
		for word, end := range source.EachWord(f.Line(line)) {
			isSuspicious := v.counts[word] <= 1 || v.complainedOf[word]
			if !isSuspicious || countWord(f.code[line], word) == 0 {
				continue
			}
			span := source.Span{Start: start + end - len(word), End: start + end}
			alike := v.speltLike(word)
			for _, other := range alike[:min(len(alike), most)] {
				odds := oddsIfUnique
				if v.complainedOf[word] {
					odds = oddsIfComplainedOf
				}
				if v.counts[other] < v.counts[word] {
					odds *= shareIfRarer
				}
				edits = append(edits, proposedEdit{source.Edit{Span: span, Replacement: other}, misspeltName, odds})
			}
		}
	}
	return edits
}

// speltLike gives the words that differ from one in one letter, in the order of two, or in case and underscores.
// The commonest is first.
func (v *vocabulary) speltLike(word string) (alike []string) {
	const shortest = 4
	if _, isNumber := numberIn(word); isNumber || len(word) < shortest {
		return nil
	}
	letters := func(text string) []rune { return slices.Sorted(slices.Values([]rune(text))) }
	plain := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "")) }
	ownLetters := letters(word)
	ownPlain := plain(word)
	for _, other := range v.sorted {
		if other == word || max(len(other)-len(word), len(word)-len(other)) > 2 {
			continue
		}
		distance := levenshtein.ComputeDistance(word, other)
		isSwapped := distance == 2 && slices.Equal(ownLetters, letters(other))
		if distance == 1 || isSwapped || ownPlain == plain(other) {
			alike = append(alike, other)
		}
	}
	slices.SortStableFunc(alike, func(a, b string) int { return v.counts[b] - v.counts[a] })
	return alike
}

package search

import (
	"regexp"
	"strings"

	"bugmap/app/internal/source"
)

// testAffix is what the name of a file of tests adds to that of its code.
var testAffix = regexp.MustCompile(`^tests?|(tests?|spec)$`)

// matchTests finds the passages of tests that match the report best, and credits the files that theirs are named after.
func (s *search) matchTests() {
	const passageLines, mostPassages = 15, 10
	var passages []tally
	var files []*document
	for _, d := range s.tests {
		for line := 1; line <= d.lastLine(); line += passageLines {
			passages = append(passages, s.query.count(d.wordsOn(line, line+passageLines-1)))
			files = append(files, d)
		}
	}
	relevance := relative(passages, s.query.weigh(s.stressed, s.query.rarityAmong(passages)))
	byName := map[string]float64{}
	for place, i := range best(relevance, mostPassages) {
		name := strings.Trim(testAffix.ReplaceAllString(source.Stem(files[i].Path), ""), "_.-")
		byName[name] += relevance[i] / float64(place+2)
	}
	for i, u := range s.result.units {
		s.result.matches[i].Tested = byName[source.Stem(u.document.Path)]
	}
}

package search

import (
	"slices"
	"strings"
)

// phrase is three words in a row.
type phrase [3]word

// quotations are the phrases and the lines of a report. A message is found by the words between its placeholders.
type quotations struct {
	vocabulary *vocabulary
	// hasWord is by word, and saves most look-ups of phrases.
	hasWord []bool
	phrases map[phrase]bool
	lines   map[string]bool
}

func (s *search) findQuotations() *quotations {
	const shortestLine = 15
	q := &quotations{
		vocabulary: s.vocabulary, hasWord: make([]bool, len(s.vocabulary.spellings)),
		phrases: map[phrase]bool{}, lines: map[string]bool{},
	}
	for _, w := range s.all {
		q.hasWord[w] = true
	}
	for _, line := range slices.Concat(s.issue.lines(), s.issue.quoted) {
		q.eachPhrase(s.vocabulary.wordsOf(line), func(p phrase) { q.phrases[p] = true })
		// A diff, a debugger or a notebook puts marks and numbers before a line.
		line = strings.TrimSpace(strings.TrimLeft(line, " \t-+>|0123456789"))
		if len(line) >= shortestLine {
			q.lines[line] = true
		}
	}
	return q
}

// eachPhrase visits the phrases that are made of the report's words, and that have at least two terms.
func (q *quotations) eachPhrase(words []word, visit func(phrase)) {
	has := func(i int) bool { return i >= 0 && int(words[i]) < len(q.hasWord) && q.hasWord[words[i]] }
	terms := func(i int) int { return len(q.vocabulary.termsOf[words[i]]) }
	for i := range words {
		if has(i) && has(i-1) && has(i-2) && terms(i-2)+terms(i-1)+terms(i) > 1 {
			visit(phrase(words[i-2 : i+1]))
		}
	}
}

// phrasesIn gives the report's phrases that a text has, each once.
func (q *quotations) phrasesIn(words []word) (found []phrase) {
	seen := map[phrase]bool{}
	q.eachPhrase(words, func(p phrase) {
		if q.phrases[p] && !seen[p] {
			seen[p] = true
			found = append(found, p)
		}
	})
	return found
}

func (q *quotations) linesIn(u *unit) (found []string) {
	for _, line := range u.lines {
		if text := strings.TrimSpace(u.document.Line(line)); q.lines[text] {
			found = append(found, text)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (s *search) matchQuotations() {
	r := s.result
	r.quotations = s.findQuotations()
	triples := shareOut(r.units, func(u *unit) []phrase { return r.quotations.phrasesIn(u.words) })
	lines := shareOut(r.units, r.quotations.linesIn)
	for i := range r.units {
		r.matches[i].Mentions.Triples = triples[i]
		r.matches[i].Mentions.Lines = lines[i]
	}
}

// shareOut divides one point for each item among the units that have it, and gives each unit's sum.
func shareOut[T comparable](units []*unit, itemsOf func(*unit) []T) []float64 {
	items := make([][]T, len(units))
	holders := map[T]float64{}
	for i, u := range units {
		items[i] = itemsOf(u)
		for _, item := range items[i] {
			holders[item]++
		}
	}
	sums := make([]float64, len(units))
	for i := range units {
		for _, item := range items[i] {
			sums[i] += 1 / holders[item]
		}
	}
	return sums
}

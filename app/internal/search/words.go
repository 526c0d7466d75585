package search

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"bugmap/app/internal/score"
)

// matchWords compares the report's terms with each unit's.
func (s *search) matchWords(files map[*document]*fileMatch) {
	q := s.query
	r := s.result
	var texts, conditions []tally
	for _, u := range r.units {
		texts = append(texts, q.count(u.words))
		conditions = append(conditions, q.count(u.conditionWords))
	}
	r.weights = q.weigh(s.stressed, s.rarity)
	byText := relative(texts, q.weigh(slices.Compact(slices.Sorted(slices.Values(s.all))), s.rarity))
	byQuoted := relative(texts, q.weigh(s.wordsOf(s.issue.quoted), s.rarity))
	byConditions := relative(conditions, r.weights)
	byPassage := s.bestPassages(byText)
	for i, u := range r.units {
		file := files[u.document]
		r.matches[i].Words = score.WordMatch{
			Text: byText[i], Quoted: byQuoted[i], Conditions: byConditions[i], Passage: byPassage[i],
			File: file.textByTitle, FileText: file.text, Shared: s.sharedWords(texts[i]),
		}
	}
	s.matchCoverage()
	s.matchNames()
	r.baseline = bm25(texts, s.plainWeights())
}

// matchCoverage measures how much of the report each unit has, counting its type and its path. Unlike BM25 it gives
// nothing for a repeated term, and so finds the one function in which all the terms meet.
func (s *search) matchCoverage() {
	q := s.query
	r := s.result
	var wholes []tally
	for _, u := range r.units {
		wholes = append(wholes, q.count(slices.Concat(u.words, u.qualifiedName())))
	}
	ofTitle := q.weigh(s.title, s.rarity)
	ofProse := q.count(slices.Concat(s.title, s.wordsOf(s.issue.prose))).keep(r.weights)
	ofSample := q.count(s.wordsOf(s.issue.code)).keep(ofProse)
	wholeTitle := max(floats.Sum(ofTitle), 1e-9)
	wholeReport := max(floats.Sum(r.weights), 1e-9)
	byProse := relativeSums(wholes, ofProse)
	bySample := relativeSums(wholes, ofSample)
	for i, whole := range wholes {
		words := &r.matches[i].Words
		words.TitleCovered = whole.sum(ofTitle) / wholeTitle
		words.Covered = whole.sum(r.weights) / wholeReport
		words.PassageCovered = words.Passage * r.bestPassage / wholeReport
		words.Terms = len(whole.numbers)
		words.ProseCovered = byProse[i]
		words.SampleCovered = bySample[i]
	}
}

// plainWeights are those of BM25 alone.
func (s *search) plainWeights() []float64 {
	weights := make([]float64, len(s.query.terms))
	counted := s.query.count(s.vocabulary.wordsOf(s.Issue))
	for i, number := range counted.numbers {
		weights[number] = s.rarity[number] * counted.counts[i]
	}
	return weights
}

// bestPassages gives each unit the weight of the terms in its best four lines, against the best of all.
func (s *search) bestPassages(byText []float64) []float64 {
	const leastWorthLooking = 0.15
	r := s.result
	weights := make([]float64, len(r.units))
	for i, u := range r.units {
		for j := 0; j < len(u.lines) && byText[i] >= leastWorthLooking; j += 2 {
			weights[i] = max(weights[i], s.query.count(u.document.wordsOn(u.lines[j], u.lines[j]+3)).sum(r.weights))
		}
	}
	r.bestPassage = max(slices.Max(weights), 1e-9)
	return againstBest(weights)
}

// sharedWords gives the report's words for the terms of a text that count most.
func (s *search) sharedWords(text tally) []string {
	const most = 3
	var words []string
	weights := make([]float64, len(text.numbers))
	for i, number := range text.numbers {
		weights[i] = s.result.weights[number]
	}
	for _, i := range best(againstBest(weights), 2*most) {
		words = append(words, s.query.spellings[text.numbers[i]])
	}
	isPartOfAnother := func(part string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return w != part && slices.Contains(partsOf(w), part) })
	}
	whole := slices.DeleteFunc(slices.Clone(words), isPartOfAnother)
	return whole[:min(most, len(whole))]
}

package search

import (
	"slices"
	"strings"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// matchWords compares the report's terms with each unit's.
func (s *search) matchWords(files map[*document]*fileMatch) {
	q := s.query
	r := s.result
	var texts, codes, names, owners []tally
	for _, u := range r.units {
		texts = append(texts, q.count(u.words))
		codes = append(codes, q.count(u.uses))
		names = append(names, q.count([]word{u.nameWord}))
		owners = append(owners, q.count([]word{u.ownerWord}))
	}
	r.weights = q.weigh(s.stressed, s.rarity)
	titleWeights := q.weigh(s.title, s.rarity)
	byText := relative(texts, q.weigh(slices.Compact(slices.Sorted(slices.Values(s.all))), s.rarity))
	byTitle := relative(codes, titleWeights)
	byProse := relative(texts, q.weigh(s.wordsOf(s.issue.prose), s.rarity))
	byQuoted := relative(texts, q.weigh(s.wordsOf(s.issue.quoted), s.rarity))
	byName := relative(names, r.weights)
	byOwner := relative(owners, r.weights)
	byPassage := s.bestPassages(byText)
	nameHolds := s.termsInside(titleWeights, func(u *unit) string { return u.name })
	pathHolds := s.termsInside(titleWeights, func(u *unit) string { return source.Stem(u.document.Path) })
	for i, u := range r.units {
		file := files[u.document]
		r.matches[i].Words = score.WordMatch{
			Text: byText[i], Title: byTitle[i], Prose: byProse[i], Quoted: byQuoted[i], Passage: byPassage[i],
			Name: byName[i], Owner: byOwner[i],
			NameShare: names[i].sum(q.novelty) / float64(max(len(s.vocabulary.termsOf[u.nameWord]), 1)),
			File:      file.textByTitle, Path: file.pathByTitle, FileText: file.text,
			NameHolds: nameHolds[i], PathHolds: pathHolds[i], Shared: s.sharedWords(texts[i]),
		}
	}
	r.baseline = bm25(texts, s.plainWeights())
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

// termsInside weighs the terms that stand inside some name of each unit, or that start with all of it.
func (s *search) termsInside(weights []float64, nameOf func(*unit) string) []float64 {
	const shortest, mostTerms = 4, 30
	sums := make([]float64, len(s.result.units))
	numbers := descending(weights)
	numbers = numbers[:min(mostTerms, len(numbers))]
	for i, u := range s.result.units {
		name := strings.ToLower(nameOf(u))
		for _, number := range numbers {
			stem := s.vocabulary.stems[s.query.terms[number]]
			if min(len(stem), len(name)) >= shortest &&
				(strings.Contains(name, stem) || strings.HasPrefix(stem, name)) {
				sums[i] += weights[number]
			}
		}
	}
	return againstBest(sums)
}

// sharedWords gives the report's words for the terms of a text that count most.
func (s *search) sharedWords(text tally) (words []string) {
	const most = 3
	weights := make([]float64, len(text.numbers))
	for i, number := range text.numbers {
		weights[i] = s.result.weights[number]
	}
	for _, i := range best(againstBest(weights), 2*most) {
		spelling := s.query.spellings[text.numbers[i]]
		if len(words) < most && !slices.Contains(words, spelling) {
			words = append(words, spelling)
		}
	}
	return words
}

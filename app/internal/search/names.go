package search

import (
	"math"
	"slices"
)

// matchNames compares the report's terms with each unit's name, type and path.
func (s *search) matchNames() {
	q := s.query
	r := s.result
	var qualifiedNames, owners []tally
	for _, u := range r.units {
		qualifiedNames = append(qualifiedNames, q.count(u.qualifiedName()))
		owners = append(owners, q.count([]word{u.ownerWord}))
	}
	byQualifiedName := relativeSums(qualifiedNames, q.weigh(s.stressed, q.rarityAmong(qualifiedNames)))
	byOwner := relative(owners, r.weights)
	unnamedPaths := s.unnamedPaths()
	title := q.count(s.title)
	for i, u := range r.units {
		name := q.count([]word{u.nameWord})
		place := q.count(u.place())
		isNewInTitle := func(number int32) bool { return title.has(number) && !place.has(number) }

		words := &r.matches[i].Words
		words.QualifiedName = byQualifiedName[i]
		words.Owner = byOwner[i]
		words.NameShare = name.sum(q.novelty) / float64(max(len(s.vocabulary.termsOf[u.nameWord]), 1))
		words.NameAndPlace = slices.ContainsFunc(name.numbers, isNewInTitle) &&
			slices.ContainsFunc(place.numbers, title.has)
		words.UnnamedPath = unnamedPaths[u.document]
	}
}

// unnamedPaths adds up, for each ranked file, the rarity of its path's terms that the report lacks. A report on a driver
// or a dialect says which one it is about.
func (s *search) unnamedPaths() map[*document]float64 {
	termsOf := map[*document][]term{}
	holders := map[term]float64{}
	for _, d := range s.result.documents {
		termsOf[d] = s.vocabulary.distinctTerms(d.pathWords)
		for _, t := range termsOf[d] {
			holders[t] += float64(len(d.units))
		}
	}
	sums := map[*document]float64{}
	for d, terms := range termsOf {
		for _, t := range terms {
			if !s.query.has(t) {
				sums[d] += math.Log(float64(len(s.result.units)) / max(holders[t], 1))
			}
		}
	}
	return sums
}

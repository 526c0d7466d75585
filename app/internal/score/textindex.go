package score

import (
	"maps"
	"math"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// textIndex has the terms of each function, for a search among them.
type textIndex struct {
	terms         []map[string]int
	lengths       []float64
	meanLength    float64
	functionsWith map[string]float64
}

func newTextIndex(facts *Facts) *textIndex {
	outside := make([][]string, len(facts.Functions))
	for i, candidate := range facts.Candidates {
		if facts.functionOf(i).IsOutside {
			outside[candidate.Function] = append(outside[candidate.Function], candidate.Code)
		}
	}
	index := &textIndex{lengths: make([]float64, len(facts.Functions)), functionsWith: map[string]float64{}}
	for i, function := range facts.Functions {
		terms := source.TermsOf(function.Name + "\n" + function.Text + strings.Join(outside[i], "\n"))
		index.terms = append(index.terms, terms)
		for term, count := range terms {
			index.functionsWith[term]++
			index.lengths[i] += float64(count)
		}
		index.meanLength += index.lengths[i] / float64(len(facts.Functions))
	}
	return index
}

func (x *textIndex) rarity(term string) float64 {
	with := x.functionsWith[term]
	return math.Log1p((float64(len(x.terms)) - with + 0.5) / (with + 0.5))
}

// sharedTerms are sorted, so that sums over them are the same in every run.
func sharedTerms(terms, query map[string]int) []string {
	shared := slices.DeleteFunc(slices.Collect(maps.Keys(terms)), func(term string) bool { return query[term] == 0 })
	slices.Sort(shared)
	return shared
}

// bm25 has the usual parameters.
func (x *textIndex) bm25(function int, query map[string]int) (sum float64) {
	const k, b = 1.2, 0.75
	for _, term := range sharedTerms(x.terms[function], query) {
		count := float64(x.terms[function][term])
		sum += x.rarity(term) * count * (k + 1) / (count + k*(1-b+b*x.lengths[function]/x.meanLength))
	}
	return sum
}

func (x *textIndex) sharedRarity(terms, query map[string]int) (sum float64) {
	for _, term := range sharedTerms(terms, query) {
		sum += x.rarity(term)
	}
	return sum
}

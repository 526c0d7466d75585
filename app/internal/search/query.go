package search

import (
	"cmp"
	"math"
	"slices"
)

// query has the terms of a text, numbered from 0, and counts them in others.
type query struct {
	vocabulary *vocabulary
	terms      []term
	// numbers is by term: its number here plus 1, or 0.
	numbers []int32
	// novelty is by number. It is near 1 for most terms, and low for those that reports on any project have.
	novelty []float64
	// spellings is by number too. It has each term as the text first spells it.
	spellings []string
	// counts is scratch space for [query.count].
	counts []float64
}

// tally is how often a text has each term of a query, and its length in words.
type tally struct {
	numbers []int32
	counts  []float64
	length  float64
}

func newQuery(v *vocabulary, words []word) *query {
	q := &query{vocabulary: v, numbers: make([]int32, len(v.stems))}
	for _, w := range words {
		for _, t := range v.termsOf[w] {
			if q.numbers[t] == 0 {
				q.terms = append(q.terms, t)
				q.novelty = append(q.novelty, noveltyOf(v.stems[t]))
				q.spellings = append(q.spellings, v.spellingOf(w, t))
				q.numbers[t] = int32(len(q.terms))
			}
		}
	}
	q.counts = make([]float64, len(q.terms))
	return q
}

func (q *query) has(t term) bool { return int(t) < len(q.numbers) && q.numbers[t] != 0 }

func (q *query) count(words []word) tally {
	counted := tally{length: float64(len(words))}
	for _, w := range words {
		for _, t := range q.vocabulary.termsOf[w] {
			if !q.has(t) {
				continue
			}
			number := q.numbers[t] - 1
			if q.counts[number] == 0 {
				counted.numbers = append(counted.numbers, number)
			}
			q.counts[number]++
		}
	}
	counted.counts = make([]float64, len(counted.numbers))
	for i, number := range counted.numbers {
		counted.counts[i] = q.counts[number]
		q.counts[number] = 0
	}
	return counted
}

// rarityAmong gives the inverse document frequency of each term.
func (q *query) rarityAmong(tallies []tally) []float64 {
	rarity := make([]float64, len(q.terms))
	for _, t := range tallies {
		for _, number := range t.numbers {
			rarity[number]++
		}
	}
	for number, with := range rarity {
		rarity[number] = math.Log1p((float64(len(tallies)) - with + 0.5) / (with + 0.5))
	}
	return rarity
}

// weigh gives each term its weight for a part of the report: more if it is rare in the project, rare in reports, and
// repeated in that part.
func (q *query) weigh(part []word, rarity []float64) []float64 {
	weights := make([]float64, len(q.terms))
	counted := q.count(part)
	for i, number := range counted.numbers {
		weights[number] = rarity[number] * q.novelty[number] * (1 + math.Log(counted.counts[i]))
	}
	return weights
}

// sum adds up the weights of the terms that a text has.
func (t tally) sum(weights []float64) (sum float64) {
	for _, number := range t.numbers {
		sum += weights[number]
	}
	return sum
}

func (t tally) has(number int32) bool { return slices.Contains(t.numbers, number) }

// keep gives the weights of the terms that a text has, and 0 for the rest.
func (t tally) keep(weights []float64) []float64 {
	kept := make([]float64, len(weights))
	for _, number := range t.numbers {
		kept[number] = weights[number]
	}
	return kept
}

// bm25 scores each text. The weights are by number, and have the rarity in them.
func bm25(tallies []tally, weights []float64) []float64 {
	const k, b = 1.2, 0.75
	meanLength := 1e-9
	for _, t := range tallies {
		meanLength += t.length / float64(len(tallies))
	}
	scores := make([]float64, len(tallies))
	for i, t := range tallies {
		for j, number := range t.numbers {
			scores[i] += weights[number] * t.counts[j] * (k + 1) / (t.counts[j] + k*(1-b+b*t.length/meanLength))
		}
	}
	return scores
}

// againstBest divides scores by the highest, in place.
func againstBest(scores []float64) []float64 {
	best := 1e-9
	for _, score := range scores {
		best = max(best, score)
	}
	for i := range scores {
		scores[i] /= best
	}
	return scores
}

// relative gives BM25 scores against the best of them.
func relative(tallies []tally, weights []float64) []float64 {
	return againstBest(bm25(tallies, weights))
}

// relativeSums gives the weight of the terms that each text has, against the best of them.
func relativeSums(tallies []tally, weights []float64) []float64 {
	sums := make([]float64, len(tallies))
	for i, t := range tallies {
		sums[i] = t.sum(weights)
	}
	return againstBest(sums)
}

// descending gives the indexes of some scores, the highest first.
func descending(scores []float64) []int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

// best gives the indexes of the highest of some relative scores, without those that are far behind.
func best(scores []float64, most int) []int {
	const least = 0.2
	order := descending(scores)
	return slices.DeleteFunc(order[:min(most, len(order))], func(i int) bool { return scores[i] < least })
}

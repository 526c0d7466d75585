// Package sampling picks tokens from logits, and guesses the next ones from those before. It imports nothing else of
// bugmap.
package sampling

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// negligible is a gap in log-probability at which a whole vocabulary of tokens still weighs nothing.
const negligible = 20

// Sampler draws the tokens of one text. Each takes one random number, so a seed gives the same text in any batch.
type Sampler struct {
	temperature, topP float64
	random            *rand.Rand
	candidates        []candidate
}

type candidate struct {
	token  int32
	weight float64
}

// New makes a sampler. A temperature of 0 takes the likeliest token, and a topP of 0 or 1 leaves none out.
func New(temperature, topP float64, seed uint64) *Sampler {
	return &Sampler{temperature: temperature, topP: cmp.Or(topP, 1), random: rand.New(rand.NewPCG(seed, 0))}
}

// Pick draws a token. It fails if a logit is not finite.
func (s *Sampler) Pick(logits []float32) (token int32, finite bool) {
	highest := logits[0]
	for i, logit := range logits {
		if logit-logit != 0 {
			return 0, false
		} else if logit > highest {
			highest, token = logit, int32(i)
		}
	}
	if s.temperature == 0 {
		return token, true
	}
	nucleus, total := s.nucleus(logits, highest)
	mark := s.random.Float64() * total
	for _, c := range nucleus {
		mark -= c.weight
		if mark < 0 {
			return c.token, true
		}
	}
	return token, true
}

// nucleus gives the fewest likeliest tokens that weigh topP of the whole, and their weight.
func (s *Sampler) nucleus(logits []float32, highest float32) (nucleus []candidate, weight float64) {
	least, whole := highest-float32(negligible*s.temperature), 0.0
	s.candidates = s.candidates[:0]
	for i, logit := range logits {
		if logit >= least {
			c := candidate{int32(i), math.Exp(float64(logit-highest) / s.temperature)}
			s.candidates, whole = append(s.candidates, c), whole+c.weight
		}
	}
	if s.topP == 1 {
		return s.candidates, whole
	}
	// Tokens so light that all of them together could be left out need no sorting.
	light := min((1-s.topP)*whole/float64(len(s.candidates)), 1)
	nucleus = slices.DeleteFunc(s.candidates, func(c candidate) bool { return c.weight < light })
	slices.SortFunc(nucleus, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.token, b.token))
	})
	for i, c := range nucleus {
		weight += c.weight
		if weight >= s.topP*whole {
			return nucleus[:i+1], weight
		}
	}
	return nucleus, weight
}

// Draft guesses what follows a text: what followed the longest earlier run of its last tokens. The longer that run,
// the surer the guess, so the more tokens it gives.
func Draft(text []int32, most int) []int32 {
	const shortestRun, longestRun = 2, 32
	best, longest := 0, 0
	for next := 1; next < len(text); next++ {
		run := 0
		for run < min(next, longestRun) && text[next-1-run] == text[len(text)-1-run] {
			run++
		}
		if run >= longest {
			best, longest = next, run
		}
	}
	if longest < shortestRun {
		return nil
	}
	return text[best:min(best+min(longest-1, most), len(text))]
}

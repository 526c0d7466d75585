// Package stats measures rankings. Ties are always averaged, so a method gains nothing from the order
// of lines. It imports nothing else of bugmap.
package stats

import (
	"cmp"
	"slices"
)

// Ranked is one item of a ranking. Higher scores come first.
type Ranked struct {
	Score  float64
	Faulty bool
}

// Ranking is the scored items of one bug, in any order.
type Ranking []Ranked

// Highest is the best score of a ranking that is not empty.
func (r Ranking) Highest() float64 {
	return slices.MaxFunc(r, func(a, b Ranked) int { return cmp.Compare(a.Score, b.Score) }).Score
}

// group counts the items above a score, and those tied with it.
func (r Ranking) group(score float64) (above, tied, tiedFaulty int) {
	for _, item := range r {
		switch {
		case item.Score > score:
			above++
		case item.Score == score && item.Faulty:
			tied++
			tiedFaulty++
		case item.Score == score:
			tied++
		}
	}
	return above, tied, tiedFaulty
}

// firstFaulty is the group of the best faulty item. With none, all items are above it.
func (r Ranking) firstFaulty() (above, tied, tiedFaulty int) {
	best := -1
	for i, item := range r {
		if item.Faulty && (best < 0 || item.Score > r[best].Score) {
			best = i
		}
	}
	if best < 0 {
		return len(r), 0, 0
	}
	return r.group(r[best].Score)
}

// TopK is the chance that a faulty item is among the first k.
func (r Ranking) TopK(k int) float64 {
	above, tied, faulty := r.firstFaulty()
	allMiss := 1.0
	for drawn := range min(k-above, tied) {
		allMiss *= float64(max(tied-faulty-drawn, 0)) / float64(tied-drawn)
	}
	return 1 - allMiss
}

// FirstRank is the expected rank, from 1, of the first faulty item, or one past the end if there is none.
func (r Ranking) FirstRank() float64 {
	above, tied, faulty := r.firstFaulty()
	return float64(above) + float64(tied+1)/float64(faulty+1)
}

// FaultyInTop is the expected number of faulty items among the first k.
func (r Ranking) FaultyInTop(k int) (expected float64) {
	for _, item := range r {
		if item.Faulty {
			above, tied, _ := r.group(item.Score)
			expected += float64(min(max(k-above, 0), tied)) / float64(tied)
		}
	}
	return expected
}

// AUC is the chance that a positive scores above a negative, with a tie counting half.
func AUC(positives, negatives []float64) float64 {
	wins := 0.0
	for _, positive := range positives {
		for _, negative := range negatives {
			if positive > negative {
				wins++
			} else if positive == negative {
				wins += 0.5
			}
		}
	}
	return wins / float64(len(positives)*len(negatives))
}

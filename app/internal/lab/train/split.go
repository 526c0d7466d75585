package train

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"bugmap/app/internal/lab/corpus"
)

// heldBackShare is the part of the bugs that a split sets aside, as its denominator.
const heldBackShare = 6

func groupOf(bug corpus.Bug) string { return cmp.Or(bug.Group, bug.Project) }

func partition(bugs []corpus.Bug, isHeld func(corpus.Bug) bool) (kept, held []corpus.Bug) {
	for _, bug := range bugs {
		if isHeld(bug) {
			held = append(held, bug)
		} else {
			kept = append(kept, bug)
		}
	}
	return kept, held
}

// split holds back the projects that match the patterns or, with none, some drawn at random. With too
// few projects for that, it holds back the latest bugs of each.
func split(bugs []corpus.Bug, patterns []string, seed uint64) (kept, held []corpus.Bug, err error) {
	counts := map[string]int{}
	chosen := map[string]bool{}
	for _, bug := range bugs {
		counts[groupOf(bug)]++
	}
	groups := slices.Sorted(maps.Keys(counts))
	for _, pattern := range patterns {
		matched := false
		for _, group := range groups {
			if matches, _ := path.Match(strings.ToLower(pattern), strings.ToLower(group)); matches {
				chosen[group], matched = true, true
			}
		}
		if !matched {
			return nil, nil, fmt.Errorf("no project matches %q, which was to be held back", pattern)
		}
	}
	if len(patterns) == 0 {
		room := len(bugs) / heldBackShare
		for _, index := range rand.New(rand.NewPCG(seed, 0)).Perm(len(groups)) {
			if group := groups[index]; counts[group] <= room {
				chosen[group] = true
				room -= counts[group]
			}
		}
		if room > len(bugs)/heldBackShare/2 {
			kept, held = splitLatest(bugs)
			return kept, held, nil
		}
	}
	kept, held = partition(bugs, func(bug corpus.Bug) bool { return chosen[groupOf(bug)] })
	return kept, held, nil
}

// splitLatest holds back the first bugs of each project, which in a history are the latest. Planted
// faults are held back only where there are no others.
func splitLatest(bugs []corpus.Bug) (kept, held []corpus.Bug) {
	anyReal := slices.ContainsFunc(bugs, func(bug corpus.Bug) bool { return !bug.Synthetic })
	eligible := func(bug corpus.Bug) bool { return bug.Synthetic != anyReal }
	counts := map[string]int{}
	taken := map[string]int{}
	for _, bug := range bugs {
		if eligible(bug) {
			counts[bug.Project]++
		}
	}
	return partition(bugs, func(bug corpus.Bug) bool {
		if eligible(bug) {
			taken[bug.Project]++
		}
		return eligible(bug) && taken[bug.Project] <= counts[bug.Project]/heldBackShare
	})
}

// byPriority puts planted faults first, as only the reader can see those, and then fixes that came with a test.
func byPriority(a, b corpus.Bug) int {
	priority := func(bug corpus.Bug) int64 {
		rank := slices.Index([]bool{bug.Synthetic, bug.Tested, true}, true)
		return int64(rank)<<32 | int64(crc32.ChecksumIEEE([]byte(bug.Buggy)))
	}
	return cmp.Compare(priority(a), priority(b))
}

package corpus

import (
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
)

// Two texts are near-duplicates when most of the shorter's shingles, which are runs of words and symbols, are in the
// other.
const (
	shingleWords = 8
	// One shingle in shingleSample is kept, by its hash.
	shingleSample = 3
	minShingles   = 8
	mostlyShared  = 0.7
)

var wordOrSymbol = regexp.MustCompile(`[\pL\pN_]+|\S`)

// Words gives the words and symbols of a text.
func Words(text string) []string { return wordOrSymbol.FindAllString(text, -1) }

func shinglesOf(text string) (shingles []uint64) {
	words := Words(text)
	for i := range len(words) - shingleWords + 1 {
		hash := fnv.New64a()
		hash.Write([]byte(strings.Join(words[i:i+shingleWords], " ")))
		if sum := hash.Sum64(); sum>>32%shingleSample == 0 {
			shingles = append(shingles, sum)
		}
	}
	slices.Sort(shingles)
	return slices.Compact(shingles)
}

// Reserved is the bugs that training must exclude.
type Reserved struct {
	projects map[string]bool
	holders  map[uint64][]int32 // the texts that hold each shingle
	sizes    []int
}

// Reserve indexes bugs.
func Reserve(bugs []Bug) *Reserved {
	r := &Reserved{projects: map[string]bool{}, holders: map[uint64][]int32{}}
	for _, bug := range bugs {
		r.projects[strings.ToLower(bug.Project)] = bug.Project != ""
		shingles := shinglesOf(bug.Buggy)
		for _, shingle := range shingles {
			r.holders[shingle] = append(r.holders[shingle], int32(len(r.sizes)))
		}
		r.sizes = append(r.sizes, len(shingles))
	}
	return r
}

// HasProject reports whether a bug is from the project of a reserved one.
func (r *Reserved) HasProject(bug Bug) bool { return r.projects[strings.ToLower(bug.Project)] }

// HasText reports whether any text of a bug is a near-duplicate of a reserved one. Texts of a line or two are never
// that.
func (r *Reserved) HasText(bug Bug) bool {
	return len(r.sizes) > 0 &&
		slices.ContainsFunc([]string{bug.Buggy, bug.Fixed, bug.Bystander}, func(text string) bool {
			shingles := shinglesOf(text)
			shared := map[int32]int{}
			for _, shingle := range shingles {
				for _, holder := range r.holders[shingle] {
					shared[holder]++
					if fewer := min(len(shingles), r.sizes[holder]); fewer >= minShingles &&
						float64(shared[holder]) >= mostlyShared*float64(fewer) {
						return true
					}
				}
			}
			return false
		})
}

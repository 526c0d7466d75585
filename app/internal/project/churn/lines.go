package churn

import (
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// radius is how many lines from a change still count as near it.
const radius = 3

// hashLines hashes each line's text, without its indentation.
func hashLines(text string) (hashes []uint32) {
	rest := []byte(text)
	for line := range strings.Lines(text) {
		start := len(line) - len(strings.TrimLeft(line, source.Whitespace))
		hashes = append(hashes, crc32.ChecksumIEEE(rest[start:start+len(strings.Trim(line, source.Whitespace))]))
		rest = rest[len(line):]
	}
	return hashes
}

// nearChanges gives, each once, the lines of after whose surroundings are nowhere in before. Those are the new lines
// and the context of a diff, found in linear time.
func nearChanges(before, after []uint32) (near []uint32) {
	known := make(map[uint64]bool, len(before))
	for i := range before {
		known[surroundings(before, i)] = true
	}
	for i, line := range after {
		if !known[surroundings(after, i)] {
			near = append(near, line)
		}
	}
	slices.Sort(near)
	return slices.Compact(near)
}

func surroundings(lines []uint32, i int) (hash uint64) {
	const prime = 1099511628211
	for _, line := range lines[max(i-radius, 0):min(i+radius+1, len(lines))] {
		hash = (hash + uint64(line) + 1) * prime
	}
	return hash
}

// Changes says which commits changed each line of a file, or one near it. A commit is known by its age, which is its
// index in [History.Commits]. The zero value has no changes.
type Changes struct {
	// These are by line number. A line whose text stands twice in its file, as a lone brace does, says nothing.
	ages       [][]int
	isRepeated []bool
}

// changesOf takes the lines near each revision's changes, and the age of each revision.
func changesOf(file *source.File, near [][]uint32, ages []int) Changes {
	hashes := hashLines(file.Text)
	changes := Changes{ages: make([][]int, len(hashes)+1), isRepeated: make([]bool, len(hashes)+1)}
	lineOf := make(map[uint32]int, len(hashes))
	for i, hash := range hashes {
		if other, found := lineOf[hash]; found {
			changes.isRepeated[other] = true
			changes.isRepeated[i+1] = true
		}
		lineOf[hash] = i + 1
	}
	for revision, own := range near {
		for _, hash := range own {
			if line, found := lineOf[hash]; found && !changes.isRepeated[line] {
				changes.ages[line] = append(changes.ages[line], ages[revision])
			}
		}
	}
	return changes
}

// Mean is how many commits changed a typical one of some lines.
func (c Changes) Mean(lines []int) float64 {
	return c.meanBy(lines, func(int) float64 { return 1 })
}

// RecentMean is [Changes.Mean] with each commit counting less for its age.
func (c Changes) RecentMean(lines []int) float64 {
	const commitsToFade = 300 // by a factor of e
	return c.meanBy(lines, func(age int) float64 { return math.Exp(-float64(age) / commitsToFade) })
}

func (c Changes) meanBy(lines []int, weightOf func(age int) float64) float64 {
	sum := 0.0
	known := 0
	for _, line := range lines {
		if line >= len(c.ages) || c.isRepeated[line] {
			continue
		}
		known++
		for _, age := range c.ages[line] {
			sum += weightOf(age)
		}
	}
	return sum / float64(max(known, 1))
}

// agesOf gives the commits that changed any of some lines, each once.
func (c Changes) agesOf(lines []int) (ages []int) {
	for _, line := range lines {
		if line < len(c.ages) {
			ages = append(ages, c.ages[line]...)
		}
	}
	slices.Sort(ages)
	return slices.Compact(ages)
}

// LinesNear gives the lines of a file that stood at or near a change between two of its earlier versions.
func LinesNear(before, after string, file *source.File) []int {
	near := nearChanges(hashLines(before), hashLines(after))
	return changesOf(file, [][]uint32{near}, []int{0}).changedLines()
}

func (c Changes) changedLines() (lines []int) {
	for line, ages := range c.ages {
		if len(ages) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

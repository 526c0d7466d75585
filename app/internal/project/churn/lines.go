package churn

import (
	"hash/crc32"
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

// Counts has, by line number, how many commits changed a line or one near it. It is nil if none did.
type Counts []int

// unknown is the count of a line whose text appears twice in its file, as a lone brace does.
const unknown = -1

func countsOf(file *source.File, near []uint32) Counts {
	if len(near) == 0 {
		return nil
	}
	hashes := hashLines(file.Text)
	counts := make(Counts, len(hashes)+1)
	lineOf := make(map[uint32]int, len(hashes))
	for i, hash := range hashes {
		if other, found := lineOf[hash]; found {
			counts[other] = unknown
			counts[i+1] = unknown
		}
		lineOf[hash] = i + 1
	}
	for _, hash := range near {
		if line, found := lineOf[hash]; found && counts[line] != unknown {
			counts[line]++
		}
	}
	return counts
}

// Mean is the mean count of some lines.
func (c Counts) Mean(lines []int) float64 {
	sum, known := 0, 0
	for _, line := range lines {
		if line < len(c) && c[line] != unknown {
			sum += c[line]
			known++
		}
	}
	return float64(sum) / float64(max(known, 1))
}

// LinesNear gives the lines of a file that stood at or near a change between two of its earlier versions.
func LinesNear(before, after string, file *source.File) []int {
	return countsOf(file, nearChanges(hashLines(before), hashLines(after))).changedLines()
}

func (c Counts) changedLines() (lines []int) {
	for line, count := range c {
		if count > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"
)

// hashedForm has one kind of line end, and no spaces or tabs.
var hashedForm = strings.NewReplacer("\r\n", "\n", "\r", "\n", " ", "", "\t", "")

// lineHashes gives GitHub's primaryLocationLineHash for each line of a file, as it is stored. GitHub's upload action
// computes the same and warns of a difference, so this reads as Node does: in UTF-16 units, with a byte order mark
// kept.
func lineHashes(stored string) (hashes []string) {
	const (
		window    = 100 // units, from the start of a line
		base      = 37
		endOfFile = 0xffff
	)
	text, _ := unicode.UTF8.NewDecoder().String(stored) // it replaces what it cannot read, and never fails
	units := append(utf16.Encode([]rune(hashedForm.Replace(text))), endOfFile)
	padded := slices.Concat(units, make([]uint16, window))
	seen := map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range padded[start : start+window] {
			hash = hash*base + uint64(unit)
		}
		seen[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
	}
	return hashes
}

// findingHashes gives the hash of each finding's first line. It reads each file once.
func (r *Report) findingHashes() []string {
	indexes := map[string][]int{}
	for i, f := range r.Findings {
		indexes[f.Path] = append(indexes[f.Path], i)
	}
	hashes := make([]string, len(r.Findings))
	for path, inFile := range indexes {
		byLine := lineHashes(r.Audit.Sources[path].Stored())
		for _, i := range inFile {
			hashes[i] = byLine[r.storedLine(path, r.Findings[i].Line.Line)-1]
		}
	}
	return hashes
}

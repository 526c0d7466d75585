package findings

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A function in another file may share a name and one line with a decision's, and nothing else. So a decision also keeps
// short hashes of a few more lines of its function, its peers.

// peerHashes gives one for each other line of the function that owns a line, the longest line first. It leaves out the
// lines that name the function, as those of any namesake are alike.
func (f *File) peerHashes(at position) (hashes []string) {
	s := f.structure()
	region := s.regions[at.line]
	if region < 0 {
		return nil
	}
	function := s.outline.Functions[region]
	var texts []string
	for line := f.LineAt(function.Signature.End-1) + 1; line <= f.LineAt(function.End-1); line++ {
		// Words alone stay as they are under a formatter's quotes and commas.
		text := strings.Join(wordPattern.FindAllString(s.code[line], -1), " ")
		if text != "" && line != at.line && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	slices.SortStableFunc(texts, func(a, b string) int { return len(b) - len(a) })
	for _, text := range texts {
		hashes = append(hashes, fmt.Sprintf("%.2x", sha256.Sum256([]byte(text))))
	}
	return hashes
}

var wordPattern = regexp.MustCompile(`[\pL\pN_]+`)

// peersOf gives what a decision on a line keeps.
func (f *File) peersOf(at position) string {
	const mostPeers = 5
	hashes := f.peerHashes(at)
	return strings.Join(hashes[:min(len(hashes), mostPeers)], " ")
}

// hasPeers reports whether the function at a line has at least half of some peers, of which there may be none.
func (f *File) hasPeers(at position, peers string) bool {
	present := f.peerHashes(at)
	wanted := strings.Fields(peers)
	found := 0
	for _, hash := range wanted {
		if slices.Contains(present, hash) {
			found++
		}
	}
	return 2*found >= len(wanted)
}

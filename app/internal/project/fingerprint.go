package project

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/source"
)

// Fingerprints names each finding of a file by its function and its line's text, white space aside.
// So a name survives a move, a renamed file and a formatter, but not an edit of the line. Findings
// that are alike in both are told apart by their order in the file.
func Fingerprints(file *source.File, findings []evidence.Unit) []string {
	identities, linesOf := make([]string, len(findings)), map[string][]int{}
	for i, finding := range findings {
		identities[i] = finding.Function + "\n" + strings.Join(strings.Fields(file.Line(finding.Line.Line)), "")
		linesOf[identities[i]] = append(linesOf[identities[i]], finding.Line.Line)
	}
	fingerprints := make([]string, len(findings))
	for i, identity := range identities {
		earlier := 0
		for _, line := range linesOf[identity] {
			if line < findings[i].Line.Line {
				earlier++
			}
		}
		hash := sha256.Sum256(fmt.Appendf(nil, "%s\n%d", identity, earlier))
		fingerprints[i] = fmt.Sprintf("%x", hash[:12])
	}
	return fingerprints
}

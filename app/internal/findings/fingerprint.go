package findings

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// fingerprintOf identifies a line by its function and its text, ignoring white space. The ordinal tells equal ones
// apart.
func fingerprintOf(function, text string, ordinal int) string {
	hash := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%d", function, withoutSpaces(text), ordinal))
	return fmt.Sprintf("%x", hash[:12])
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// fingerprintsOf numbers the findings that have the same function and text by their order in the file.
func fingerprintsOf(file *source.File, findings []score.Unit) []string {
	identities := make([]string, len(findings))
	linesOf := map[string][]int{}
	for i, finding := range findings {
		identities[i] = finding.Function + "\n" + withoutSpaces(file.Line(finding.Line.Line))
		linesOf[identities[i]] = append(linesOf[identities[i]], finding.Line.Line)
	}
	fingerprints := make([]string, len(findings))
	for i, finding := range findings {
		earlier := 0
		for _, line := range linesOf[identities[i]] {
			if line < finding.Line.Line {
				earlier++
			}
		}
		fingerprints[i] = fingerprintOf(finding.Function, file.Line(finding.Line.Line), earlier)
	}
	return fingerprints
}

// unusedFingerprint gives a line the first fingerprint that is not taken.
func (f *File) unusedFingerprint(at position, taken map[string]bool) string {
	for ordinal := 0; ; ordinal++ {
		fingerprint := fingerprintOf(at.function, f.Line(at.line), ordinal)
		if !taken[fingerprint] {
			return fingerprint
		}
	}
}

// indexLines gives the lines that each fingerprint could stand for, under any ranking.
func (f *File) indexLines() map[string][]position {
	s := f.structure()
	twins := map[string][]position{}
	for line := 1; line <= f.LineCount(); line++ {
		if s.code[line] == "" {
			continue
		}
		for _, name := range s.names[line] {
			first := fingerprintOf(name, f.Line(line), 0)
			twins[first] = append(twins[first], position{line, name})
		}
	}
	index := make(map[string][]position, len(twins))
	for first, positions := range twins {
		index[first] = positions
		for ordinal := 1; ordinal < len(positions); ordinal++ {
			index[fingerprintOf(positions[0].function, f.Line(positions[0].line), ordinal)] = positions
		}
	}
	return index
}

// maxWrappedLines is how many lines a formatter is taken to make of one.
const maxWrappedLines = 10

var trailingComma = regexp.MustCompile(`,([)\]}])`)

// indexWrappedLines has the fingerprints that lines would have had before a formatter split them or changed their
// quotes. It serves entries that hold a fingerprint, but not the whole text of their line.
func (f *File) indexWrappedLines() map[string][]position {
	s := f.structure()
	index := map[string][]position{}
	for line := 1; line <= f.LineCount(); line++ {
		if s.code[line] == "" {
			continue
		}
		at := position{line, s.names[line][0]}
		joined := ""
		for last := line; last < line+maxWrappedLines && last <= f.LineCount(); last++ {
			if s.code[last] == "" {
				break
			}
			joined += withoutSpaces(f.Line(last))
			for text := range spellingsOf(joined) {
				fingerprint := fingerprintOf(at.function, text, 0)
				index[fingerprint] = append(index[fingerprint], at)
			}
		}
	}
	return index
}

// spellingsOf gives a text with each kind of quote, and with and without its optional punctuation.
func spellingsOf(text string) map[string]bool {
	spellings := map[string]bool{}
	for _, plain := range []string{text, trailingComma.ReplaceAllString(text, "$1"), strings.TrimRight(text, ",;")} {
		spellings[plain] = true
		spellings[strings.ReplaceAll(plain, `'`, `"`)] = true
		spellings[strings.ReplaceAll(plain, `"`, `'`)] = true
	}
	return spellings
}

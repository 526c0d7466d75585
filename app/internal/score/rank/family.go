package rank

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"

	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

const (
	// familyReach is how many lines on each side of two findings are compared.
	familyReach = 4
	// leastAlike is the share of their pairs of words that near-copies have in common, and leastPairs how many there must be.
	leastAlike, leastPairs = 0.7, 20
	// mostFounders bounds the comparisons of a finding whose line has a very common shape.
	mostFounders = 64
)

// founder is the best finding of what may become a family.
type founder struct {
	*report.Finding
	pairs []uint64 // nil until another finding has its shape
}

// FindFamilies gives the same Family to findings that one look can judge: their lines differ only in names and
// numbers, and the code around them is nearly the same. A copy with another operator stays apart, as that may be the
// fault. The findings are in their order of rank, and a family is named for the place of its best.
func FindFamilies(findings []report.Finding, fileOf func(path string) *source.File) {
	seed, byShape := maphash.MakeSeed(), map[string][]*founder{}
	for i := range findings {
		f := &findings[i]
		shape := shapeOf(fileOf(f.Path).Line(f.Line.Line))
		founders, own := byShape[shape], &founder{Finding: f}
		pairsOf := func(f *founder) []uint64 {
			if f.pairs == nil {
				f.pairs = pairsAround(fileOf(f.Path), f.Line.Line, seed)
			}
			return f.pairs
		}
		if at := slices.IndexFunc(founders, func(other *founder) bool { return areAlike(pairsOf(own), pairsOf(other)) && !other.overlaps(f) }); at >= 0 {
			best := founders[at]
			best.Family = fmt.Sprint(best.Path, ":", best.Line.Line)
			f.Family = best.Family
		} else if len(founders) < mostFounders {
			byShape[shape] = append(founders, own)
		}
	}
}

// overlaps is true of close neighbours, which are alike only because they have the same lines around them.
func (f *founder) overlaps(other *report.Finding) bool {
	return f.Path == other.Path && max(f.Line.Line-other.Line.Line, other.Line.Line-f.Line.Line) < familyReach
}

// eachWord visits the words and the marks of a text.
func eachWord(text string, visit func(word string, isMark bool)) {
	start := -1
	for i, character := range text + " " {
		if character == '_' || character > unicode.MaxASCII || unicode.IsLetter(character) || unicode.IsDigit(character) {
			if start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 {
			visit(text[start:i], false)
		}
		if start = -1; character > ' ' {
			visit(text[i:i+1], true)
		}
	}
}

// operatorWords are no names: a line with another of them does something else.
var operatorWords = strings.Fields("and or not in is")

func shapeOf(line string) string {
	var shape strings.Builder
	eachWord(line, func(word string, isMark bool) {
		if !isMark && !slices.Contains(operatorWords, word) {
			word = "w"
		}
		shape.WriteString(word)
	})
	return shape.String()
}

// pairsAround gives the hash of each pair of neighbouring words near a line, sorted and once each.
func pairsAround(file *source.File, line int, seed maphash.Seed) []uint64 {
	pairs, last := []uint64{}, uint64(0)
	eachWord(file.Lines(max(line-familyReach, 1), min(line+familyReach, file.LineCount())), func(word string, _ bool) {
		hash := maphash.String(seed, word)
		pairs, last = append(pairs, 31*last+hash), hash
	})
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

func areAlike(a, b []uint64) bool {
	shared, larger := 0, float64(max(len(a), len(b)))
	if float64(min(len(a), len(b))) < max(leastAlike*larger, leastPairs) {
		return false
	}
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return float64(shared) >= leastAlike*larger
}

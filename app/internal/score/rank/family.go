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
	// familyRadius is how many lines on each side of two findings are compared.
	familyRadius = 4
	// minSimilarity is the share of their word pairs that near-copies must have in common.
	minSimilarity = 0.7
	// minPairs is how many word pairs each must have.
	minPairs = 20
	// maxLeaders bounds the comparisons of a finding whose line has a very common shape.
	maxLeaders = 64
)

// leader is the best-ranked finding of a possible family of near-copies.
type leader struct {
	*report.Finding
	pairs []uint64 // nil until another finding has its shape
}

// FindFamilies gives the same Family to findings that are near-copies: their lines differ only in names and
// numbers, and the code around them is nearly the same. A copy with another operator stays apart, as that may be the
// fault. The findings are in their order of rank, and a family is named for the place of its best.
func FindFamilies(findings []report.Finding, fileOf func(path string) *source.File) {
	seed := maphash.MakeSeed()
	byShape := map[string][]*leader{}
	for i := range findings {
		f := &findings[i]
		shape := shapeOf(fileOf(f.Path).Line(f.Line.Line))
		leaders := byShape[shape]
		own := &leader{Finding: f}
		pairsOf := func(f *leader) []uint64 {
			if f.pairs == nil {
				f.pairs = pairsAround(fileOf(f.Path), f.Line.Line, seed)
			}
			return f.pairs
		}
		at := slices.IndexFunc(leaders, func(other *leader) bool {
			return areAlike(pairsOf(own), pairsOf(other)) && !other.overlaps(f)
		})
		if at >= 0 {
			best := leaders[at]
			best.Family = fmt.Sprint(best.Path, ":", best.Line.Line)
			f.Family = best.Family
		} else if len(leaders) < maxLeaders {
			byShape[shape] = append(leaders, own)
		}
	}
}

// overlaps is true of close neighbours, which are alike only because they have the same lines around them.
func (f *leader) overlaps(other *report.Finding) bool {
	return f.Path == other.Path && max(f.Line.Line-other.Line.Line, other.Line.Line-f.Line.Line) < familyRadius
}

// eachWord visits the words and the punctuation marks of a text.
func eachWord(text string, visit func(word string, isPunctuation bool)) {
	start := -1
	for i, character := range text + " " {
		if character == '_' || character > unicode.MaxASCII || unicode.IsLetter(character) ||
			unicode.IsDigit(character) {
			if start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 {
			visit(text[start:i], false)
		}
		start = -1
		if character > ' ' {
			visit(text[i:i+1], true)
		}
	}
}

// operatorWords are kept in a line's shape, unlike names, because changing one changes what the line does.
var operatorWords = strings.Fields("and or not in is")

func shapeOf(line string) string {
	var shape strings.Builder
	eachWord(line, func(word string, isPunctuation bool) {
		if !isPunctuation && !slices.Contains(operatorWords, word) {
			word = "w"
		}
		shape.WriteString(word)
	})
	return shape.String()
}

// pairsAround gives the hash of each pair of neighbouring words near a line, sorted and once each.
func pairsAround(file *source.File, line int, seed maphash.Seed) []uint64 {
	pairs, last := []uint64{}, uint64(0)
	eachWord(
		file.Lines(max(line-familyRadius, 1), min(line+familyRadius, file.LineCount())),
		func(word string, _ bool) {
			hash := maphash.String(seed, word)
			pairs = append(pairs, 31*last+hash)
			last = hash
		},
	)
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

func areAlike(a, b []uint64) bool {
	shared := 0
	larger := float64(max(len(a), len(b)))
	if float64(min(len(a), len(b))) < max(minSimilarity*larger, minPairs) {
		return false
	}
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a = a[1:]
			b = b[1:]
			shared++
		}
	}
	return float64(shared) >= minSimilarity*larger
}

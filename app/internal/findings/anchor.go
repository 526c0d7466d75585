package findings

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sort"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

const (
	// shownCode and keptCode are how many characters of a line a report shows, and a decision keeps.
	shownCode = 120
	keptCode  = 500
	// neighbourTokens is how much code on each side tells equal lines apart.
	neighbourTokens = 8
)

// CodeAt gives the start of a line.
func CodeAt(file *source.File, line int) string { return shorten(file.Line(line), shownCode) }

func shorten(line string, most int) string {
	code := []rune(strings.TrimSpace(line))
	if len(code) > most {
		return string(code[:most]) + "…"
	}
	return strings.TrimSpace(line)
}

// anchor describes a line so that find can find it again.
func (f *File) anchor(at position, fingerprint string) project.Decision {
	d := project.Decision{Fingerprint: fingerprint, Path: f.Name, Function: at.function}
	d.Code = shorten(f.Line(at.line), keptCode)
	d.Peers = f.peersOf(at)
	twins := f.lineIndex()[fingerprintOf(at.function, f.Line(at.line), 0)]
	if len(twins) > 1 {
		d.Twin = project.Twin{Index: slices.Index(twins, at) + 1, Count: len(twins)}
		d.Twin.Before, d.Twin.After = f.neighboursOf(at.line, d.Code)
	}
	return d
}

// neighboursOf hashes the code before and after some code that starts a line.
func (f *File) neighboursOf(line int, code string) (before, after string) {
	stream := f.tokens()[0]
	start := sort.Search(len(stream), func(i int) bool { return stream[i].line >= line })
	end := min(start+len(appendTokens(nil, code, 0)), len(stream))
	hash := func(tokens []token) string {
		sum := sha256.New()
		for _, t := range tokens {
			fmt.Fprintln(sum, t.text)
		}
		return fmt.Sprintf("%.4x", sum.Sum(nil))
	}
	return hash(stream[max(start-neighbourTokens, 0):start]), hash(stream[end:min(end+neighbourTokens, len(stream))])
}

// find gives the lines that an entry of the triage or the baseline could be about, the likeliest first.
func (f *File) find(d project.Decision) []position {
	found := slices.Clone(f.lineIndex()[d.Fingerprint])
	isWhole := d.Code != "" && !strings.HasSuffix(d.Code, "…")
	if isWhole && len(found) < max(d.Twin.Count, 1) {
		for _, at := range f.findReformatted(d.Function, d.Code) {
			if !slices.Contains(found, at) {
				found = append(found, at)
			}
		}
		slices.SortFunc(found, func(a, b position) int { return a.line - b.line })
	}
	if !isWhole && len(found) == 0 && d.Path == f.Name {
		found = slices.Clone(f.wrappedIndex()[d.Fingerprint])
	}
	if isWhole && len(found) == 0 && d.Path == f.Name {
		found = f.findUnderFullerName(d)
	}
	if d.Twin.Count > 0 {
		return f.byNeighbours(found, d)
	}
	// Without neighbours to compare, prefer the line that has the fingerprint in this ranking, or else the first.
	if i := slices.Index(f.fingerprints, d.Fingerprint); i >= 0 {
		ranked := position{f.scored.Findings[i].Line.Line, f.scored.Findings[i].Function}
		return append([]position{ranked}, found...)
	}
	return f.byOrdinal(found, d.Fingerprint)
}

// findUnderFullerName is for an entry that was stored when its function's name could not be read whole: a lambda had
// none, and a method had only its own or its type's.
func (f *File) findUnderFullerName(d project.Decision) []position {
	s := f.structure()
	if s.outline == nil || d.Function != "" && s.hasFunction(d.Function) {
		return nil
	}
	for _, function := range s.outline.Functions {
		wasUnnamed := d.Function == "" && function.Kind == sdk.Lambda && function.Name != ""
		wasPartlyNamed := function.Owner != "" && (d.Function == function.Name || d.Function == function.Owner)
		if !wasUnnamed && !wasPartlyNamed {
			continue
		}
		if found := f.findReformatted(scan.QualifiedName(function), d.Code); len(found) > 0 {
			return found
		}
	}
	return nil
}

// byOrdinal starts from the function that a fingerprint's ordinal counts to, where several have one name.
func (f *File) byOrdinal(twins []position, fingerprint string) []position {
	regions := f.structure().regions
	ordinal := 0
	for i := 1; i < len(twins); i++ {
		if regions[twins[i].line] == regions[twins[i-1].line] {
			continue
		}
		ordinal++
		if fingerprintOf(twins[i].function, f.Line(twins[i].line), ordinal) == fingerprint {
			return slices.Concat(twins[i:], twins[:i])
		}
	}
	return twins
}

// byNeighbours picks one of several equal lines by the code around it. If their number has changed and that code
// fits none, the line is gone.
func (f *File) byNeighbours(twins []position, d project.Decision) []position {
	var best []position
	bestFit := 0
	for i, at := range twins {
		fit := 0
		before, after := f.neighboursOf(at.line, d.Code)
		if before == d.Twin.Before {
			fit += 2
		}
		if after == d.Twin.After {
			fit += 2
		}
		if len(twins) == d.Twin.Count && i+1 == d.Twin.Index {
			fit += 3
		}
		if fit > bestFit {
			best = []position{at}
			bestFit = fit
		}
	}
	return best
}

package like

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// These were chosen on repeated fixes of five repositories: see docs/training.md.
const (
	// brokenWeight multiplies that of a gram which the fix does away with.
	brokenWeight = 3
	// halvingDistance is how many tokens from the change a gram counts half.
	halvingDistance = 4
	// offByOne is what a gram counts for on the line before or after its own.
	offByOne = 0.7
	// leastShare of the fault's code makes a place worth a look.
	leastShare = 0.2
	// twinShare of the changed line's own code makes a line a place, even beside a better one.
	twinShare = 0.5
)

var (
	beforeWeight = score.LikeWeights["like.before"]
	afterWeight  = score.LikeWeights["like.after"]
)

// Place is a line that resembles an example.
type Place struct {
	Path string
	Line int
	score.Likeness
	// isTwin means that it resembles the fault's line, apart from what stands around it.
	isTwin bool
}

// LogOdds is what the scorer will make of it.
func (p Place) LogOdds() float64 { return beforeWeight*p.Before + afterWeight*p.After }

// index has the lines on which some grams stand. The lines of all files are numbered as one text, with gaps.
type index struct {
	files []*source.File
	// starts has the number before each file's first line.
	starts []int
	size   int
	lines  map[gram][]int32
}

func newIndex(files []*source.File, examples []Example) *index {
	const gap = 2 * mostChangedLines
	x := &index{files: files, size: gap, lines: map[gram][]int32{}}
	for _, e := range examples {
		for _, tokens := range [][]token{e.before, e.after} {
			eachGram(tokens, func(g gram, _, _ int) { x.lines[g] = nil })
		}
	}
	var tokens []token
	for _, file := range files {
		tokens = tokens[:0]
		for line := 1; line <= file.LineCount(); line++ {
			// A fixed line would make its neighbours look fixed too.
			isFixed := func(e Example) bool { return e.hunk.Inserted > 0 && e.distanceTo(file.Path, line) == 0 }
			if !slices.ContainsFunc(examples, isFixed) {
				tokens = appendTokens(tokens, file.Line(line), x.size+line)
			}
		}
		eachGram(tokens, func(g gram, _, last int) {
			lines, isWanted := x.lines[g]
			if line := int32(tokens[last].line); isWanted && (lines == nil || lines[len(lines)-1] != line) {
				x.lines[g] = append(lines, line)
			}
		})
		x.starts = append(x.starts, x.size)
		x.size += file.LineCount() + gap
	}
	return x
}

// clue is a gram that stands so many lines below the fault.
type clue struct {
	gram   gram
	offset int
	weight float64
	// isOwn means that all of it is on the fault's line, and isBroken that the fix does away with it.
	isOwn, isBroken bool
}

func (x *index) rarity(g gram) float64 { return math.Log(float64(x.size) / float64(len(x.lines[g])+1)) }

func countGrams(tokens []token) map[gram]int {
	counts := map[gram]int{}
	eachGram(tokens, func(g gram, _, _ int) { counts[g]++ })
	return counts
}

// cluesOf gives the grams of an example's fault, and those that only its fix has.
func (x *index) cluesOf(e *Example) (before, added []clue) {
	inBefore := countGrams(e.before)
	inAfter := countGrams(e.after)
	eachGram(e.before, func(g gram, first, last int) {
		distance := max(e.from-1-last, first-e.to, 0)
		weight := x.rarity(g) / (1 + float64(distance)/halvingDistance)
		isBroken := distance == 0 && inAfter[g] < inBefore[g]
		if isBroken {
			weight *= brokenWeight
		}
		isOwn := e.before[first].line == e.Line() && e.before[last].line == e.Line()
		before = append(before, clue{g, e.before[last].line - e.Line(), weight, isOwn, isBroken})
	})
	eachGram(e.after, func(g gram, _, last int) {
		if inBefore[g] > 0 {
			return
		}
		// The two texts may be numbered differently, so this counts from where the fix starts.
		offset := e.after[last].line - e.after[min(e.from, len(e.after)-1)].line
		added = append(added, clue{gram: g, offset: min(max(offset, 0), mostChangedLines), weight: x.rarity(g)})
	})
	return before, added
}

// shares gives each line the share of the clues' weight that it would have, if it were the fault.
func (x *index) shares(clues []clue) []float32 {
	total := 0.0
	for _, c := range clues {
		total += c.weight
	}
	shares := make([]float32, x.size)
	for _, c := range clues {
		lines := x.lines[c.gram]
		next := 0 // the first line that this clue has not yet counted for
		for i, line := range lines {
			fault := int(line) - c.offset
			last := fault + 1
			if i+1 < len(lines) && lines[i+1] == line+1 {
				last = fault
			}
			for near := max(fault-1, next); near <= last; near++ {
				weight := c.weight / total
				if near != fault {
					weight *= offByOne
				}
				shares[near] += float32(weight)
			}
			next = last + 1
		}
	}
	return shares
}

// twins gives the lines that have much of the fault's own line, and some of what the fix does away with.
func (x *index) twins(clues []clue) map[int]bool {
	total := 0.0
	sums := map[int]float64{}
	twins := map[int]bool{}
	for _, c := range clues {
		if !c.isOwn {
			continue
		}
		total += c.weight
		for _, line := range x.lines[c.gram] {
			sums[int(line)] += c.weight
			twins[int(line)] = twins[int(line)] || c.isBroken
		}
	}
	maps.DeleteFunc(twins, func(line int, _ bool) bool { return sums[line] < twinShare*total })
	return twins
}

// placesLike gives an example's twins, and the lines that resemble it more than their neighbours do.
func (x *index) placesLike(e *Example, most int) (places []Place) {
	beforeClues, addedClues := x.cluesOf(e)
	before := x.shares(beforeClues)
	after := x.shares(addedClues)
	twins := x.twins(beforeClues)
	for i, file := range x.files {
		for line := 1; line <= file.LineCount(); line++ {
			at := x.starts[i] + line
			place := Place{
				file.Path,
				line,
				score.Likeness{Before: float64(before[at]), After: float64(after[at]), Example: e.Name},
				twins[at],
			}
			isPeak := before[at] > before[at-1] && before[at] >= before[at+1]
			if (isPeak || place.isTwin) && place.LogOdds() > beforeWeight*leastShare {
				places = append(places, place)
			}
		}
	}
	sort.SliceStable(places, func(a, b int) bool { return places[a].LogOdds() > places[b].LogOdds() })
	return places[:min(most, len(places))]
}

// Find gives the places that most resemble any of some examples, the best first, but for the examples' own lines
// and the lines that have their fixes already.
func Find(files []*source.File, examples []Example) (found []Place) {
	const most = 50
	x := newIndex(files, examples)
	byPath := map[string]*source.File{}
	for _, file := range files {
		byPath[file.Path] = file
	}
	for _, e := range examples {
		for _, place := range x.placesLike(&e, most+len(examples)) {
			isKnown := func(e Example) bool {
				distance := e.distanceTo(place.Path, place.Line)
				return distance == 0 || distance == 1 && !place.isTwin
			}
			file := byPath[place.Path]
			if !slices.ContainsFunc(examples, isKnown) && !e.isFixedAt(file, place.Line) {
				place.Preview = e.preview(file, place.Line)
				found = append(found, place)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Place) int { return cmp.Compare(b.LogOdds(), a.LogOdds()) })
	isListed := map[Place]bool{}
	found = slices.DeleteFunc(found, func(p Place) bool {
		line := Place{Path: p.Path, Line: p.Line}
		wasListed := isListed[line]
		isListed[line] = true
		return wasListed
	})
	return found[:min(most, len(found))]
}

package diagnose

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// A function that runs while files are loaded, as for `TABLE = build()`, is in no test's coverage. This file follows names
// from the failing tests to such functions.

// Preparation is code that ran before any test did, to make a value. It counts as run by the tests that may use the value.
type Preparation struct {
	Suspects []int
	// Readers are the suspects that name the value. Without them, a failing test of TestFile names it.
	Readers  []int
	TestFile string
}

// serves takes a test's file, and the suspects that it ran itself, in order.
func (p Preparation) serves(file string, ran []int) bool {
	return file != "" && file == p.TestFile || slices.ContainsFunc(p.Readers, func(reader int) bool {
		_, found := slices.BinarySearch(ran, reader)
		return found
	})
}

// loadedCode has, by name, the lines that ran while files were loaded.
type loadedCode struct {
	values map[string][]fileLine
	// functions has a list of lines for each function of a name, and types has the lines of their methods.
	functions map[string][][]fileLine
	types     map[string][]fileLine
	// oneLiners are functions whose line runs when they are defined, so that only a call shows that they ran.
	oneLiners map[string][]fileLine
}

func newLoadedCode() loadedCode {
	return loadedCode{
		values:    map[string][]fileLine{},
		functions: map[string][][]fileLine{},
		types:     map[string][]fileLine{},
		oneLiners: map[string][]fileLine{},
	}
}

// mention is a name in a file.
type mention struct {
	name, file string
	isCall     bool
}

var nameOrCall = regexp.MustCompile(`(` + source.Identifier.String() + `)(\()?`)

func mentionsIn(file, code string) (mentions []mention) {
	for _, found := range nameOrCall.FindAllStringSubmatch(code, -1) {
		mentions = append(mentions, mention{name: found[1], file: file, isCall: found[2] != ""})
	}
	return mentions
}

// add takes the lines that ran of a file, which may be nil. In a test file, a function may define values, as a suite is one.
func (l loadedCode) add(f *File, ran []int, isTestFile bool) {
	if f == nil {
		return
	}
	ran = slices.Compact(slices.Sorted(slices.Values(ran)))
	ran = slices.DeleteFunc(ran, func(line int) bool { return !f.has(line) })
	isAdded := map[int]bool{} // by statement
	for _, line := range ran {
		name := f.definedAt(line)
		if isTestFile {
			name = definedIn(f.Path, f.code[line])
		}
		if name != "" && !isAdded[f.statements[line]] {
			isAdded[f.statements[line]] = true
			l.values[name] = append(l.values[name], placesOf(f, f.statementLines(line))...)
		}
	}
	for _, function := range f.Outline.Functions {
		first, last := f.linesOf(function.Span)
		if first == last {
			l.oneLiners[function.Name] = append(l.oneLiners[function.Name], fileLine{f, first})
		}
		lines := placesOf(f, f.bodyLinesAmong(function, ran))
		if len(lines) > 0 {
			l.functions[function.Name] = append(l.functions[function.Name], lines)
			l.types[function.Owner] = append(l.types[function.Owner], lines...)
		}
	}
}

// bodyLinesAmong takes lines in order. It leaves out the signature's, which run when the function is only defined.
func (f *File) bodyLinesAmong(function sdk.Function, lines []int) []int {
	_, header := f.linesOf(function.Signature)
	_, last := f.linesOf(function.Span)
	start, _ := slices.BinarySearch(lines, header+1)
	end, _ := slices.BinarySearch(lines, last+1)
	return lines[start:max(start, end)]
}

func placesOf(f *File, lines []int) (places []fileLine) {
	for _, line := range lines {
		places = append(places, fileLine{f, line})
	}
	return places
}

// valuesOf gives the lines that define a name, as its file may mean it.
func (l loadedCode) valuesOf(m mention) []fileLine {
	return slices.DeleteFunc(slices.Clone(l.values[m.name]), func(place fileLine) bool {
		return !isReachable(m.name, m.file, place.file.Path)
	})
}

// meantBy gives the lines of the values, the types and the functions that a name may stand for.
func (l loadedCode) meantBy(m mention) []fileLine {
	const mostNamesakes = 3
	places := append(l.valuesOf(m), l.types[m.name]...)
	if len(l.functions[m.name]) <= mostNamesakes {
		places = append(places, slices.Concat(l.functions[m.name]...)...)
	}
	if m.isCall && len(l.oneLiners[m.name]) == 1 {
		places = append(places, l.oneLiners[m.name]...)
	}
	return places
}

// behind gives some lines, and all that they name in turn.
func (l loadedCode) behind(start []fileLine) (reached []fileLine) {
	isReached := map[fileLine]bool{}
	isFollowed := map[mention]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		place := queue[0]
		if isReached[place] {
			continue
		}
		isReached[place] = true
		reached = append(reached, place)
		for _, m := range mentionsIn(place.file.Path, place.file.code[place.line]) {
			if !isFollowed[m] {
				isFollowed[m] = true
				queue = append(queue, l.meantBy(m)...)
			}
		}
	}
	return reached
}

// addPreparations takes the functions that made the values which the failing tests, or the lines that they ran, name.
func (c *collector) addPreparations(ctx context.Context) {
	code := newLoadedCode()
	for _, name := range slices.Sorted(maps.Keys(c.loaded)) {
		code.add(c.facts.Files[name], c.loaded[name], false)
	}
	// The suspects so far keep the tests that were seen to run them.
	known := len(c.facts.Suspects)
	c.prepareForSuspects(code, known)
	c.prepareForTests(ctx, code, known)
}

func (c *collector) prepareForSuspects(code loadedCode, known int) {
	readers := map[mention][]int{}
	var mentions []mention
	for i, s := range c.facts.Suspects {
		for _, m := range mentionsIn(s.Path, c.facts.FileOf(i).code[s.Line]) {
			if readers[m] == nil {
				mentions = append(mentions, m)
			}
			readers[m] = append(readers[m], i)
		}
	}
	for _, m := range mentions {
		c.prepare(Preparation{Readers: readers[m]}, code.behind(code.valuesOf(m)), known)
	}
}

func (c *collector) prepareForTests(ctx context.Context, code loadedCode, known int) {
	testFiles := map[string]*File{}
	for _, t := range c.facts.TestsAt(c.facts.Failing) {
		if testFiles[t.File] == nil && len(c.loaded[t.File]) > 0 && c.facts.isTestFile(t.File) {
			testFiles[t.File] = c.load(ctx, t.File)
			code.add(testFiles[t.File], c.loaded[t.File], true)
		}
		used := c.loadedLinesOf(t, testFiles[t.File])
		for _, m := range mentionsIn(t.File, t.Code) {
			used = append(used, code.valuesOf(m)...)
		}
		c.prepare(Preparation{TestFile: t.File}, code.behind(used), known)
	}
}

// loadedLinesOf gives the lines of a test that ran with its file, as those that give it its cases do. The file may be nil.
func (c *collector) loadedLinesOf(t *Test, f *File) (places []fileLine) {
	for _, line := range c.loaded[t.File] {
		if f.has(line) && strings.Contains(t.Code, f.Line(line)) {
			places = append(places, fileLine{f, line})
		}
	}
	return places
}

// prepare makes suspects of the lines of functions among some places, and records those past the known suspects.
func (c *collector) prepare(p Preparation, places []fileLine, known int) {
	for _, place := range places {
		f := place.file
		if c.facts.Files[f.Path] != f || f.functions[place.line] < 0 {
			continue
		}
		for _, line := range []int{f.HeaderOf(place.line), place.line} {
			c.addStatement(f, line)
			p.Suspects = append(p.Suspects, f.statementSuspects(line)...)
		}
	}
	p.Suspects = slices.DeleteFunc(p.Suspects, func(suspect int) bool { return suspect < known })
	slices.Sort(p.Suspects)
	p.Suspects = slices.Compact(p.Suspects)
	if len(p.Suspects) > 0 {
		c.facts.Preparations = append(c.facts.Preparations, p)
	}
}

// withPreparations adds to the suspects that a test ran, which are in order, those that ran for it beforehand.
func (f *Facts) withPreparations(file string, ran []int) []int {
	all := slices.Clone(ran)
	for _, p := range f.Preparations {
		if p.serves(file, ran) {
			all = append(all, p.Suspects...)
		}
	}
	slices.Sort(all)
	return slices.Clone(slices.Compact(all))
}

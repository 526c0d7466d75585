package diagnose

import (
	"context"
	"math"
	"path"
	"regexp"
	"strings"
)

var (
	identifier = regexp.MustCompile(`[\pL\pN_]+`)
	// definition finds the name that a line gives a value to.
	definition = regexp.MustCompile(`([\pL_][\pL\pN_]*)(?:\s*:[^=]+|\[\w*\])?\s*=[^=]`)
	// word is a part of a name, in any of the usual cases.
	word = regexp.MustCompile(`\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}`)
)

// wordSet has words in lower case.
type wordSet map[string]bool

func wordsOf(text string) wordSet { return wordSet{}.add(text) }

func (w wordSet) add(text string) wordSet {
	for _, found := range word.FindAllString(text, -1) {
		w[strings.ToLower(found)] = true
	}
	return w
}

func (w wordSet) shareIn(other wordSet) float64 {
	shared := 0.0
	for found := range w {
		if other[found] {
			shared++
		}
	}
	return shared / float64(max(len(w), 1))
}

// testWords is what the failing tests say.
type testWords struct {
	// ofNames are in their IDs, ofFiles in their files' paths, and ofAll in their IDs, code and messages.
	ofNames, ofFiles, ofAll wordSet
	// identifiers are those of their code, whole.
	identifiers map[string]bool
}

func (c *Case) wordsOfFailing(ctx context.Context) testWords {
	said, files := testWords{wordSet{}, wordSet{}, wordSet{}, map[string]bool{}}, map[string]*suspectFile{}
	for _, t := range c.failing {
		name := strings.TrimPrefix(t.ID, t.File)
		said.ofNames.add(name)
		said.ofFiles.add(path.Base(path.Dir(t.File)) + " " + strings.TrimSuffix(path.Base(t.File), path.Ext(t.File)))
		if _, known := files[t.File]; !known && t.File != "" {
			files[t.File] = c.load(ctx, t.File)
		}
		code := files[t.File].codeOfTest(t, name)
		said.ofAll.add(name).add(code).add(t.Message)
		for _, found := range identifier.FindAllString(code, -1) {
			said.identifiers[found] = true
		}
	}
	return said
}

// codeOfTest gives the end of the function where a test failed or, without a frame, the function that its ID names.
func (f *suspectFile) codeOfTest(t *test, name string) string {
	const mostLines = 25
	if f == nil {
		return ""
	}
	for _, frame := range t.Frames {
		if frame.File == f.Path && frame.Line < len(f.owners) && f.owners[frame.Line] >= 0 {
			first, _ := f.linesOf(f.outline.Functions[f.owners[frame.Line]].Span)
			return f.Lines(max(first, frame.Line-mostLines), frame.Line)
		}
	}
	best, code := "", ""
	for _, function := range f.outline.Functions {
		if len(function.Name) > len(best) && strings.Contains(name, function.Name) {
			best, code = function.Name, f.Text[function.Start:function.End]
		}
	}
	return code
}

// hearNames sets the signs that compare a suspect's words with the failing tests'. A word counts for more the fewer
// suspect functions have it.
func (c *Case) hearNames(ctx context.Context) {
	said, ofFunctions, spread := c.wordsOfFailing(ctx), map[function]wordSet{}, map[string]float64{}
	for _, s := range c.suspects {
		if ofFunctions[s.function()] == nil {
			ofFunctions[s.function()] = wordSet{}
		}
		ofFunctions[s.function()].add(s.file.code[s.line])
	}
	for _, words := range ofFunctions {
		for found := range words {
			spread[found]++
		}
	}
	echo := func(words wordSet) (sum float64) {
		for found := range words {
			if said.ofAll[found] {
				sum += math.Log(float64(len(ofFunctions)) / spread[found])
			}
		}
		return math.Log1p(sum)
	}
	echoes := map[function]float64{}
	for f, words := range ofFunctions {
		echoes[f] = echo(words)
	}
	for _, s := range c.suspects {
		name := s.function().name()
		s.signs[namedFunction], s.signs[namedFile] = wordsOf(name).shareIn(said.ofNames), wordsOf(s.file.stem).shareIn(said.ofFiles)
		s.signs[calledByTest] = flag(said.identifiers[name[strings.LastIndexByte(name, '.')+1:]])
		s.signs[echoOfLine], s.signs[echoOfFunction] = echo(wordsOf(s.file.code[s.line])), echoes[s.function()]
	}
}

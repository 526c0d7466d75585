package exercise

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// phraseLength is in tokens.
const phraseLength = 4

// phrase is a run of tokens. A copy keeps most of its original's, however it is laid out and after small edits.
type phrase [phraseLength]string

var (
	// escapes are how a notebook or a source map stores white space.
	escapes = regexp.MustCompile(`\\[nrt]`)
	// phraseToken leaves out quotes, commas and backslashes, which those add and formatters change.
	phraseToken = regexp.MustCompile(`[\pL\pN_]+|[^\s\pL\pN_"',;\\]`)
)

func phrasesOf(text string) map[phrase]bool {
	tokens := phraseToken.FindAllString(escapes.ReplaceAllString(text, " "), -1)
	phrases := map[phrase]bool{}
	for i := 0; i+phraseLength <= len(tokens); i++ {
		phrases[phrase(tokens[i:i+phraseLength])] = true
	}
	return phrases
}

// functionTexts gives a file's outermost functions with no comments, or all its code if it has none. Imports and
// licences are thereby left out, which files share that are not copies.
func functionTexts(f *source.File, outline *sdk.Outline) (texts []string) {
	code := f.CodeLines(outline)
	end := 0
	for _, function := range outline.Functions {
		if function.Start >= end {
			end = function.End
			texts = append(texts, strings.Join(code[f.LineAt(function.Start):f.LineAt(function.End-1)+1], "\n"))
		}
	}
	if len(texts) == 0 {
		return []string{strings.Join(code, "\n")}
	}
	return texts
}

// copyFinder knows some texts, and finds which of them another holds a copy of.
type copyFinder struct {
	originals []original
	// holders has the indexes of the originals that have each phrase.
	holders map[phrase][]int
}

type original struct {
	name string
	// least is how many of its phrases a copy has.
	least float64
}

// add takes a text, and the share of it that makes a copy. A text of a few words is in too many files to tell.
func (c *copyFinder) add(name, text string, share float64) {
	const minPhrases = 6
	phrases := phrasesOf(text)
	if len(phrases) < minPhrases {
		return
	}
	if c.holders == nil {
		c.holders = map[phrase][]int{}
	}
	for p := range phrases {
		c.holders[p] = append(c.holders[p], len(c.originals))
	}
	c.originals = append(c.originals, original{name, share * float64(len(phrases))})
}

// copiedIn names the originals that a file holds a copy of, but for itself.
func (c *copyFinder) copiedIn(name, text string) (names []string) {
	found := make([]float64, len(c.originals))
	for p := range phrasesOf(text) {
		for _, i := range c.holders[p] {
			found[i]++
		}
	}
	for i, o := range c.originals {
		if found[i] >= o.least && o.name != name && !slices.Contains(names, o.name) {
			names = append(names, o.name)
		}
	}
	return names
}

// hasMostLinesOf compares two files of tests. Those are alike in form even when neither is a copy, so only whole
// lines count, each by its length.
func hasMostLinesOf(text, originalText string) bool {
	const share = 0.6
	present := map[string]bool{}
	for line := range strings.Lines(text) {
		present[withoutSpace(line)] = true
	}
	all := 0
	shared := 0
	counted := map[string]bool{}
	for line := range strings.Lines(originalText) {
		line = withoutSpace(line)
		if counted[line] {
			continue
		}
		counted[line] = true
		all += len(line)
		if present[line] {
			shared += len(line)
		}
	}
	return all > 0 && float64(shared) >= share*float64(all)
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

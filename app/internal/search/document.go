package search

import (
	"context"
	"path"
	"slices"
	"strings"

	"bugmap/app/internal/scan"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// document is a file as words.
type document struct {
	*source.File
	words []word
	// lineEnds has, by line number, how many words there are up to the end of that line.
	lineEnds []int32
	// pathWords are those of its folders and its name, without the extension.
	pathWords []word
	// outline and units are nil until the file is among the best for some search. unitAt is by line, and has gaps.
	outline       *sdk.Outline
	units, unitAt []*unit
}

// unit is a function without those inside it, or all the code of a file that is outside functions.
type unit struct {
	document *document
	// index is that of the function in the outline, or -1.
	index int
	// name is its own. owner is its type or, for a function inside another, that one's name.
	name, owner string
	// nameWord and ownerWord are the same as words.
	nameWord, ownerWord word
	// lines are its own, with the comment above it. codeLines counts those that have code.
	lines     []int
	codeLines int
	words     []word
	// uses are the words of its code, each once, and calls those that stand before a parenthesis.
	uses, calls []word
	// callCount counts every call, stringWords the words in its strings, and commentWords those in its comments.
	callCount, stringWords, commentWords int
	// branches counts its conditions, loops and cases, and conditionWords are the words on their lines.
	branches       int
	conditionWords []word
	// messages has the fixed parts of each message in its code, by line.
	messages map[int][]string
}

// place has the words of a unit's path and type.
func (u *unit) place() []word { return slices.Concat(u.document.pathWords, []word{u.ownerWord}) }

func (u *unit) qualifiedName() []word { return append(u.place(), u.nameWord) }

func (v *vocabulary) newDocument(file *source.File) *document {
	d := &document{File: file, lineEnds: make([]int32, 1, file.LineCount()+1)}
	d.pathWords = v.wordsOf(strings.TrimSuffix(file.Path, path.Ext(file.Path)))
	for line := range strings.Lines(file.Text) {
		for spelling := range source.EachWord(line) {
			d.words = append(d.words, v.word(spelling))
		}
		d.lineEnds = append(d.lineEnds, int32(len(d.words)))
	}
	d.words = slices.Clone(d.words)
	return d
}

func (d *document) lastLine() int { return len(d.lineEnds) - 1 }

func (d *document) wordsOn(first, last int) []word {
	return d.words[d.lineEnds[max(first, 1)-1]:d.lineEnds[min(last, d.lastLine())]]
}

// Outline gives a text's outline from the cache, which may be nil, or else from the plugin.
func Outline(ctx context.Context, plugin *plugins.Plugin, store *cache.Store, text string) (*sdk.Outline, error) {
	return cache.Remember(store, cache.KeyOf("outline/1", plugin.Hash(), text), func() (*sdk.Outline, error) {
		return plugin.Outline(ctx, []byte(text))
	})
}

// divide gives a document its units. Test code is in none.
func (v *vocabulary) divide(d *document, outline *sdk.Outline) {
	d.outline = outline
	code := d.CodeLines(outline)
	owners := ownersWithComments(d.File, outline, code)
	byIndex := map[int]*unit{}
	d.unitAt = make([]*unit, len(owners))
	for line := 1; line <= d.lastLine(); line++ {
		words := d.wordsOn(line, line)
		if len(words) == 0 || outline.TouchesTests(sdk.Span(d.LineSpan(line))) {
			continue
		}
		u := byIndex[owners[line]]
		if u == nil {
			u = newUnit(d, owners[line])
			u.nameWord = v.word(u.name)
			u.ownerWord = v.word(u.owner)
			byIndex[u.index] = u
			d.units = append(d.units, u)
		}
		d.unitAt[line] = u
		u.lines = append(u.lines, line)
		u.words = append(u.words, words...)
		codeWords := v.addCode(u, code[line])
		u.commentWords += max(len(words)-codeWords, 0)
		u.addStrings(line, code[line])
	}
	for _, statement := range outline.Statements {
		u := byIndex[owners[d.LineAt(statement.Start)]]
		if u != nil && slices.Contains([]sdk.StatementKind{sdk.Branch, sdk.Loop, sdk.Case}, statement.Kind) {
			u.branches++
			words := d.wordsOn(d.LineAt(statement.Start), d.LineAt(statement.End-1))
			u.conditionWords = append(u.conditionWords, words...)
		}
	}
	d.units = slices.DeleteFunc(d.units, func(u *unit) bool { return u.codeLines == 0 })
	for _, u := range d.units {
		u.callCount = len(u.calls)
		slices.Sort(u.uses)
		slices.Sort(u.calls)
		u.uses = slices.Compact(u.uses)
		u.calls = slices.Compact(u.calls)
	}
}

// ownersWithComments gives each function the comment above it too.
func ownersWithComments(file *source.File, outline *sdk.Outline, code []string) []int {
	owners := scan.Owners(file, outline)
	for line := len(owners) - 2; line >= 1; line-- {
		if owners[line] < 0 && code[line] == "" && !source.IsBlank(file.Line(line)) {
			owners[line] = owners[line+1]
		}
	}
	return owners
}

func newUnit(d *document, index int) *unit {
	u := &unit{document: d, index: index, messages: map[int][]string{}}
	if index < 0 {
		return u
	}
	function := d.outline.Functions[index]
	u.name = function.Name
	u.owner = function.Owner
	if outer := d.outline.FunctionOf(function.Span); outer >= 0 && u.owner == "" {
		u.owner = d.outline.Functions[outer].Name
	}
	return u
}

// addCode gives the number of words in a line's code.
func (v *vocabulary) addCode(u *unit, code string) int {
	before := len(u.uses)
	for spelling, end := range source.EachWord(code) {
		used := v.word(spelling)
		u.uses = append(u.uses, used)
		if strings.HasPrefix(code[end:], "(") {
			u.calls = append(u.calls, used)
		}
	}
	if len(u.uses) > before {
		u.codeLines++
	}
	return len(u.uses) - before
}

func (u *unit) addStrings(line int, code string) {
	literals := source.StringLiteral.FindAllString(code, -1)
	for _, literal := range literals {
		for range source.EachWord(literal) {
			u.stringWords++
		}
	}
	if parts := fixedParts(literals); parts != nil {
		u.messages[line] = parts
	}
}

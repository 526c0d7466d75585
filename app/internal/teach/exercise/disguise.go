package exercise

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// disguise is the changes of one copy, among which its bug is one difference of many.
type disguise []choice

type choice struct {
	*change
	newName string
}

// changePool is the changes that have not failed a test.
type changePool struct {
	tested  *TestedProject
	changes []*change
}

func newChangePool(tested *TestedProject) *changePool {
	w := &changePool{tested: tested}
	for _, f := range tested.files {
		w.changes = append(w.changes, changesOf(f)...)
	}
	return w
}

// drawPassing draws a disguise that leaves room for a bug, and with which the project passes all its tests.
func (w *changePool) drawPassing(ctx context.Context, bug *Bug, random *rand.Rand) (disguise, error) {
	d := w.draw(bug, random)
	for {
		if passes, err := w.tested.Passes(ctx, d.contents(nil)); err != nil || passes {
			return d, err
		}
		if len(d) == 0 {
			return nil, errors.New("the project's tests no longer pass with no change at all: some " +
				"depend on chance, or on earlier runs")
		}
		// Bisect: d[:passing] passes, and d[:failing] fails.
		passing := 0
		failing := len(d)
		for failing-passing > 1 {
			middle := (passing + failing) / 2
			if passes, err := w.tested.Passes(ctx, d[:middle].contents(nil)); err != nil {
				return nil, err
			} else if passes {
				passing = middle
			} else {
				failing = middle
			}
		}
		w.changes = slices.DeleteFunc(w.changes, func(c *change) bool { return c == d[passing].change })
		d = slices.Delete(d, passing, failing)
	}
}

func (w *changePool) draw(bug *Bug, random *rand.Rand) (d disguise) {
	const renamed, others = 0.8, 0.5 // the chance of each
	mirrors := map[*file][]sdk.Span{bug.file: {bug.edit.Span}}
	moved := map[*file]source.Span{}
	for _, c := range w.changes {
		switch chance := random.Float64(); {
		case c.local != "":
			if name := newName(c.local, c.file.Text, random); chance < renamed && !strings.Contains(c.file.Text, name) {
				d = append(d, choice{c, name})
			}
		case chance >= others:
		case c.mirror != nil:
			if !slices.ContainsFunc(
				mirrors[c.file],
				func(s sdk.Span) bool { return s.Start <= c.mirror.End && c.mirror.Start <= s.End },
			) {
				d = append(d, choice{change: c})
				mirrors[c.file] = append(mirrors[c.file], c.mirror.Span)
			}
		case moved[c.file] != c.neighbours[0]:
			d = append(d, choice{change: c})
			moved[c.file] = c.neighbours[1]
		}
	}
	return d
}

var (
	snakeCase = regexp.MustCompile(`\b[a-z]+_[a-z]`)
	camelCase = regexp.MustCompile(`\b[a-z]+[A-Z]`)
	prefixes  = strings.Fields("the this that our own my cur local")
)

// newName keeps the old name in it, so that the code still explains itself, and follows the style of the text.
func newName(name, text string, random *rand.Rand) string {
	const sample = 20 << 10
	prefix := prefixes[random.IntN(len(prefixes))]
	text = text[:min(len(text), sample)]
	first, size := utf8.DecodeRuneInString(name)
	switch {
	case len(name) <= 2 || !unicode.IsLower(first):
		return fmt.Sprint(name, random.IntN(10))
	case snakeCase.MatchString(name) || !camelCase.MatchString(name) &&
		len(snakeCase.FindAllString(text, -1)) > len(camelCase.FindAllString(text, -1)):
		return prefix + "_" + name
	}
	return prefix + string(unicode.ToUpper(first)) + name[size:]
}

// contents gives the files that differ from the project's. The bug may be nil.
func (d disguise) contents(bug *Bug) map[string][]byte {
	byFile := map[*file]disguise{}
	if bug != nil {
		byFile[bug.file] = disguise{{change: &change{file: bug.file, mirror: &bug.edit}}}
	}
	for _, c := range d {
		byFile[c.file] = append(byFile[c.file], c)
	}
	contents := map[string][]byte{}
	for f, own := range byFile {
		contents[f.Path] = f.saved(own.text(f))
	}
	return contents
}

// text makes the changes of one file.
func (d disguise) text(f *file) string {
	edits := d.editsOf(f)
	var text strings.Builder
	write := func(start, end int) {
		for _, edit := range edits {
			if start <= edit.Start && edit.Start < end {
				text.WriteString(f.Text[start:edit.Start] + string(edit.Replacement))
				start = edit.End
			}
		}
		text.WriteString(f.Text[start:end])
	}
	done := 0
	for _, c := range d {
		if pair := c.neighbours; pair != nil {
			write(done, pair[0].Start)
			write(pair[1].Start, pair[1].End)
			write(pair[0].End, pair[1].Start)
			write(pair[0].Start, pair[0].End)
			done = pair[1].End
		}
	}
	write(done, len(f.Text))
	return text.String()
}

// editsOf gives the mirrors and the new names, in order. One that starts inside another is already part of it.
func (d disguise) editsOf(f *file) (edits []sdk.Edit) {
	for _, c := range d {
		if c.mirror != nil {
			edits = append(edits, sdk.Edit{Span: c.mirror.Span, Replacement: []byte(d.renamed(*c.mirror, f))})
		}
	}
	words := f.words()
	for _, c := range d {
		for _, at := range words[c.local] {
			if c.scope.Holds(at) {
				edits = append(edits, sdk.Edit{Span: at, Replacement: []byte(c.newName)})
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b sdk.Edit) int { return a.Start - b.Start })
	return edits
}

// renamed gives an edit's replacement with the new names.
func (d disguise) renamed(edit sdk.Edit, f *file) string {
	before := f.Text[max(edit.Start-2, 0):edit.Start]
	text := string(edit.Replacement)
	for _, at := range slices.Backward(word.FindAllStringIndex(text, -1)) {
		i := slices.IndexFunc(
			d,
			func(c choice) bool { return c.local == text[at[0]:at[1]] && c.scope.Holds(edit.Span) },
		)
		if i >= 0 && !namesMember(before+text[:at[0]]) {
			text = text[:at[0]] + d[i].newName + text[at[1]:]
		}
	}
	return text
}

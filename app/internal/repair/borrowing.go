package repair

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// These add what is missing, which a plugin cannot see from one function. Their odds were set by judgement.
const (
	siblingStatement sdk.EditKind = "sibling_statement" // one that a similar function has beside a line like this one
	samePlaces       sdk.EditKind = "same_places"       // an edit that passes some tests, at every line like its own
)

// proposedEdit is an edit of the host's.
type proposedEdit struct {
	source.Edit
	kind sdk.EditKind
	odds float64
}

// donor is a short statement or guard, with the words of the lines of code on each side of it.
type donor struct {
	file         *diagnose.File
	first, last  int
	above, below source.Words
}

// donorsIn gives the simple statements of a file's functions, and their conditions with bodies of a few lines.
func donorsIn(f *diagnose.File) (donors []donor) {
	const mostLines = 5
	code := f.CodeLines(f.Outline)
	wordsFrom := func(line, step int) source.Words {
		for line > 0 && line < len(code) && strings.Trim(code[line], "}") == "" {
			line += step
		}
		return source.WordsOf(code[min(max(line, 0), len(code)-1)])
	}
	for _, statement := range f.Outline.Statements {
		first := f.LineAt(statement.Start)
		last := f.LineAt(statement.End - 1)
		isGuard := statement.Kind == sdk.Branch && strings.HasPrefix(code[first], "if")
		if !isGuard && statement.Kind != sdk.Simple || f.HeaderOf(first) == 0 ||
			f.Outline.TouchesTests(statement.Span) {
			continue
		}
		indent := indentOf(f.Line(first))
		for isGuard && last < f.LineCount() && len(indentOf(f.Line(last+1))) > len(indent) {
			last++
		}
		if isGuard && last < f.LineCount() && strings.TrimRight(f.Line(last+1), " ") == indent+"}" {
			last++
		}
		text := f.Lines(first, last)
		if last-first < mostLines && strings.Count(text, "{") == strings.Count(text, "}") {
			donors = append(donors, donor{f, first, last, wordsFrom(first-1, -1), wordsFrom(last+1, 1)})
		}
	}
	return donors
}

// usedName matches a name that may be a variable: not a member, a call, a type or the inside of a string.
var usedName = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\.\w+|\w+\(|\b([a-z_]\w*)`)

var keywords = strings.Fields(
	`if else not is in and or return raise throw new continue break null nil true false undefined
	self this typeof instanceof pass let const var f for while yield with as try def func range int`,
)

// variablesOf gives each name once, in their order.
func variablesOf(code string) (names []string) {
	for _, found := range usedName.FindAllStringSubmatch(code, -1) {
		if name := found[1]; name != "" && !slices.Contains(keywords, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// fits reports whether a function has every variable that the donor uses, and not the donor itself.
func (d donor) fits(function string) bool {
	text := d.file.Lines(d.first, d.last)
	own := source.Identifier.FindAllString(function, -1)
	for _, name := range variablesOf(text) {
		if !slices.Contains(own, name) {
			return false
		}
	}
	return !strings.Contains(function, strings.TrimSpace(d.file.Line(d.first)))
}

func (d donor) indented(indent string) string {
	own := indentOf(d.file.Line(d.first))
	var text strings.Builder
	for line := range strings.Lines(d.file.Lines(d.first, d.last)) {
		text.WriteString(indent + strings.TrimPrefix(line, own))
	}
	return text.String()
}

func likeness(a, b source.Words) float64 {
	if min(len(a), len(b)) < 2 {
		return 0
	}
	return min(a.ShareIn(b), b.ShareIn(a))
}

// siblingEdits puts statements of the suspect files into some lines, next to the lines that are like their neighbours.
func (s *search) siblingEdits(f *diagnose.File, first, last int) (edits []proposedEdit) {
	const most, leastLikeness, oddsIfSame = 10, 0.6, 0.015
	if s.donors == nil {
		s.donors = []donor{}
		for _, name := range slices.Sorted(maps.Keys(s.facts.Files)) {
			s.donors = append(s.donors, donorsIn(s.facts.Files[name])...)
		}
	}
	function := f.Lines(first, last)
	for _, statement := range f.Outline.Statements {
		line := f.LineAt(statement.Start)
		if line <= first || line > last || f.HeaderOf(line) == 0 || statement.Kind == sdk.Case {
			continue
		}
		words := source.WordsOf(f.Line(line))
		for _, d := range s.donors {
			at := f.LineSpan(line).Start
			like := likeness(words, d.below)
			if after := likeness(words, d.above); after > like && statement.Kind == sdk.Simple {
				at = f.LineSpan(f.LineAt(statement.End - 1)).End
				like = after
			}
			if like >= leastLikeness && path.Ext(d.file.Path) == path.Ext(f.Path) && d.fits(function) {
				// One that goes after a statement takes that in, so that it belongs to a line that ran.
				edit := source.Edit{
					Span:        source.Span{Start: statement.Start, End: at},
					Replacement: d.indented(indentOf(f.Line(line))),
				}
				edit.Start = min(edit.Start, at)
				edit.Replacement = f.Slice(edit.Span) + edit.Replacement
				edits = append(edits, proposedEdit{edit, siblingStatement, oddsIfSame * like * like})
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b proposedEdit) int { return cmp.Compare(b.odds, a.odds) })
	return edits[:min(len(edits), most)]
}

// queueSamePlaces follows up an edit within one line that passes only some tests: it makes the same change at the other
// suspects of its file that have the same code around it.
func (s *search) queueSamePlaces(base *attempt) {
	const odds, around = 0.3, 4
	f := base.file()
	edit := base.edits[0].Narrow(f.Text)
	line := f.LineSpan(f.LineAt(min(edit.Start, len(f.Text)-1)))
	if len(base.edits) > 1 || edit.End >= line.End {
		return
	}
	start := max(edit.Start-around, line.Start+len(indentOf(f.Slice(line))))
	start = min(start, edit.Start)
	old := f.Text[start:min(edit.End+around, line.End)]
	all := &attempt{
		kind:   samePlaces,
		lines:  slices.Clone(base.lines),
		edits:  []source.Edit{edit},
		odds:   odds,
		judged: true,
	}
	for _, suspect := range f.SuspectsIn(1, f.LineCount()) {
		l := s.lines[suspect]
		span := f.LineSpan(l.number)
		at := strings.Index(f.Slice(span), old)
		if at >= 0 && span != line && slices.ContainsFunc(base.unfixed, l.isRunBy) {
			shift := span.Start + at - start
			all.edits = append(
				all.edits,
				source.Edit{
					Span:        source.Span{Start: edit.Start + shift, End: edit.End + shift},
					Replacement: edit.Replacement,
				},
			)
			all.lines = append(all.lines, l)
		}
	}
	if len(all.edits) > 1 {
		base.lines[0].queue = append(base.lines[0].queue, s.orEarlier(all))
		s.sortQueue(base.lines[0])
	}
}

package exercise

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// change is a way in which a copy can differ and still do the same. It is found from a plugin's edits and from words
// and symbols, so it knows no language, and the tests check it. Exactly one of local, mirror and neighbours is set.
type change struct {
	file *file
	// local is a variable of scope, which gets a new name.
	local string
	scope sdk.Span
	// mirror turns a < b into b > a.
	mirror *sdk.Edit
	// neighbours are two functions that trade places.
	neighbours *[2]source.Span
}

func changesOf(f *file) (changes []*change) {
	words := f.words()
	for _, function := range f.functions {
		for _, name := range f.localsOf(function, words) {
			changes = append(changes, &change{file: f, local: name, scope: function.Span})
		}
		for _, mirror := range f.mirrorsIn(function) {
			changes = append(changes, &change{file: f, mirror: &mirror})
		}
	}
	for _, pair := range f.neighbours() {
		changes = append(changes, &change{file: f, neighbours: &pair})
	}
	return changes
}

var word = regexp.MustCompile(`[\pL\pN_$]+`)

// words gives the places of each word of code, but for those that name a member.
func (f *file) words() map[string][]sdk.Span {
	isProse := make([]bool, len(f.Text))
	for _, prose := range slices.Concat(f.outline.Comments, f.outline.Docstrings) {
		for i := prose.Start; i < prose.End; i++ {
			isProse[i] = true
		}
	}
	places := map[string][]sdk.Span{}
	for _, at := range word.FindAllStringIndex(f.Text, -1) {
		if name := f.Text[at[0]:at[1]]; !isProse[at[0]] && !namesMember(f.Text[:at[0]]) {
			places[name] = append(places[name], sdk.Span{Start: at[0], End: at[1]})
		}
	}
	return places
}

// namesMember reports whether a word after this text would be a field's or a method's.
func namesMember(before string) bool {
	return strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..") || strings.HasSuffix(before, "->") ||
		strings.HasSuffix(before, "::")
}

// localsOf gives the variables that a function declares in a line that is run, and whose every mention is understood.
// Parameters are not among them, as a caller may name one.
func (f *file) localsOf(function function, words map[string][]sdk.Span) (locals []string) {
	uses := map[sdk.Span]bool{}
	names := map[string]bool{}
	for _, edit := range function.edits {
		if edit.Kind == sdk.SwapVariable {
			uses[edit.Span], names[f.Text[edit.Start:edit.End]] = true, true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		isDeclared, isUnderstood := false, true
		for _, at := range words[name] {
			switch {
			case !function.Holds(at):
				isUnderstood = isUnderstood && f.outline.FunctionOf(at) >= 0
			case f.outline.TouchesTests(at):
				isUnderstood = false
			case uses[at]:
			case function.Body.Holds(at) && f.mayDeclare(at):
				isDeclared = isDeclared || f.run[f.LineAt(at.Start)]
			default:
				isUnderstood = false
			}
		}
		if isDeclared && isUnderstood {
			locals = append(locals, name)
		}
	}
	return locals
}

// mayDeclare rules out a word in a string, and one in brackets, which may be a key or the name of an argument.
func (f *file) mayDeclare(at sdk.Span) bool {
	for _, statement := range slices.Backward(f.outline.Statements) {
		if statement.Holds(at) {
			forbidden := "\n\"'`([{"
			if statement.Kind == sdk.Loop {
				forbidden = "\n\"'`[{"
			}
			before := f.Text[statement.Start:at.Start]
			return statement.Kind != sdk.Definition && !strings.ContainsAny(before, forbidden) &&
				strings.Count(before, "(") <= 1
		}
	}
	return false
}

var mirrored = map[string]string{
	"<":   ">",
	">":   "<",
	"<=":  ">=",
	">=":  "<=",
	"==":  "==",
	"!=":  "!=",
	"===": "===",
	"!==": "!==",
	"*":   "*",
}

// mirrorsIn learns an operator's two sides from the two edits that would each leave one.
func (f *file) mirrorsIn(function function) (mirrors []sdk.Edit) {
	sides := map[sdk.Span][]string{}
	for _, edit := range function.edits {
		if edit.Kind != sdk.DropOperand || !f.isWithinARunLine(edit) {
			continue
		}
		sides[edit.Span] = append(sides[edit.Span], string(edit.Replacement))
		if len(sides[edit.Span]) != 2 {
			continue
		}
		whole := f.Text[edit.Start:edit.End]
		left := sides[edit.Span][0]
		right := sides[edit.Span][1]
		if !strings.HasPrefix(whole, left) {
			left, right = right, left
		}
		between := strings.TrimSuffix(strings.TrimPrefix(whole, left), right)
		operator := strings.TrimSpace(between)
		mayChain := strings.ContainsAny(left+right, "<>=") || operator == "*" && strings.ContainsAny(left+right, " */%")
		mayInterfere := strings.Contains(left, "(") && strings.Contains(right, "(")
		if mirrored[operator] != "" && left+between+right == whole && !mayChain && !mayInterfere {
			mirrors = append(
				mirrors,
				sdk.Edit{
					Span:        edit.Span,
					Replacement: []byte(right + strings.Replace(between, operator, mirrored[operator], 1) + left),
				},
			)
		}
	}
	return mirrors
}

// neighbours gives the pairs of functions that have only blank lines between them, each with the comment above it.
func (f *file) neighbours() (pairs [][2]source.Span) {
	code := f.CodeLines(f.outline)
	linesOf := func(function sdk.Function) (span source.Span, indent string, isAlone bool) {
		first := f.LineAt(function.Start)
		last := f.LineAt(function.End - 1)
		indent = f.Text[f.LineSpan(first).Start:function.Start]
		for first > 1 && code[first-1] == "" && !source.IsBlank(f.Line(first-1)) {
			first--
		}
		span = f.LinesSpan(first, last)
		return span, indent, first > 1 && source.IsBlank(f.Line(first-1)+indent+f.Text[function.End:span.End])
	}
	for i := 1; i < len(f.functions); i++ {
		before, indent, isAlone := linesOf(f.functions[i-1].Function)
		after, nextIndent, nextIsAlone := linesOf(f.functions[i].Function)
		if f.outline.TouchesTests(sdk.Span{Start: before.Start, End: after.End}) {
			continue
		}
		if isAlone && nextIsAlone && indent == nextIndent && f.functions[i-1].Name != f.functions[i].Name &&
			before.End <= after.Start && source.IsBlank(f.Text[before.End:after.Start]) {
			pairs = append(pairs, [2]source.Span{before, after})
		}
	}
	return pairs
}

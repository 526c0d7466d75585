package repair

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// term is a condition that could stand at some place. Its weight is from 0 to 1, and was set by judgement.
type term struct {
	text   string
	weight float64
}

// termSet has the weight of each term.
type termSet map[string]float64

func (set termSet) add(text string, weight float64) { set[text] = max(set[text], weight) }

func (set termSet) sorted() (terms []term) {
	for _, text := range slices.Sorted(maps.Keys(set)) {
		terms = append(terms, term{text, set[text]})
	}
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(b.weight, a.weight) })
	return terms
}

// termsAt gives the conditions that could decide whether some code runs, the likeliest first.
func (t templater) termsAt(span source.Span) []term {
	line := t.file.LineAt(span.Start)
	code := t.file.Slice(span)
	locals := t.file.localsBefore(line)
	if strings.Contains(t.file.Text[t.file.LineSpan(line).Start:span.Start], ":=") {
		locals = t.file.localsBefore(line + 1)
	}
	set := termSet{}
	t.addValueTerms(set, code, line, locals)
	t.addUsedTerms(set, code, line, locals)
	for _, check := range t.indexChecks(code) {
		t.addBothWays(set, check, 1)
	}
	return set.sorted()
}

// addValueTerms asks whether a variable or a field has a value: first those of the code, and then the nearest others.
func (t templater) addValueTerms(set termSet, code string, line int, locals []string) {
	const mostOthers, linesBefore, weightOfOthers = 8, 8, 0.4
	add := func(name string, weight float64) {
		for _, templates := range [][]string{t.Absent, t.Present} {
			for i, template := range templates {
				set.add(fill(template, "$name", name), weight/(1+float64(i)/4))
			}
		}
	}
	for _, name := range variablesOf(code) {
		if slices.Contains(locals, name) {
			add(name, 1)
		}
	}
	for _, path := range pathsOf(code, locals) {
		add(path, 1)
	}
	near := strings.Join(t.file.code[max(line-linesBefore, t.first):line], "\n")
	for _, others := range [][]string{locals, pathsOf(near, locals)} {
		for i, name := range others[:min(len(others), mostOthers)] {
			add(name, weightOfOthers/(1+float64(i)/4))
		}
	}
}

// addUsedTerms takes the file's own conditions whose variables are here too. One of a single variable is also tried
// on the variables of the code.
func (t templater) addUsedTerms(set termSet, code string, line int, locals []string) {
	const inFunction, inFile, renamed = 0.9, 0.6, 0.12
	words := source.WordsOf(code)
	own := slices.DeleteFunc(variablesOf(code), func(name string) bool { return !slices.Contains(locals, name) })
	for _, used := range t.file.conditions {
		weight := inFile
		if used.header == t.file.HeaderOf(line) {
			weight = inFunction
		}
		weight *= (1 + 2*source.WordsOf(used.text).ShareIn(words)) / 3
		lacksVariable := slices.ContainsFunc(
			used.locals,
			func(name string) bool { return !slices.Contains(locals, name) },
		)
		if !lacksVariable {
			t.addBothWays(set, used.text, weight)
		}
		if len(used.locals) != 1 || strings.Contains(used.text, used.locals[0]+".") {
			continue
		}
		for _, name := range own {
			t.addBothWays(set, rename(used.text, used.locals[0], name), renamed)
		}
	}
}

func rename(code, old, name string) string {
	return source.Identifier.ReplaceAllStringFunc(code, func(found string) string {
		if found == old {
			return name
		}
		return found
	})
}

var indexing = regexp.MustCompile(`\b([a-z_][\w.]*)\[([^\[\]:]+)\]`)

// indexChecks gives the conditions under which the first few indexes of some code are there.
func (t templater) indexChecks(code string) (checks []string) {
	const most = 3
	for _, found := range indexing.FindAllStringSubmatch(code, most) {
		if found[2] == "0" || strings.HasPrefix(found[2], "-") {
			continue // Present covers these
		}
		for _, template := range t.HasIndex {
			checks = append(checks, fill(template, "$name", found[1], "$index", found[2]))
		}
	}
	return checks
}

func (t templater) addBothWays(set termSet, condition string, weight float64) {
	set.add(condition, weight)
	set.add(t.negated(condition), weight)
}

// opposites has pairs of comparisons. One that holds another comes before it.
var opposites = [][2]string{
	{" !== ", " === "}, {" != ", " == "}, {" >= ", " < "}, {" <= ", " > "}, {" is not ", " is "}, {" not in ", " in "},
}

// negated takes a condition with no logical operator.
func (t templater) negated(condition string) string {
	if rest, isNegated := strings.CutPrefix(condition, t.Not); isNegated {
		return rest
	}
	for _, pair := range opposites {
		for i, operator := range pair {
			left, right, isFound := strings.Cut(condition, operator)
			// Where not is no word, in is JavaScript's, which has no opposite.
			hasOpposite := !strings.Contains(pair[0], "not") || strings.HasPrefix(t.Not, "not")
			if isFound && hasOpposite && isBalanced(left) {
				return left + pair[1-i] + right
			}
		}
	}
	if beforeCall, _, _ := strings.Cut(condition, "("); strings.Contains(beforeCall, " ") {
		return t.Not + "(" + condition + ")"
	}
	return t.Not + condition
}

// valuePath matches a name with its members, and the parenthesis of a call. It takes in strings, which have no group.
var valuePath = regexp.MustCompile(source.StringLiteral.String() + `|([A-Za-z_]\w*(?:\.\w+)*)(\(?)`)

// valuesOf gives the variables and paths of fields that some code reads or writes. A method is left off.
func valuesOf(code string, locals []string) (values []string) {
	for _, found := range valuePath.FindAllStringSubmatch(code, -1) {
		parts := strings.Split(found[1], ".")
		if found[2] != "" {
			parts = parts[:len(parts)-1]
		}
		isField := len(parts) > 1 && (parts[0] == "self" || parts[0] == "this")
		if isField || len(parts) > 0 && slices.Contains(locals, parts[0]) {
			values = append(values, strings.Join(parts, "."))
		}
	}
	return values
}

// sharesValue reports whether a condition asks about a value of some code, or about an object that holds one.
func (t templater) sharesValue(condition string, span source.Span) bool {
	locals := t.file.localsBefore(t.file.LineAt(span.Start) + 1)
	for _, asked := range valuesOf(condition, locals) {
		for _, used := range valuesOf(t.file.Slice(span), locals) {
			if used == asked || strings.HasPrefix(used, asked+".") {
				return true
			}
		}
	}
	return false
}

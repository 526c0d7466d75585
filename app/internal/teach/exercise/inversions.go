package exercise

import (
	"regexp"
	"strconv"
	"strings"

	"bugmap/app/internal/source"
)

var (
	conjunction = regexp.MustCompile(`&&|\band\b`)
	// looseOperator binds less tightly than a comparison, and keeps one from deciding the whole condition.
	looseOperator = regexp.MustCompile(`\|\||\b(or|if|not|in|is|lambda)\b|\?|=>`)
	comparison    = regexp.MustCompile(`[=!]==?|[<>]=|\s[<>]\s`)
	equalsMethod  = regexp.MustCompile(`\.equals\(`)
	// inverseOperators are for Python, where an object can say yes to each comparison, and so get past a negation.
	inverseOperators = map[string]string{"!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
)

// inversionsOf gives, for each part of a condition that holds, an edit that makes it false.
func (t *testText) inversionsOf(condition source.Span) (edits []source.Edit) {
	if len(t.outermost(condition, looseOperator)) > 0 {
		return []source.Edit{t.negated(condition)}
	}
	if parts := t.split(condition, conjunction); len(parts) > 1 {
		for _, part := range parts {
			edits = append(edits, t.inversionsOf(part)...)
		}
		return edits
	}
	operators := t.outermost(condition, comparison)
	sides := t.split(condition, comparison)
	methods := t.outermost(condition, equalsMethod)
	switch {
	case len(operators) == 1 && len(sides) == 2:
		operator := strings.TrimSpace(t.code(operators[0]))
		if strings.HasPrefix(operator, "==") {
			edits = t.otherExpected(sides[0], sides[1], false)
		} else if t.language == "python" {
			edits = []source.Edit{{Span: operators[0], Replacement: " " + inverseOperators[operator] + " "}}
		}
	case len(operators) == 0 && len(methods) == 1 && t.code(condition)[0] != '!':
		arguments := t.split(t.inside(methods[0].End-1), comma)
		if len(arguments) == 1 {
			edits = t.otherValue(arguments[0], false)
		}
	}
	if len(edits) == 0 {
		return []source.Edit{t.negated(condition)}
	}
	return edits
}

func (t *testText) negated(condition source.Span) source.Edit {
	if t.language == "python" {
		return source.Edit{Span: condition, Replacement: " (not (" + t.text(condition) + "))"}
	}
	return source.Edit{Span: condition, Replacement: "!(" + t.text(condition) + ")"}
}

var (
	literal = regexp.MustCompile(`"_*"|'_*'|` + "`_*`" + `|\b\d[\d_]*(\.\d+)?\b`)
	// beyondLiterals matches a name, unless it is that of a constant, a key or a field, or the prefix of a string.
	beyondLiterals = regexp.MustCompile(`[\pL_$]`)
	plainNames     = regexp.MustCompile(
		`\b(true|false|True|False|None|null|nil|vec!|List\.of|Set\.of|Arrays\.asList)|\b\w+:|\b[bru]["']`,
	)
	constructor  = regexp.MustCompile(`^(new )?(\w+(\.|::))*([A-Z]\w*(<[^(){}]*>)?|of|new) ?[({]`)
	expectedName = regexp.MustCompile(`(?i)^[\w.]*(expected|want)\w*$`)
	variable     = regexp.MustCompile(`^\w+$`)
)

// isConstant reports whether an expression is made of literals alone.
func (t *testText) isConstant(span source.Span) bool {
	code := plainNames.ReplaceAllStringFunc(t.code(span), func(name string) string {
		if last := name[len(name)-1:]; last == `"` || last == "'" {
			return last
		}
		return ""
	})
	return !beyondLiterals.MatchString(literal.ReplaceAllString(code, ""))
}

// otherExpected changes the expected side of an equality. That is the usual side, unless the other looks more like it.
func (t *testText) otherExpected(actual, expected source.Span, hasTolerance bool) []source.Edit {
	isSwapped := t.isConstant(actual) || expectedName.MatchString(t.code(actual))
	if t.language == "python" && !isSwapped && variable.MatchString(t.code(actual)) &&
		strings.Contains(t.code(expected), "(") {
		// Either side may be the expected one, and each of these edits makes the two differ.
		return append(t.otherValue(expected, hasTolerance), t.otherValue(actual, hasTolerance)...)
	}
	if isSwapped && !t.isConstant(expected) {
		return t.otherValue(actual, hasTolerance)
	}
	return t.otherValue(expected, hasTolerance)
}

// otherValue replaces an expected value. It gives no edit if it knows of no other value that would compile.
func (t *testText) otherValue(expected source.Span, hasTolerance bool) []source.Edit {
	if t.isConstant(expected) || t.isConstructed(expected) {
		if edits := t.otherLiteral(expected, hasTolerance); len(edits) > 0 {
			return edits
		}
	}
	switch t.language {
	case "python":
		const other = `(lambda v: v + 1000 if type(v) in (int, float) else v + "~" if type(v) is str else object())`
		return []source.Edit{{Span: expected, Replacement: other + "(" + t.text(expected) + ")"}}
	case "javascript", "typescript", "tsx":
		return []source.Edit{{Span: expected, Replacement: "Symbol()"}}
	}
	return nil
}

// isConstructed is true of the likes of new Money(5) and Point{1, 2}, in languages where no stand-in would compile.
// A function of Go's looks the same, and its arguments are input.
func (t *testText) isConstructed(span source.Span) bool {
	start := constructor.FindString(t.code(span))
	if start == "" || t.language != "java" && t.language != "cpp" && t.language != "rust" {
		return false
	}
	inner := t.inside(span.Start + len(start) - 1)
	return inner.End == span.End-1 && t.isConstant(inner)
}

// otherLiteral changes the last number or string of an expression.
func (t *testText) otherLiteral(span source.Span, hasTolerance bool) []source.Edit {
	all := literal.FindAllStringIndex(t.code(span), -1)
	if len(all) == 0 {
		return nil
	}
	last := source.Span{Start: span.Start + all[len(all)-1][0], End: span.Start + all[len(all)-1][1]}
	text := t.text(last)
	quote := text[:1]
	isScript := t.language == "python" || t.language == "javascript" || t.language == "typescript" ||
		t.language == "tsx"
	switch {
	case quote == "'" && !isScript:
		return []source.Edit{{Span: last, Replacement: "'~'"}}
	case strings.HasPrefix(text, strings.Repeat(quote, 3)) && strings.ContainsAny(quote, `"'`):
		return []source.Edit{{Span: last, Replacement: text[:len(text)-3] + "~" + text[len(text)-3:]}}
	case strings.ContainsAny(quote, "\"'`"):
		return []source.Edit{{Span: last, Replacement: quote + "~" + text[1:]}}
	}
	digits, fraction, hasFraction := strings.Cut(strings.ReplaceAll(text, "_", ""), ".")
	whole, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return []source.Edit{{Span: last, Replacement: "1"}}
	}
	switch {
	case hasTolerance:
		whole = 2*whole + 1000
	case whole > 1:
		whole-- // one more might not fit the type
	default:
		whole++
	}
	other := strconv.FormatInt(whole, 10)
	if hasFraction {
		other += "." + fraction
	}
	return []source.Edit{{Span: last, Replacement: other}}
}

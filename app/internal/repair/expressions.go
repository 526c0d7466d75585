package repair

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// These fill in the [sdk.Templates] for expressions.
const (
	defaultValue sdk.EditKind = "default_value" // stands in for a variable that has no value where a test crashed
	interpolate  sdk.EditKind = "interpolate"   // has a string fill in the names that it holds
)

// defaultValues change each use of a variable whose value is passed on or computed with.
func (t templater) defaultValues() (edits []proposedEdit) {
	const odds = 0.01
	for _, statement := range t.statements {
		if !t.crashedIn(statement) {
			continue
		}
		code := t.file.Slice(source.Span(statement.Span))
		locals := t.file.localsBefore(t.file.LineAt(statement.Start))
		for _, found := range usedName.FindAllStringSubmatchIndex(code, -1) {
			name := code[found[0]:found[1]]
			before := strings.TrimSpace(code[:found[0]])
			after := strings.TrimSpace(code[found[1]:])
			if !slices.Contains(locals, name) || before == "" || strings.HasPrefix(after, "=") {
				continue
			}
			isWhole := strings.LastIndexAny(before, "(,=") == len(before)-1 &&
				(after == "" || strings.IndexAny(after, "),;") == 0)
			span := source.Span{Start: statement.Start + found[0], End: statement.Start + found[1]}
			for i, template := range t.Defaults {
				value := fill(template, "$name", name)
				if !isWhole {
					value = "(" + value + ")"
				}
				edit := source.Edit{Span: span, Replacement: value}
				edits = append(edits, proposedEdit{edit, defaultValue, odds / float64(i+1)})
			}
		}
	}
	return edits
}

// interpolations change all such strings of a statement at once.
func (t templater) interpolations() (edits []proposedEdit) {
	const odds = 0.1
	if t.Uninterpolated == "" {
		return nil
	}
	pattern := regexp.MustCompile(t.Uninterpolated)
	for _, statement := range t.statements {
		span := source.Span(statement.Span)
		code := t.file.Slice(span)
		changed := code
		for _, found := range slices.Backward(pattern.FindAllStringSubmatchIndex(code, -1)) {
			if found[2] >= 0 {
				changed = changed[:found[2]] + fill(
					t.Interpolated,
					"$string",
					code[found[2]:found[3]],
				) + changed[found[3]:]
			}
		}
		if changed != code {
			edits = append(edits, proposedEdit{source.Edit{Span: span, Replacement: changed}, interpolate, odds})
		}
	}
	return edits
}

package repair

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// anotherValue adds a value of the failing test to a series of strings or characters.
const anotherValue sdk.EditKind = "another_value"

// testTexts gives the contents of the strings in the first few failing tests, those nearest to the failure first.
func testTexts(failing []*diagnose.Test) (texts []string) {
	const mostTests, mostTexts = 3, 12
	for _, test := range failing[:min(len(failing), mostTests)] {
		inCode := source.StringLiteral.FindAllString(test.Code, -1)
		slices.Reverse(inCode)
		literals := slices.Concat(source.StringLiteral.FindAllString(test.Assertion+"\n"+test.Message, -1), inCode)
		for _, literal := range literals[:min(len(literals), mostTexts)] {
			texts = append(texts, literal[1:len(literal)-1])
		}
	}
	return texts
}

var (
	// punctuationMark matches an escape or a character that is no letter, digit, space or quotation mark.
	punctuationMark = regexp.MustCompile(`\\[nrt\\]|[^\pL\pN\s"'\\` + "`]")
	letter          = regexp.MustCompile(`\pL`)
	textWord        = regexp.MustCompile(`[\pL_][\pL\pN_-]+`)
)

// valuesLike gives literals from the failing tests that could join some others: letters or marks if those are all
// single ones, and otherwise words, in capitals if those all are.
func valuesLike(literals []string, failing []*diagnose.Test) (values []string) {
	const most = 10
	isMark := func(literal string) bool { return !letter.MatchString(literal) || literal[1] == '\\' }
	piece := letter
	if slices.ContainsFunc(literals, isMark) {
		piece = punctuationMark
	}
	for _, literal := range literals {
		if utf8.RuneCountInString(strings.TrimPrefix(literal[1:len(literal)-1], `\`)) > 1 {
			piece = textWord
		}
	}
	all := strings.Join(literals, "")
	quote := all[:1]
	for _, text := range testTexts(failing) {
		for _, found := range piece.FindAllString(text, -1) {
			if piece != punctuationMark && all == strings.ToUpper(all) {
				found = strings.ToUpper(found)
			}
			value := quote + found + quote
			if len(values) < most && !slices.Contains(values, value) && !slices.Contains(literals, value) {
				values = append(values, value)
			}
		}
	}
	return values
}

// literalSeries matches the literals after case, or those in brackets that are no call's, in its first group.
var literalSeries = regexp.MustCompile(fill(
	`(?:\bcase |(?:\bin |= |\(|string)[(\[{]\s*)((?:$literal)(?:,\s*(?:$literal))*),?\s*[:)\]}]`,
	"$literal",
	source.StringLiteral.String(),
))

func valueEdits(f *source.File, within source.Span, failing []*diagnose.Test) (edits []proposedEdit) {
	const odds = 0.01
	code := f.Slice(within)
	for _, found := range literalSeries.FindAllStringSubmatchIndex(code, -1) {
		series := code[found[2]:found[3]]
		literals := source.StringLiteral.FindAllString(series, -1)
		if len(literals) < 2 && !strings.HasPrefix(code[found[0]:], "case") {
			continue
		}
		span := source.Span{Start: within.Start + found[2], End: within.Start + found[3]}
		for i, value := range valuesLike(literals, failing) {
			edit := source.Edit{Span: span, Replacement: series + ", " + value}
			edits = append(edits, proposedEdit{edit, anotherValue, odds / float64(i+1)})
		}
	}
	return edits
}

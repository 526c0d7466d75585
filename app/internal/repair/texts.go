package repair

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
)

// This file makes the edits of the kind expectedText.

var (
	quotedText = regexp.MustCompile(`"((?:[^"\\\n]|\\.)+)"|'((?:[^'\\\n]|\\.)+)'|<([^<>\n]+)>`)
	// diffLine matches a line of a diff, which has a long text whole where the first line of a message shortens it.
	diffLine = regexp.MustCompile(`(?m)^\s*([-+]) ?([^-+\n].*)$`)
	// diffHeading matches what Jest, Mocha and Node have after the signs in the first lines of one.
	diffHeading = regexp.MustCompile(`(?i)^(expected|received|actual)\s*([-+] *\w+)?$`)
	// anyString also matches one of several lines.
	anyString = regexp.MustCompile(`(?s:""".*?"""|'''.*?''')|` + "`[^`]*`|" + source.StringLiteral.String())
	// gotAndWanted matches the two texts of a message in Go's usual form.
	gotAndWanted = regexp.MustCompile(
		`(?im)\b(?:got|want|expected):? +(.+?)[,;]?\s+(?:but )?(?:got|want|expected):? +(.+)$`,
	)
)

// statedTexts gives the pairs of texts that a failure's message may be comparing.
func statedTexts(message string) (pairs [][2]string) {
	const mostQuoted, mostLines = 4, 3
	add := func(a, b string) {
		if a != b && !slices.Contains(pairs, [2]string{a, b}) && !slices.Contains(pairs, [2]string{b, a}) {
			pairs = append(pairs, [2]string{a, b})
		}
	}
	var quoted []string
	for _, found := range quotedText.FindAllStringSubmatch(message, mostQuoted) {
		// JUnit marks the difference with brackets.
		text := found[1] + found[2] + strings.NewReplacer("[", "", "]", "").Replace(found[3])
		for _, earlier := range quoted {
			add(earlier, text)
		}
		quoted = append(quoted, text)
	}
	lines := map[string][]string{}
	for _, found := range diffLine.FindAllStringSubmatch(message, -1) {
		if !diffHeading.MatchString(found[2]) {
			lines[found[1]] = append(lines[found[1]], found[2])
		}
	}
	for i := range min(len(lines["-"]), len(lines["+"]), mostLines) {
		add(lines["-"][i], lines["+"][i])
	}
	if found := gotAndWanted.FindStringSubmatch(message); found != nil && len(quoted) < 2 {
		add(found[1], found[2])
	}
	return pairs
}

var wordOrCharacter = regexp.MustCompile(`[\pL\pN_]+|.`)

// differences gives the edits that turn one text into another: one that does it all, and one for each run of words
// if there are several.
func differences(got, wanted string) []source.Edit {
	edits := []source.Edit{source.Edit{Span: source.Span{End: len(got)}, Replacement: wanted}.Narrow(got)}
	old := wordOrCharacter.FindAllString(got, -1)
	changed := wordOrCharacter.FindAllString(wanted, -1)
	asLines := func(words []string) *source.File { return source.New("", []byte(strings.Join(words, "\n")+"\n")) }
	hunks, _ := patch.Hunks(asLines(old), asLines(changed))
	if len(hunks) < 2 {
		return edits
	}
	for _, h := range hunks {
		start := len(strings.Join(old[:h.Line-1], ""))
		removed := strings.Join(old[h.Line-1:][:h.Deleted], "")
		added := strings.Join(changed[h.NewLine-1:][:h.Inserted], "")
		edit := source.Edit{Span: source.Span{Start: start, End: start + len(removed)}, Replacement: added}
		edits = append(edits, edit.Narrow(got))
	}
	return edits
}

// textEdits changes the strings of some lines as two texts in a failure's message differ.
func textEdits(f *source.File, within source.Span, message string) (edits []proposedEdit) {
	const mostChanges, odds = 6, 0.025
	var contents []source.Span
	for _, found := range anyString.FindAllStringIndex(f.Slice(within), -1) {
		contents = append(contents, source.Span{Start: within.Start + found[0] + 1, End: within.Start + found[1] - 1})
	}
	for _, pair := range statedTexts(strings.ReplaceAll(message, "\r", "")) {
		for i, got := range pair {
			changes := differences(got, pair[1-i])
			for _, change := range changes[:min(len(changes), mostChanges)] {
				for _, edit := range inStrings(f, contents, got, change) {
					edits = append(edits, proposedEdit{edit, expectedText, odds})
				}
			}
		}
	}
	return edits
}

// inStrings makes a change of a text in each string that has the text around it. The string may end where the change
// does, so each side is tried alone. A value may be filled in nearby, so a side is shortened until a string has it.
func inStrings(f *source.File, contents []source.Span, text string, change source.Edit) (edits []source.Edit) {
	const mostContextBytes = 6
	if change.Len() == len(text) {
		return nil
	}
	for _, isBefore := range []bool{true, false} {
		for length := mostContextBytes; length > 0; length-- {
			around := source.Span{Start: change.Start, End: min(change.End+length, len(text))}
			if isBefore {
				around = source.Span{Start: max(change.Start-length, 0), End: change.End}
			}
			offsets := placesIn(f, contents, text[around.Start:around.End])
			for _, offset := range offsets {
				start := offset + change.Start - around.Start
				span := source.Span{Start: start, End: start + change.Len()}
				edits = append(edits, source.Edit{Span: span, Replacement: change.Replacement})
			}
			if len(offsets) > 0 {
				break
			}
		}
	}
	return edits
}

// placesIn gives where a text first stands in each of some spans.
func placesIn(f *source.File, spans []source.Span, text string) (offsets []int) {
	const shortest = 3
	for _, span := range spans {
		if at := strings.Index(f.Slice(span), text); at >= 0 && len(text) >= shortest {
			offsets = append(offsets, span.Start+at)
		}
	}
	return offsets
}

// textWarning is for an edit that gives up words for those of a test. That passes it whatever made the texts differ.
func (a *attempt) textWarning() string {
	change := a.edits[0].Narrow(a.file().Text)
	if a.kind != expectedText || min(change.Len(), len(change.Replacement)) <= mostSpellingBytes {
		return ""
	}
	return "it replaces a text with the one that the test expects"
}

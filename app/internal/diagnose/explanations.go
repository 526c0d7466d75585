package diagnose

import (
	"fmt"
	"regexp"
	"slices"

	"bugmap/plugins/sdk"
)

// Some failures are noticed far from their cause, such as a write to a map that was never made. The languages' plugins
// list their signs, and this file looks for those.

// addExplanations takes each explanation that fits every failing test.
func (c *collector) addExplanations() {
	for _, plugin := range c.Scan.Plugins.Plugins() {
		isOwn := func(path string) bool { return c.Scan.Plugins.ForFile(path) == plugin }
		for _, explanation := range plugin.Manifest().Templates.Explanations {
			if text := c.facts.explain(explanation, isOwn); text != "" {
				c.facts.Explanations.Add("%s", text)
			}
		}
	}
}

// explain gives "" unless an explanation fits every failing test, in files of its own language.
func (f *Facts) explain(explanation sdk.Explanation, isOwn func(path string) bool) (text string) {
	// A plugin's patterns were checked when it was loaded.
	message := regexp.MustCompile(explanation.Error)
	testCode := regexp.MustCompile(explanation.Test)
	for _, t := range slices.Backward(f.TestsAt(f.Failing)) {
		headline := firstLine(t.Message)
		found := message.FindStringSubmatchIndex(headline)
		if found == nil || !testCode.MatchString(t.Code) {
			return ""
		}
		place := f.placeOf(explanation, t, isOwn)
		if place == "" {
			return ""
		}
		text = string(message.ExpandString(nil, explanation.Says, headline, found))
		if explanation.Code != "" {
			text = place + " " + text
		}
	}
	return text
}

// placeOf gives the line that an explanation is about, or "" if a test ran no code that fits it.
func (f *Facts) placeOf(explanation sdk.Explanation, t *Test, isOwn func(path string) bool) string {
	code := regexp.MustCompile(explanation.Code)
	after := regexp.MustCompile(explanation.After)
	definition := regexp.MustCompile(explanation.Definition)
	for _, i := range t.Ran {
		file := f.FileOf(i)
		line := f.Suspects[i].Line
		found := code.FindStringSubmatch(file.code[line])
		if found == nil || file.functions[line] < 0 || !isOwn(file.Path) || !after.MatchString(file.codeBefore(line)) {
			continue
		}
		if explanation.Definition != "" && len(found) > 1 {
			line = file.onlyDefinitionOf(found[1], definition)
		}
		if line > 0 {
			return fmt.Sprintf("%s:%d", file.Path, line)
		}
	}
	return ""
}

// onlyDefinitionOf gives the line outside functions that defines a name as a pattern has it. It gives 0 if there is
// none, or if a function assigns to that name.
func (f *File) onlyDefinitionOf(name string, definition *regexp.Regexp) (first int) {
	assignment := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `(: [^=]+)? = `)
	for line := f.LineCount(); line >= 1; line-- {
		isInFunction := f.functions[line] >= 0
		if isInFunction && assignment.MatchString(f.code[line]) {
			return 0
		}
		found := definition.FindStringSubmatch(f.Line(line))
		if !isInFunction && len(found) > 1 && found[1] == name {
			first = line
		}
	}
	return first
}

// hasLikelyFix reports whether a change breaks the tests, or an edit passes them and has no warning.
func (r *Ranking) hasLikelyFix() bool {
	return slices.ContainsFunc(r.Facts.Suspects, func(s Suspect) bool { return s.Breaks }) ||
		r.Scores.Facts.HasSoundEdit()
}

// doubts has the explanations too, unless something better is known.
func (r *Ranking) doubts() []string {
	if len(r.Facts.Explanations) == 0 || r.hasLikelyFix() {
		return r.Facts.Doubts
	}
	return slices.Concat(r.Facts.Doubts, r.Facts.Explanations)
}

// changeNotes is for a change that some tests fail with, and others need.
func (r *Ranking) changeNotes() []string {
	if !r.Scores.Facts.HasOnlyHarmfulReverts() {
		return nil
	}
	return []string{"Taking your change back passes the failing tests, but breaks others. If the change is meant, " +
		"a failing test or a caller may be out of date."}
}

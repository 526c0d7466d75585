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
	code := regexp.MustCompile(explanation.Code)
	after := regexp.MustCompile(explanation.After)
	for _, t := range slices.Backward(f.TestsAt(f.Failing)) {
		headline := firstLine(t.Message)
		found := message.FindStringSubmatchIndex(headline)
		if found == nil || !testCode.MatchString(t.Code) {
			return ""
		}
		ran := slices.IndexFunc(t.Ran, func(i int) bool {
			file := f.FileOf(i)
			line := f.Suspects[i].Line
			isInFunction := isOwn(file.Path) && file.functions[line] >= 0
			return isInFunction && code.MatchString(file.code[line]) && after.MatchString(file.codeBefore(line))
		})
		if ran < 0 {
			return ""
		}
		text = string(message.ExpandString(nil, explanation.Says, headline, found))
		if explanation.Code != "" {
			place := f.Suspects[t.Ran[ran]]
			text = fmt.Sprintf("%s:%d %s", place.Path, place.Line, text)
		}
	}
	return text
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

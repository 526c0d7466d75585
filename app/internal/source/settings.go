package source

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// SkipSettings is how a file of settings or keys is listed.
func SkipSettings(path string) Skip {
	return Skip{path, Settings, "it may hold keys, so it is scanned only if you name it"}
}

var (
	settingsWords = strings.Fields(
		`secret secrets credential credentials creds password passwords passwd token tokens key keys
		apikey apikeys env envs setenv environment envvars vars settings config configuration conf cfg`,
	)
	// qualifiers say whose settings a file holds, as in prod_secrets.py and settings/prod.py.
	qualifiers = strings.Fields(
		`local dev development prod production stage staging test ci base common default example sample
		private my app api auth db database aws gcp azure inc set`,
	)
	nameWord = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
)

// These match one line, in any language. A plugin's outline would serve only a few.
var (
	// fillerLine is a comment, an import, or what only opens or closes something.
	fillerLine = regexp.MustCompile(
		`^\s*(//|/?\*|--|;|<\?|@echo|(?i:rem)\s|(import|from|package|use|using|require|class|module|namespace)\b|` +
			`(end|fi)\s*$|\W*$)`,
	)
	functionLine = regexp.MustCompile(
		`^\s*(async\s+)?(def|defp|sub|proc)\s+\w|\b(func|fn|fun|function)\b[\s*]*[\w.:$-]*\s*[(<{]|` +
			`\)\s*(:[^=]+)?=>|\(def(n|un)\s|^\w+ ::.*->|^\s*let (rec )?[a-z_]+( [a-z_]+)+ =.*->|` +
			`^\s*([\w:<>\[\],*&]+\s+)+[\w:*&~]+\([^;]*$|^\s*[\w:~]+\s*\([^;]*\)[^;=]*\{`,
	)
	controlLine = regexp.MustCompile(
		`^\s*(if|elif|else|elseif|for|foreach|while|switch|catch|with|raise|export default)\b`,
	)
	assignmentLine = regexp.MustCompile(
		`^\s*([\w*&<>\[\]-]+\s+\*?){0,5}[\w$@.:\[\]'"-]+(:[^=]+)?\s*([:?]?=[^=]|<-)|^\s*['"]?[\w-]+['"]?:\s|` +
			`^\s*(#\s*define\s|define\s*\(|(setenv|setx|set -\w+)\s)`,
	)
	// secretLine gives a literal to a name such as DB_PASSWORD or apiKey.
	secretLine = regexp.MustCompile(
		`(?i)` + secretName + `((\s*:\s*[\w&]+)?\s*(=>?|:=?|<-)` + quoted + `|=[\w/+-]{6,}\S*\s*$)|` +
			`\b(define|setenv|setx)\W+\w*` + secretName + `,?` + quoted + `|\w://[^\s/:@]+:[^\s/@${]+@`,
	)
)

const (
	secretName = `(secret|passw(or)?d|_pass|pwd|token|key|key_id|dsn|credentials?)['"\]]*`
	quoted     = `\s*[bru]?['"][^'"$]{6}`
)

// lineCounts says what the lines of a file do.
type lineCounts struct {
	code, functions, assignments int
	// Outer lines are those that are not indented.
	outerAssignments          int
	hasSecret, hasOuterSecret bool
}

// add takes the next line of the file.
func (c *lineCounts) add(line string) {
	isDirective := strings.HasPrefix(strings.TrimSpace(line), "#")
	if fillerLine.MatchString(line) || isDirective && !strings.Contains(line, "define ") {
		return
	}
	c.code++
	if functionLine.MatchString(line) && !controlLine.MatchString(line) {
		c.functions++
		return
	}
	isOuter := line[0] != ' ' && line[0] != '\t'
	if secretLine.MatchString(line) {
		c.hasSecret = true
		c.hasOuterSecret = c.hasOuterSecret || isOuter
	}
	if assignmentLine.MatchString(line) {
		c.assignments++
		if isOuter {
			c.outerAssignments++
		}
	}
}

// HoldsSettings reports whether a file in a programming language is there to hold settings or keys, as secrets.py and
// env.sh often are. The weaker the hint in its name, the stronger its text must be: credentials.go, with functions, is
// code.
func (f *File) HoldsSettings() bool {
	isNamedSo, isHintedAt := settingsInName(f.Path)
	var counts lineCounts
	for line := range strings.Lines(f.Text) {
		counts.add(line[:min(len(line), minifiedLine)])
		if counts.functions > 0 && !isNamedSo {
			return false
		}
	}
	switch {
	case counts.functions > 0: // a helper or two among the settings
		return counts.hasOuterSecret && counts.outerAssignments >= 2*counts.functions
	case isNamedSo:
		return counts.assignments > 0 || counts.hasSecret
	}
	isMostlyAssignments := 3*counts.assignments > 2*counts.code
	return isMostlyAssignments && (isHintedAt || counts.hasSecret)
}

// settingsInName reports whether a file's name is all about settings, and whether any word of it is.
func settingsInName(file string) (isNamedSo, isHintedAt bool) {
	folder := strings.ToLower(strings.TrimPrefix(path.Base(path.Dir(file)), "."))
	isInFolder := slices.Contains(settingsWords, folder) || folder == "environments"
	hasOtherWords := false
	for _, word := range nameWord.FindAllString(strings.TrimSuffix(path.Base(file), path.Ext(file)), -1) {
		word = strings.ToLower(word)
		if slices.Contains(settingsWords, word) {
			isHintedAt = true
		} else if !slices.Contains(qualifiers, word) {
			hasOtherWords = true
		}
	}
	isHintedAt = isHintedAt || isInFolder
	return isHintedAt && !hasOtherWords, isHintedAt
}

package diagnose

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// A ranking only compares lines, so it has a first one even if none is at fault. This file looks for signs that the
// cause lies elsewhere.

// tellsOfSomethingMissing reports whether the first line of an error, in any language, is about a name, a parameter, a
// module or a file that does not exist. A member of an empty value is left out, as the code may well have given that value.
func (c *collector) tellsOfSomethingMissing(message string) bool {
	matches := func(pattern string) bool { return pattern != "" && regexp.MustCompile(pattern).MatchString(message) }
	return slices.ContainsFunc(c.Scan.Plugins.Plugins(), func(plugin *plugins.Plugin) bool {
		templates := plugin.Manifest().Templates
		return matches(templates.Missing) && !matches(templates.EmptyValue)
	})
}

func (c *collector) stopsInTestCode(t *Test) bool {
	return !slices.ContainsFunc(t.Frames, func(frame sdk.Frame) bool {
		_, isSuspect := c.facts.Files[frame.File].SuspectAt(frame.Line)
		return isSuspect
	})
}

// lacksPackage reports whether a test failed for want of a package that is none of the project's own files or folders.
func (c *collector) lacksPackage(t *Test) bool {
	for _, plugin := range c.Scan.Plugins.Plugins() {
		pattern := plugin.Manifest().Templates.NotInstalled
		found := regexp.MustCompile(pattern).FindStringSubmatch(firstLine(t.Message))
		if len(found) < 2 {
			continue
		}
		name, _, _ := strings.Cut(found[1], "/")
		return !slices.ContainsFunc(c.project.Files, func(file string) bool {
			return slices.Contains(strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/"), name)
		})
	}
	return false
}

// doubtTestErrors is for when every failing test shows the same sign.
func (c *collector) doubtTestErrors() {
	failing := c.facts.TestsAt(c.facts.Failing)
	if len(failing) == 0 {
		return
	}
	all := func(holds func(*Test) bool) bool {
		return !slices.ContainsFunc(failing, func(t *Test) bool { return !holds(t) })
	}
	missesSomething := func(t *Test) bool { return c.tellsOfSomethingMissing(firstLine(t.Message)) }
	failsInSetup := func(t *Test) bool { return t.InSetup }
	id := failing[0].ID
	message := firstLine(failing[0].Message)
	switch {
	case all(c.lacksPackage):
		c.facts.Doubts.Add("%s needs a package that is not installed (%s). Install it where the tests run, or mend "+
			"its name.", id, message)
	case !all(c.stopsInTestCode):
	case all(missesSomething):
		c.facts.Doubts.Add("%s stops in test code, on something that is not there (%s). The test may be wrong, or "+
			"need what is yet to be written.", id, message)
	case all(failsInSetup):
		c.facts.Doubts.Add("%s never starts, as its set-up fails in test code (%s). Look at its fixtures first.",
			id, message)
	}
}

// variableName matches a name in capitals that is a whole string or a member of env, in one of its groups.
var variableName = regexp.MustCompile("[\"'`]([A-Z][A-Z0-9_]+)[\"'`]" + `|\benv\.([A-Z][A-Z0-9_]+)\b`)

// variablesIn gives the names of environment variables that a line may read. A single word is too often something else,
// unless the line speaks of the environment.
func variablesIn(line string) (names []string) {
	speaksOfEnvironment := strings.Contains(strings.ToLower(line), "env")
	for _, found := range variableName.FindAllStringSubmatch(line, -1) {
		name := found[1] + found[2]
		if speaksOfEnvironment || strings.Contains(name, "_") {
			names = append(names, name)
		}
	}
	return names
}

// setsVariable matches a line that gives an environment variable a value, or takes it away.
var setsVariable = regexp.MustCompile(
	`(?i)(set|del|unset|stub|put)_?env|patch\.dict|(set|remove)_var|env\w*(\[[^\]]*\]|\.\w+) *=[^=]|\benv *[=:] *[{d]`,
)

// doubtWithheldVariables names the user's environment variables that the sandbox keeps from a failing test, though its
// code or a suspect reads them. Nothing can be run to check that, as their values may be secret.
func (c *collector) doubtWithheldVariables() {
	places := map[string]string{}
	for _, t := range c.facts.TestsAt(c.facts.Failing) {
		read, set := c.variablesOf(t)
		for name, place := range read {
			if !set[name] && places[name] == "" && c.runner.Withholds(t.Suite, name) {
				places[name] = place
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(places)) {
		c.facts.Withheld = append(c.facts.Withheld, name)
		c.facts.Doubts.Add(
			"%s names %s, which you have set and tests do not get. If they pass for you, add --allow-env %s.",
			places[name],
			name,
			name,
		)
	}
}

// variablesOf gives the file that reads each variable for a test, and the variables that the test sets for itself.
func (c *collector) variablesOf(t *Test) (read map[string]string, set map[string]bool) {
	read = map[string]string{}
	set = map[string]bool{}
	take := func(path, line string) {
		for _, name := range variablesIn(line) {
			if setsVariable.MatchString(line) {
				set[name] = true
			} else if read[name] == "" {
				read[name] = path
			}
		}
	}
	for i, s := range c.facts.Suspects {
		// A definition outside functions is a suspect for being read, and not for being run.
		if f := c.facts.FileOf(i); t.Runs(i) || f.functions[s.Line] < 0 {
			take(s.Path, f.code[s.Line])
		}
	}
	for line := range strings.Lines(t.Code) {
		take(t.File, line)
	}
	for _, path := range slices.Sorted(maps.Keys(t.Lines)) {
		if !c.facts.isTestFile(path) {
			continue
		}
		content, _ := c.content(path) // a file that cannot be read has no lines
		file := source.New(path, content)
		for _, line := range t.Lines[path] {
			if line >= 1 && line <= file.LineCount() {
				take(path, file.Line(line))
			}
		}
	}
	return read, set
}

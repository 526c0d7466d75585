package diagnose

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// importFrame finds the import that a failure complains of, where its message names the file and no frame does.
func (c *collector) importFrame(ctx context.Context, t *Test) (_ sdk.Frame, isFound bool) {
	for _, plugin := range c.Scan.Plugins.Plugins() {
		found := regexp.MustCompile(plugin.Manifest().Templates.FailedImport).FindStringSubmatch(firstLine(t.Message))
		if len(found) < 3 {
			continue
		}
		name := project.NameIn(c.project.Root, found[2])
		if !slices.Contains(c.project.Files, name) {
			continue
		}
		namesModule := func(quoted string) bool { return path.Base(quoted[1:len(quoted)-1]) == path.Base(found[1]) }
		f := c.open(ctx, name)
		for line := 1; f.has(line); line++ {
			if slices.ContainsFunc(source.StringLiteral.FindAllString(f.code[line], -1), namesModule) {
				return sdk.Frame{File: name, Line: line}, true
			}
		}
	}
	return sdk.Frame{}, false
}

// doubtImportedTestCode is for source that is only named like a test, and so is no suspect though the suspects use it.
func (c *collector) doubtImportedTestCode() {
	// A file that holds a test is test code, and any other is looked at once.
	isSettled := map[string]bool{}
	for _, t := range c.facts.Tests {
		isSettled[t.File] = true
	}
	for _, t := range c.facts.TestsAt(c.facts.Failing) {
		for _, name := range slices.Sorted(maps.Keys(t.Lines)) {
			if isSettled[name] {
				continue
			}
			isSettled[name] = true
			if !c.facts.isTestFile(name) || c.hasSourceCalled(source.Stem(name)) {
				continue
			}
			if user := c.suspectFileImporting(source.Stem(name)); user != "" {
				c.facts.Doubts.Add("%s is not ranked, as it is named like a test, though %s imports it and a failing "+
					"test ran it. Look there too.", name, user)
			}
		}
	}
}

// suspectFileImporting gives the path of one that has an import of a module, or "".
func (c *collector) suspectFileImporting(module string) string {
	imports := regexp.MustCompile(`(?m)^\s*(from|import)\b.*\b` + regexp.QuoteMeta(module) + `\b|\brequire\(.*\b` +
		regexp.QuoteMeta(module) + `\b`)
	for _, name := range slices.Sorted(maps.Keys(c.facts.Files)) {
		if imports.MatchString(strings.Join(c.facts.Files[name].code, "\n")) {
			return name
		}
	}
	return ""
}

// hasSourceCalled reports whether a file or a folder outside the tests has a module's name.
func (c *collector) hasSourceCalled(module string) bool {
	return slices.ContainsFunc(c.project.Files, func(name string) bool {
		return (source.Stem(name) == module || path.Base(path.Dir(name)) == module) && !c.facts.isTestFile(name)
	})
}

package diagnose

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// constantLine may give a value to a name that other files use. The file's outline then decides.
var constantLine = regexp.MustCompile(`^\s*#\s*define\s|^(\w|\s.*\b(const|static|final)\b).*=`)

// constantFiles gives, by name, the unopened files that seem to define it, of the languages of the suspects. In compiled
// languages no coverage leads to those.
func (c *collector) constantFiles() map[string][]string {
	const mostBytes = 16 << 20
	languages := map[*plugins.Plugin]bool{}
	for name := range c.facts.Files {
		languages[c.Scan.Plugins.ForFile(name)] = true
	}
	files := map[string][]string{}
	read := 0
	for _, name := range c.project.Files {
		plugin := c.Scan.Plugins.ForFile(name)
		isHeader := path.Ext(name) == ".h" // C and C++ share them
		if plugin == nil || !languages[plugin] && !isHeader || c.facts.Files[name] != nil || !c.maySuspect(name) {
			continue
		}
		if read > mostBytes {
			c.routineNotes.Add("Constants were looked for only in the files before %s.", name)
			break
		}
		content, _ := c.content(name) // one that cannot be read defines nothing
		read += len(content)
		for _, constant := range constantsIn(name, source.Decode(content)) {
			if !slices.Contains(files[constant], name) {
				files[constant] = append(files[constant], name)
			}
		}
	}
	return files
}

func constantsIn(file, text string) (names []string) {
	inGroup := false // of Go's const or var
	for line := range strings.Lines(text) {
		inGroup = line == "const (\n" || line == "var (\n" || inGroup && line != ")\n"
		if !strings.ContainsAny(line, "=#") || !inGroup && !constantLine.MatchString(line) {
			continue
		}
		if name := definedIn(file, strings.TrimSpace(line)); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// isReachable is false for a name that is too ordinary to tie two files together.
func isReachable(name, from, file string) bool {
	isConstant := name == strings.ToUpper(name) && len(name) > 1
	isExported := name[:1] != strings.ToLower(name[:1]) && path.Ext(file) == ".go"
	return isConstant || isExported || path.Dir(from) == path.Dir(file)
}

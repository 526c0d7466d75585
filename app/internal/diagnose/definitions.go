package diagnose

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// These find the name that a line gives a value to. Go has a type after the name, with no colon.
var (
	definition   = regexp.MustCompile(`([\pL_][\pL\pN_]*)(?:\s*:[^=]+|\[\w*\])?\s*=(?:[^=]|$)`)
	goDefinition = regexp.MustCompile(`^(?:const |var )?([\pL_][\pL\pN_]*)[^=(]*=(?:[^=]|$)`)
	macro        = regexp.MustCompile(`^#\s*define\s+(\w+)`)
)

func definedIn(file, code string) string {
	pattern := definition
	if path.Ext(file) == ".go" {
		pattern = goDefinition
	} else if strings.HasPrefix(code, "#") {
		pattern = macro
	}
	if found := pattern.FindStringSubmatch(code); found != nil {
		return found[1]
	}
	return ""
}

// definedAt gives the name to which the statement at a line gives a value, outside any function, or "".
func (f *File) definedAt(line int) string {
	if f.functions[line] >= 0 || f.statements[line] < 0 {
		return ""
	}
	first := f.LineAt(f.Outline.Statements[f.statements[line]].Start)
	return definedIn(f.Path, f.code[first])
}

type fileLine struct {
	file *File
	line int
}

// openLoaded opens the files that ran before any test did, unless there are too many.
func (c *collector) openLoaded(ctx context.Context) {
	const mostFiles = 200
	if len(c.loaded) <= mostFiles {
		for name := range c.loaded {
			c.open(ctx, name)
		}
	}
}

// addDefinitions takes the headers of the suspect functions, the constants and fields that suspects name, and those
// that these name in turn. They run when a file is loaded, or never.
func (c *collector) addDefinitions(ctx context.Context) {
	const mostNamesakes = 3
	definitions := map[string][]fileLine{}
	for _, name := range slices.Sorted(maps.Keys(c.facts.Files)) {
		c.facts.Files[name].addDefinitionsTo(definitions)
	}
	var elsewhere map[string][]string
	if len(c.facts.Suspects) > 0 {
		elsewhere = c.constantFiles()
	}
	// The list of suspects grows on the way.
	for i := 0; i < len(c.facts.Suspects); i++ {
		f := c.facts.FileOf(i)
		line := c.facts.Suspects[i].Line
		c.addStatement(f, f.HeaderOf(line))
		for _, name := range source.Identifier.FindAllString(f.code[line], -1) {
			for _, other := range elsewhere[name] {
				if len(elsewhere[name]) <= mostNamesakes && c.facts.Files[other] == nil &&
					isReachable(name, f.Path, other) {
					c.open(ctx, other).addDefinitionsTo(definitions)
				}
			}
			for _, place := range definitions[name] {
				c.addStatement(place.file, place.line)
			}
			delete(definitions, name)
		}
	}
}

// addDefinitionsTo adds, by name, the statements outside functions that give it a value. The file may be nil.
func (f *File) addDefinitionsTo(definitions map[string][]fileLine) {
	if f == nil {
		return
	}
	for _, statement := range f.Outline.Statements {
		line := f.LineAt(statement.Start)
		if name := f.definedAt(line); name != "" {
			definitions[name] = append(definitions[name], fileLine{f, line})
		}
	}
}

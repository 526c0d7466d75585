package diagnose

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"bugmap/app/internal/source"
)

// definition finds the name that a line gives a value to.
var definition = regexp.MustCompile(`([\pL_][\pL\pN_]*)(?:\s*:[^=]+|\[\w*\])?\s*=[^=]`)

// definedAt gives the name to which the statement at a line gives a value, outside any function, or "".
func (f *File) definedAt(line int) string {
	if f.functions[line] >= 0 || f.statements[line] < 0 {
		return ""
	}
	first := f.LineAt(f.Outline.Statements[f.statements[line]].Start)
	if found := definition.FindStringSubmatch(f.code[first]); found != nil {
		return found[1]
	}
	return ""
}

type fileLine struct {
	file *File
	line int
}

// addDefinitions takes the headers of the suspect functions, the constants and fields that suspects name, and those
// that these name in turn. They run when a file is loaded, or never.
func (c *collector) addDefinitions(ctx context.Context) {
	const mostLoadedFiles = 200
	if len(c.loaded) <= mostLoadedFiles {
		for name := range c.loaded {
			c.open(ctx, name)
		}
	}
	definitions := c.definitions()
	// The list of suspects grows on the way.
	for i := 0; i < len(c.facts.Suspects); i++ {
		f := c.facts.FileOf(i)
		line := c.facts.Suspects[i].Line
		c.addStatement(f, f.HeaderOf(line))
		for _, name := range source.Identifier.FindAllString(f.code[line], -1) {
			for _, place := range definitions[name] {
				c.addStatement(place.file, place.line)
			}
			delete(definitions, name)
		}
	}
}

// definitions gives the statements outside functions that give each name a value.
func (c *collector) definitions() map[string][]fileLine {
	definitions := map[string][]fileLine{}
	for _, path := range slices.Sorted(maps.Keys(c.facts.Files)) {
		f := c.facts.Files[path]
		for _, statement := range f.Outline.Statements {
			line := f.LineAt(statement.Start)
			if name := f.definedAt(line); name != "" {
				definitions[name] = append(definitions[name], fileLine{f, line})
			}
		}
	}
	return definitions
}

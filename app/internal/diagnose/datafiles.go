package diagnose

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
)

// A schema, a template or a fixture has no coverage, so it is a suspect only if it has changed. This file names the ones
// that the failing tests may have read.

func (c *collector) noteDataFiles() {
	const mostFiles = 3
	var code []string
	for _, t := range c.facts.TestsAt(c.facts.Failing) {
		code = append(code, t.Code)
	}
	if len(code) == 0 {
		return
	}
	for i, suspect := range c.facts.Suspects {
		code = append(code, c.facts.FileOf(i).code[suspect.Line])
	}
	byName := c.dataFilesByName()
	named := map[string]bool{}
	for _, quoted := range source.StringLiteral.FindAllString(strings.Join(code, "\n"), -1) {
		if files := byName[path.Base(quoted[1:len(quoted)-1])]; len(files) == 1 {
			named[files[0]] = true
		}
	}
	// A table of many files, as of test cases, says nothing of any one.
	if len(named) > 0 && len(named) <= mostFiles {
		c.facts.DataFiles = english.WordSeries(slices.Sorted(maps.Keys(named)), "and")
	}
}

// dataFilesByName has the project's files that are neither source nor prose, nor suspects already.
func (c *collector) dataFilesByName() map[string][]string {
	byName := map[string][]string{}
	for _, name := range c.project.Files {
		if path.Ext(name) != "" && !c.isSource(name) && !project.IsProse(name) {
			byName[path.Base(name)] = append(byName[path.Base(name)], name)
		}
	}
	return byName
}

func (r *Ranking) dataNotes() []string {
	if r.Facts.DataFiles == "" || r.hasLikelyFix() {
		return nil
	}
	return []string{
		"Data is not ranked, so look also at " + r.Facts.DataFiles + ", which the failing tests may have read.",
	}
}

package diagnose

import (
	"fmt"
	"regexp"
	"strings"

	"gonum.org/v1/gonum/floats"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
)

// A file of settings is no suspect, as reports would quote its keys. Yet a wrong setting is a common fault, so this file
// says when the first suspect reads one.

// SettingRead is a suspect's use of a name that a file of settings defines.
type SettingRead struct{ Name, Path string }

func (c *collector) holdsSettings(file *source.File) bool {
	if c.NamesFile != nil && c.NamesFile(file.Path) {
		return false
	}
	return project.HasSettingsName(file.Path) || file.HoldsSettings()
}

var (
	// plainDefinition matches a line that starts by giving a name a value, unlike a comment or a call.
	plainDefinition = regexp.MustCompile(`^(#\s*define\s|\w[^(=]*=)`)
	// settingRead matches, in one of its groups, a name in capitals, or a member of something named like settings.
	settingRead = regexp.MustCompile(`(?i:conf|cfg|setting|option)\w*(?:\(\))?\.(\w+)|\b([A-Z][A-Z0-9_]+)\b`)
)

func (c *collector) leaveOutSettings(file *source.File) {
	c.notes.Add("%s is no suspect, as it may hold keys. To have it ranked, add it to the paths.", file.Path)
	for line := range strings.Lines(file.Text) {
		code := strings.TrimSpace(line)
		if plainDefinition.MatchString(code) {
			c.settingFiles[definedIn(file.Path, code)] = file.Path
		}
	}
}

// addSettingReads takes a setting's name only from code that is ranked, so no text of its own file is kept.
func (c *collector) addSettingReads() {
	if len(c.settingFiles) == 0 {
		return
	}
	c.facts.SettingReads = map[int]SettingRead{}
	for i, suspect := range c.facts.Suspects {
		code := source.StringLiteral.ReplaceAllString(c.facts.FileOf(i).code[suspect.Line], "")
		for _, found := range settingRead.FindAllStringSubmatch(code, -1) {
			name := found[1] + found[2]
			if path := c.settingFiles[name]; path != "" {
				c.facts.SettingReads[i] = SettingRead{name, path}
			}
		}
	}
}

// settingNotes has a sentence for the most suspicious line of the first function that reads a setting, if one does.
func (r *Ranking) settingNotes() []string {
	if len(r.Facts.SettingReads) == 0 {
		return nil
	}
	first := floats.MaxIdx(r.Scores.FunctionShares())
	for _, suspect := range r.ByProbability() {
		read, isRead := r.Facts.SettingReads[suspect]
		if !isRead || r.Scores.Facts.Candidates[suspect].Function != first {
			continue
		}
		place := r.Facts.Suspects[suspect]
		return []string{fmt.Sprintf("%s:%d reads `%s`, so look also at its value in %s, which is not ranked.",
			place.Path, place.Line, read.Name, read.Path)}
	}
	return nil
}

package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
)

// A file of settings is no suspect, as reports would quote its keys. Yet a wrong setting is a common fault, so this file
// says when the first suspect reads one.

// SettingRead is a suspect's use of a name that a file of settings defines.
type SettingRead struct {
	Suspect    int
	Name, Path string
}

func (c *collector) holdsSettings(file *source.File) bool {
	if c.NamesFile != nil && c.NamesFile(file.Path) {
		return false
	}
	return project.HasSettingsName(file.Path) || file.HoldsSettings()
}

func (c *collector) leaveOutSettings(file *source.File) {
	c.notes.Add("%s is no suspect, as it may hold keys. To have it ranked, add it to the paths.", file.Path)
	for line := range strings.Lines(file.Text) {
		if name := definedIn(file.Path, strings.TrimSpace(line)); name != "" {
			c.settingFiles[name] = file.Path
		}
	}
}

// addSettingReads takes a setting's name only from code that is ranked, so no text of its own file is kept. A name in
// small letters must be a member, as a local variable may share it.
func (c *collector) addSettingReads() {
	for i, suspect := range c.facts.Suspects {
		code := c.facts.FileOf(i).code[suspect.Line]
		for name := range source.EachWord(code) {
			path := c.settingFiles[name]
			if path != "" && (name == strings.ToUpper(name) || strings.Contains(code, "."+name)) {
				c.facts.SettingReads = append(c.facts.SettingReads, SettingRead{i, name, path})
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
		index := slices.IndexFunc(r.Facts.SettingReads, func(read SettingRead) bool { return read.Suspect == suspect })
		if index < 0 || r.Scores.Facts.Candidates[suspect].Function != first {
			continue
		}
		read, place := r.Facts.SettingReads[index], r.Facts.Suspects[suspect]
		return []string{fmt.Sprintf("%s:%d reads `%s`, so look also at its value in %s, which is not ranked.",
			place.Path, place.Line, read.Name, read.Path)}
	}
	return nil
}

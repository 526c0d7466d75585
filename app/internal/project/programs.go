package project

import (
	"bytes"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	// Only the tables: the rest of go-enry guesses a language from a file's text.
	linguist "github.com/go-enry/go-enry/v2/data"

	"bugmap/app/internal/source"
)

var (
	// settingsName matches, in lower case, the files that hold settings or keys whatever language they are in.
	settingsName = regexp.MustCompile(`^\.env(rc)?[._-]|\.(tfvars|p8)$|^wp-config.*\.php$|^local_?settings\.\w+$|` +
		`^settings[._]local\.\w+$|^(bash_?|z|zsh|c|csh|ksh)?(rc|env|profile|login|logout|aliases)$`)
	// settingsLanguages are programming languages to Linguist.
	settingsLanguages = []string{
		"Bicep",
		"CUE",
		"Dhall",
		"HCL",
		"Hurl",
		"Jsonnet",
		"KCL",
		"Nickel",
		"Pkl",
		"Procfile",
		"RouterOS Script",
		"SaltStack",
		"ShellSession",
	}
	// programEndings are markup to Linguist, or shared with a rare format of data.
	programEndings = strings.Fields(
		".astro .svelte .vue .cls .for .gts .inc .l .mm .mojo .odin .pm .res .rs .sol .st .star .ts .tsx .yy",
	)
	shebang = regexp.MustCompile(`^#!\s*(?:\S*/)?(?:env\s+(?:-\S+\s+|\w+=\S*\s+)*(?:\S*/)?)?([^\s/]+)`)
)

// keepPrograms skips each file that is neither named by the user nor known to be program source.
func (l *Listing) keepPrograms(hasPlugin func(name string) bool) {
	named := map[string]bool{}
	for _, path := range l.Named {
		named[path] = true
	}
	var kept []source.Location
	for _, file := range l.Files {
		if named[realPath(file)] {
			kept = append(kept, file)
			continue
		}
		if skip := skipUnlessProgram(file, hasPlugin); skip.Reason != "" {
			l.Skipped = append(l.Skipped, skip)
			continue
		}
		file.Unnamed = true
		kept = append(kept, file)
	}
	l.Files = kept
}

// skipUnlessProgram says why a file is not known to be program source. The Reason is "" for one that is.
func skipUnlessProgram(file source.Location, hasPlugin func(name string) bool) source.Skip {
	name := path.Base(file.Path)
	lower := strings.ToLower(name)
	if !hasPlugin(lower) && !slices.Contains(programEndings, path.Ext(lower)) {
		languages, err := languagesOf(file)
		if err != nil {
			return source.SkipFor(file.Path, err)
		}
		if len(languages) == 0 || slices.ContainsFunc(languages, isNotProgramming) {
			return source.Skip{Path: file.Path, Reason: source.NotSource}
		}
		if slices.Contains(settingsLanguages, languages[0]) {
			return source.SkipSettings(file.Path)
		}
	}
	if HasSettingsName(file.Path) {
		return source.SkipSettings(file.Path)
	}
	return source.Skip{}
}

// HasSettingsName reports whether a file's name alone says that it holds settings or keys.
func HasSettingsName(file string) bool {
	return settingsName.MatchString(strings.ToLower(path.Base(file)))
}

func isNotProgramming(language string) bool {
	return linguist.Type(linguist.LanguagesType[language]) != linguist.TypeProgramming
}

// languagesOf gives the languages that a file may be in.
func languagesOf(file source.Location) ([]string, error) {
	name := path.Base(file.Path)
	ending := strings.ToLower(path.Ext(name))
	switch {
	case strings.HasPrefix(name, "."), ending == ".lock": // Linguist has .envrc and .bash_history as shell scripts
		return nil, nil
	case linguist.LanguagesByFilename[name] != nil:
		return linguist.LanguagesByFilename[name], nil
	case ending != "":
		return linguist.LanguagesByExtension[ending], nil
	}
	interpreter, err := interpreterOf(file)
	if languages := linguist.LanguagesByInterpreter[interpreter]; languages != nil {
		return languages, nil
	}
	return linguist.LanguagesByInterpreter[strings.TrimRight(interpreter, "0123456789.")], err
}

// interpreterOf gives the program that a script's first line names, or "".
func interpreterOf(file source.Location) (string, error) {
	const longestLine = 256
	opened, err := file.Open()
	if os.IsNotExist(err) { // an editor's new file
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer opened.Close()
	head, err := io.ReadAll(io.LimitReader(opened, longestLine))
	line, _, _ := bytes.Cut(head, []byte("\n"))
	if match := shebang.FindSubmatch(line); match != nil {
		return string(match[1]), nil
	}
	return "", err
}

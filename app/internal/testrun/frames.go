package testrun

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// invisible matches what a saved log has besides its text: a byte order mark, and a terminal's colours.
var invisible = regexp.MustCompile(`^\x{feff}|\x1b\[[\d;]*[mK]`)

// libraryFolders each match a path up to the end of its last folder of installed libraries.
type libraryFolders []*regexp.Regexp

func newLibraryFolders(expressions []string) (folders libraryFolders) {
	for _, expression := range expressions {
		folders = append(folders, regexp.MustCompile(`(?i)^.*/(?:`+expression+`)/`)) // manifests' are checked
	}
	return folders
}

// importPath gives the rest of a path after the innermost folder of libraries, or "" if it is in none.
func (folders libraryFolders) importPath(name string) string {
	start := 0
	for _, folder := range folders {
		start = max(start, len(folder.FindString(name)))
	}
	if start == 0 {
		return ""
	}
	return name[start:]
}

// Frames reads a pasted stack trace, and gives its frames in the project's files, innermost first.
func (p Project) Frames(
	ctx context.Context,
	host *plugins.Host,
	trace string,
	notify func(string),
) ([]sdk.Frame, error) {
	files := newMatcher(p.Files)
	libraries := newLibraryFolders(host.Conventions().LibraryFolders)
	place := func(name string) (string, bool) {
		file, found := files.byEnding(name, p.Folder)
		// A library's app.py is not the project's, though the project may itself be installed as a library.
		if imported := libraries.importPath(slashed(name)); imported != "" {
			found = found && strings.HasSuffix(strings.ToLower("/"+file), strings.ToLower("/"+imported))
		}
		return file, found
	}
	var best []sdk.Frame
	trace = invisible.ReplaceAllString(trace, "")
	// A line of a plain trace may quote a string with escapes, so the text is read as it stands too.
	for _, text := range slices.Compact([]string{invisible.ReplaceAllString(unescape(trace), ""), trace}) {
		err := p.askEveryRunner(
			ctx,
			host,
			sdk.Job{Op: sdk.OpFrames, Trace: text},
			notify,
			func(_ *plugins.Plugin, done sdk.Done) {
				if found := placeFrames(done.Frames, place); len(found) > len(best) {
					best = found
				}
			},
		)
		if err != nil {
			return nil, err
		}
	}
	return best, nil
}

// quotedString takes in the end of a word before it, as in File "a.py". That is then no JSON.
var quotedString = regexp.MustCompile(`(\w )?"(?:[^"\\]|\\.)*"`)

// unescape replaces each line of a log that holds escaped text, as JSON and logfmt do, with that text.
func unescape(log string) string {
	var plain strings.Builder
	for line := range strings.Lines(log) {
		held := ""
		for _, quoted := range quotedString.FindAllString(line, -1) {
			var text string
			if strings.Contains(quoted, `\`) && json.Unmarshal([]byte(quoted), &text) == nil {
				held += unescape(strings.TrimSuffix(text, "\n") + "\n")
			}
		}
		// With no escaped line end or quote, the string is only a name or a path.
		if held == "" || !strings.Contains(line, `\n`) && !strings.Contains(line, `\"`) {
			held = line
		}
		plain.WriteString(held)
	}
	return plain.String()
}

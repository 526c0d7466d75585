package testrun

import (
	"context"
	"regexp"
	"strings"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

var (
	// unseen matches what a saved log has besides its text: a byte order mark, and a terminal's colours.
	unseen = regexp.MustCompile(`^\x{feff}|\x1b\[[\d;]*[mK]`)
	// installed captures the path that Python imports a library's file by. The project may be installed as one.
	installed = regexp.MustCompile(`(?i)^.*/(?:(?:site|dist)-packages|lib/python\d[\d.]*t?|python\d*/lib)(/.*)`)
)

// Frames reads a pasted stack trace, and gives its frames in the project's files, innermost first.
func (p Project) Frames(ctx context.Context, host *plugins.Host, trace string, notify func(string)) ([]sdk.Frame, error) {
	files := newMatcher(p.Files)
	place := func(name string) (string, bool) {
		file, found := files.byEnding(name, p.Folder)
		// Flask's app.py is not the project's.
		if imported := installed.FindStringSubmatch(slashed(name)); imported != nil {
			found = found && strings.HasSuffix(strings.ToLower("/"+file), strings.ToLower(imported[1]))
		}
		return file, found
	}
	var best []sdk.Frame
	err := p.askEveryRunner(ctx, host, sdk.Job{Op: sdk.OpFrames, Trace: unseen.ReplaceAllString(trace, "")}, notify, func(_ *plugins.Plugin, done sdk.Done) {
		if found := placeFrames(done.Frames, place); len(found) > len(best) {
			best = found
		}
	})
	return best, err
}

package testrun

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// Frames reads a pasted stack trace, and gives its frames in the project's files, innermost first.
func (p Project) Frames(
	ctx context.Context,
	host *plugins.Host,
	trace string,
	notify func(string),
) ([]sdk.Frame, error) {
	origins := p.origins(host.Conventions())
	var best []sdk.Frame
	var ambiguity string
	trace = singleSpaced(withoutLogPrefixes(source.WithoutColours(typography.Replace(trace))))
	// A line of a plain trace may quote a string with escapes, so the text is read as it stands too.
	for _, text := range slices.Compact([]string{source.WithoutColours(unescape(trace)), trace}) {
		err := p.askEveryRunner(
			ctx,
			host,
			sdk.Job{Op: sdk.OpFrames, Trace: text},
			notify,
			func(_ *plugins.Plugin, done sdk.Done) {
				found := placeFrames(done.Frames, origins.of)
				if len(found) > len(best) {
					best = found
				}
				ambiguity = cmp.Or(ambiguity, origins.ambiguity(done.Frames))
			},
		)
		if err != nil {
			return nil, err
		}
	}
	if ambiguity != "" {
		notify(ambiguity)
	}
	return best, nil
}

// typography takes back what a web page, a mail or a chat does to a text.
var typography = strings.NewReplacer("\u00a0", " ", "“", `"`, "”", `"`)

var adjacentLines = regexp.MustCompile(`\S[ \t]*\r?\n[ \t]*\S`)

// singleSpaced takes out the blank line that a paste or a mail has put after every line.
func singleSpaced(text string) string {
	if adjacentLines.MatchString(text) {
		return text
	}
	return strings.NewReplacer("\r\n\r\n", "\n", "\n\n", "\n").Replace(text)
}

// logPrefix matches what GitHub Actions, Kubernetes, Jenkins and Docker Compose put before each line of a log.
var logPrefix = regexp.MustCompile(`(?m)^(?:` +
	`(?:[^\t\n]*\t[^\t\n]*\t)?\[?\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)\]?(?: std(?:out|err) [FP])?(?: |$)|` +
	`\w[\w.-]* +\|(?: |$))+`)

// syslogEscapes are rsyslog's, for a message of several lines.
var syslogEscapes = strings.NewReplacer("#012", "\n", "#011", "\t", "#015", "")

func withoutLogPrefixes(log string) string {
	return syslogEscapes.Replace(logPrefix.ReplaceAllString(log, ""))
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

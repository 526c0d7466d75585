package exercise

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bugmap/app/internal/report"
)

// reason is why a file is handed out, or is not.
type reason string

// The reasons to hand a file out.
const (
	ownSource    reason = "source"
	shownTests   reason = "tests"
	buildFile    reason = "build files"
	readme       reason = "README and licence"
	neededByTest reason = "needed by the tests"
	included     reason = "named by --include"
)

// The reasons to leave one out.
const (
	hiddenTests  reason = "hidden tests"
	hiddenCopy   reason = "like the hidden tests"
	hiddenHelper reason = "used only by the hidden tests"
	sourceCopy   reason = "like the source without its bug"
	secret       reason = "may hold a key or a password"
	backup       reason = "backups"
	compiled     reason = "compiled files"
	archive      reason = "archives"
	generated    reason = "tools' files"
	unneeded     reason = "not needed by the tests"
	ignored      reason = "ignored by git"
	dependency   reason = "dependencies"
	notPlain     reason = "not a readable file of the project"
)

var (
	reasonsToHandOut  = []reason{ownSource, shownTests, buildFile, readme, neededByTest, included}
	reasonsToLeaveOut = []reason{
		hiddenTests,
		hiddenCopy,
		hiddenHelper,
		sourceCopy,
		secret,
		backup,
		compiled,
		archive,
		generated,
		unneeded,
		ignored,
		dependency,
		notPlain,
	}
)

func (r reason) isHandedOut() bool { return slices.Contains(reasonsToHandOut, r) }

// Contents says of each file, or of a whole folder, why it is in the handouts or is not.
type Contents map[string]reason

// with gives the names that have one of these reasons, in order.
func (c Contents) with(reasons ...reason) []string {
	return slices.DeleteFunc(
		slices.Sorted(maps.Keys(c)),
		func(name string) bool { return !slices.Contains(reasons, c[name]) },
	)
}

const howToAdd = "To hand out more, make the class again with --include PATH.\n"

// Summary names the first files of each kind.
func (c Contents) Summary() string {
	const most = 12
	return c.text(func(names []string) string { return " " + firstOf(names, most) })
}

// whole names every file.
func (c Contents) whole() string {
	return c.text(func(names []string) string { return "\n    " + strings.Join(names, "\n    ") })
}

func (c Contents) text(list func(names []string) string) string {
	var text strings.Builder
	write := func(heading string, reasons []reason) {
		if len(c.with(reasons...)) > 0 {
			fmt.Fprintln(&text, heading)
		}
		for _, r := range reasons {
			names := c.with(r)
			for i, name := range names {
				names[i] = report.Plain(name)
			}
			if len(names) > 0 {
				fmt.Fprintf(&text, "  %s:%s\n", r, list(names))
			}
		}
	}
	write("Handed out, with "+taskName+" and "+answerName+":", reasonsToHandOut)
	write("Left out:", reasonsToLeaveOut)
	if len(c.with(reasonsToLeaveOut...)) > 0 {
		text.WriteString(howToAdd)
	}
	return text.String()
}

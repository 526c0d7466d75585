package cargo

import (
	"cmp"
	"regexp"
	"strings"

	"bugmap/plugins/sdk"
)

func withoutMode(name string) string {
	for _, mode := range []string{" - should panic", " - compile fail", " - compile"} {
		name = strings.TrimSuffix(name, mode)
	}
	return name
}

func parseListing(stdout string) (names []string) {
	for line := range strings.Lines(stdout) {
		if name, found := strings.CutSuffix(strings.TrimSpace(line), ": test"); found {
			names = append(names, withoutMode(name))
		}
	}
	return names
}

// parseResults reads the harness's plain output, and gives results by name. A failure's details come when its program
// ends, so one whose program never got there is left out.
func parseResults(stdout string) map[string]sdk.Result {
	results := map[string]sdk.Result{}
	var failed []string
	details := map[string]string{}
	section := ""
	for line := range strings.Lines(stdout) {
		line = strings.TrimRight(line, "\r\n")
		name, status, hasStatus := strings.Cut(strings.TrimPrefix(line, "test "), " ... ")
		name = withoutMode(strings.TrimSpace(name))
		isResult := hasStatus && strings.HasPrefix(line, "test ")
		switch {
		case strings.HasPrefix(line, "test result: "):
			for _, name := range failed {
				output := strings.TrimSpace(details[name])
				results[name] = sdk.Result{Outcome: sdk.Failed, Output: output, Message: messageOf(output)}
			}
			failed = nil
			section = ""
		case strings.HasPrefix(line, "---- ") && strings.HasSuffix(line, " stdout ----"):
			section = strings.TrimSuffix(strings.TrimPrefix(line, "---- "), " stdout ----")
		case line == "failures:":
			section = ""
		case section != "":
			details[section] += line + "\n"
		case isResult && strings.HasPrefix(status, "ignored"):
			results[name] = sdk.Result{Outcome: sdk.Skipped}
		case isResult && strings.HasPrefix(status, "FAILED"):
			failed = append(failed, name)
		case isResult && strings.HasPrefix(status, "ok"):
			results[name] = sdk.Result{Outcome: sdk.Passed}
		}
	}
	return results
}

var (
	// panicHeading has a place and a thread's number, which an edit or another run would change.
	panicHeading = regexp.MustCompile(`(?m)^thread '.* panicked at .*:\d+:\d+:\r?\n`)
	messageEnd   = regexp.MustCompile(`(?m)^(stack backtrace:|note: run with )`)
	threadNumber = regexp.MustCompile(`' \(\d+\) `)
)

func messageOf(output string) string {
	const mostLines = 8
	if heading := panicHeading.FindStringIndex(output); heading != nil {
		output = output[heading[1]:]
	}
	output = strings.TrimSpace(messageEnd.Split(output, 2)[0])
	lines := strings.Split(threadNumber.ReplaceAllString(output, "' "), "\n")
	return cmp.Or(strings.Join(lines[:min(len(lines), mostLines)], "\n"), "failed with no message")
}

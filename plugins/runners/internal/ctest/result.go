package ctest

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/sdk"
)

var (
	statusLine = regexp.MustCompile(`^ *\d+/\d+ +Test +#(\d+): (.*?) +([\d.]+) sec$`)
	// A failed regular expression puts the time on a later line.
	reasonLine = regexp.MustCompile(`^ *\d+/\d+ +Test +#(\d+): (.*\*\*\*.*)()$`)
	volatile   = regexp.MustCompile(`0x[0-9a-fA-F]{5,}|==\d+==| \(\d+ ms( total)?\)`)
	telling    = regexp.MustCompile(`(?i)fail|error|assert|expect|what\(\)|terminate called`)
	severity   = []sdk.Outcome{"", sdk.Skipped, sdk.Passed, sdk.Failed, sdk.Crashed, sdk.TimedOut}
)

// address is a place in a program or library.
type address struct{ module, offset string }

// readResult finds one test in the output of ctest -V, which may hold its fixtures too.
func readResult(name string, ending sdk.Ending) (result sdk.Result, stack []address, found bool) {
	text := strings.ReplaceAll(string(ending.Stdout), "\r\n", "\n")
	result.ID = name
	var number, status string
	for line := range strings.SplitSeq(text, "\n") {
		if !strings.Contains(line, " Test ") {
			continue
		}
		parts := statusLine.FindStringSubmatch(line)
		if parts == nil {
			parts = reasonLine.FindStringSubmatch(line)
		}
		if parts == nil {
			continue
		}
		rest, named := strings.CutPrefix(parts[2], name+" .")
		if outcome := outcomeOf(
			rest,
		); named &&
			slices.Index(severity, outcome) > slices.Index(severity, result.Outcome) {
			result.Outcome = outcome
			number = parts[1]
			status = strings.Join(strings.Fields(strings.ReplaceAll(strings.TrimLeft(rest, "."), "***", " ")), " ")
			result.Seconds, _ = strconv.ParseFloat(parts[3], 64) // it stays zero if there is none
		}
	}
	switch {
	case ending.Capped != "":
		result.Outcome = sdk.Crashed
		result.Message = "it passed the cap on " + ending.Capped
		return result, nil, true
	case ending.TimedOut:
		result.Outcome = sdk.TimedOut
	case result.Outcome == "":
		return result, nil, false
	}
	var timedOut bool
	if result.Output, stack, timedOut = ownOutput(text, number); timedOut || result.Outcome == sdk.TimedOut {
		result.Outcome = sdk.TimedOut
		result.Message = "it did not end in time"
	} else if result.Outcome == sdk.Failed || result.Outcome == sdk.Crashed {
		if strings.HasPrefix(status, "Not Run") {
			result.Output += string(ending.Stderr)
		}
		result.Message = message(status, result.Output)
	}
	if result.Outcome == sdk.Failed {
		stack = nil // it is that of a child, as in a death test
	}
	return result, stack, true
}

func outcomeOf(status string) sdk.Outcome {
	switch {
	case !strings.Contains(status, "***"):
		return sdk.Passed
	case strings.Contains(status, "***Skipped"), strings.Contains(status, "(Disabled)"):
		return sdk.Skipped
	case strings.Contains(status, "***Timeout"):
		return sdk.TimedOut
	case strings.Contains(status, "***Exception"):
		return sdk.Crashed
	}
	return sdk.Failed
}

// ownOutput separates what a test printed from ctest's preamble, and from what crash_handler.c printed.
func ownOutput(text, number string) (output string, stack []address, timedOut bool) {
	var printed strings.Builder
	started, signals := false, 0
	for line := range strings.Lines(text) {
		line, own := strings.CutPrefix(line, number+": ")
		frame, isFrame := strings.CutPrefix(line, "bugmap: frame ")
		switch {
		case !own:
		case !started:
			started = strings.HasPrefix(line, "Test timeout computed to be")
		case line == "bugmap: timed out\n" || line == "bugmap: signal\n":
			timedOut = timedOut || line == "bugmap: timed out\n"
			signals++
		case !isFrame:
			printed.WriteString(line)
		case signals == 1: // each shared library's handler passes the signal on, and would add the same stack
			offset, module, _ := strings.Cut(strings.TrimSuffix(frame, "\n"), " ")
			stack = append(stack, address{module, offset})
		}
	}
	return printed.String(), stack, timedOut
}

// message gives the first lines that tell of the failure, or else the last lines.
func message(status, output string) string {
	const most = 6
	lines := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" ||
			strings.HasPrefix(line, "[") && strings.Index(line, "]") == len("[ RUN      ") ||
			strings.HasPrefix(line, "Note: Google Test")
	})
	first := slices.IndexFunc(lines, telling.MatchString)
	if first < 0 {
		first = max(len(lines)-most, 0)
	}
	told := strings.Join(lines[first:min(first+most, len(lines))], "\n")
	if status != "Failed" {
		told = strings.TrimSpace(status + "\n" + told)
	}
	return cmp.Or(volatile.ReplaceAllString(told, "…"), "it failed, and printed nothing")
}

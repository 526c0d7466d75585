package command

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/junit"
	"bugmap/plugins/runners/internal/lcov"
	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/places"
	"bugmap/plugins/sdk"
)

// testCase is a result, with the parts of the name that selects its test.
type testCase struct {
	sdk.Result
	class, name string
}

// attempt is what came of starting a command once.
type attempt struct {
	sdk.Ending
	cases []testCase
	lines sdk.Lines
}

func (a attempt) output() string {
	return strings.TrimSpace(string(a.Stdout) + "\n" + string(a.Stderr))
}

func (a attempt) wasCutShort() bool { return a.TimedOut || a.Capped != "" || a.Code > 128 }

// launch runs a command and reads its reports, having removed any that were there before.
func (j *job) launch(args []string, seconds float64) (a attempt, err error) {
	remove := func(file string, _ []byte) error { return j.machine.Remove(file) }
	if err := j.forReports(j.junit, junit.IsReport, remove); err != nil {
		return a, err
	}
	if err := j.forReports(j.lcov, lcov.IsReport, remove); err != nil {
		return a, err
	}
	if a.Ending, err = j.machine.Run(sdk.Command{Args: args, Seconds: seconds}); err != nil {
		return a, err
	}
	j.spent += a.Seconds
	err = j.forReports(j.junit, junit.IsReport, func(file string, content []byte) error {
		cases, problem := junit.Parse(content)
		if problem != nil {
			j.note("Only part of " + file + " could be read: " + problem.Error())
		}
		for _, c := range cases {
			a.cases = append(a.cases, j.fromJUnit(c))
		}
		return nil
	})
	if err != nil {
		return a, err
	}
	if a.cases = mergeDuplicates(a.cases); !j.plan.Coverage {
		return a, nil
	}
	a.lines = sdk.Lines{}
	return a, j.forReports(j.lcov, lcov.IsReport, func(_ string, content []byte) error {
		for file, lines := range lcov.Parse(content) {
			a.lines[j.place(file)] = append(a.lines[j.place(file)], lines...)
		}
		return nil
	})
}

// forReports passes over files that only happen to match, as pom.xml does **/*.xml.
func (r *Runner) forReports(
	pattern string,
	isReport func([]byte) bool,
	act func(file string, content []byte) error,
) error {
	if pattern == "" {
		return nil
	}
	files, err := r.machine.Glob(pattern)
	if err != nil {
		return err
	}
	for _, file := range files {
		content, err := r.machine.Read(file)
		if err == nil && isReport(content) {
			err = act(file, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// place prefers the file in the command's folder to a namesake at the root. Other names are the host's to match.
func (r *Runner) place(name string) string {
	if name == "" || r.setup.Suite.Folder == "." || paths.IsAbsolute(paths.Slashed(name)) {
		return name
	}
	if found, _ := r.machine.Glob(paths.EscapeIn(r.setup, r.absolute(name))); len(found) > 0 {
		return r.absolute(name)
	}
	return name
}

func (r *Runner) fromJUnit(c junit.Case) testCase {
	id := cmp.Or(c.Name, "(unnamed)")
	if c.Class != "" && c.Class != c.Name {
		id = c.Class + "." + c.Name
	}
	return testCase{class: c.Class, name: c.Name, Result: sdk.Result{
		Test:    sdk.Test{ID: id, File: r.place(c.File)},
		Outcome: c.Outcome,
		Seconds: c.Seconds,
		Message: stableMessage(
			c.Message,
		),
		Output: strings.TrimSpace(c.Trace + "\n" + c.Output),
		Frames: places.Find(c.Trace),
	}}
}

// mergeDuplicates makes one test of those that share an ID, as no command could select just one of them.
func mergeDuplicates(cases []testCase) (merged []testCase) {
	gravity := map[sdk.Outcome]int{sdk.Passed: 1, sdk.Failed: 2}
	indexes := map[string]int{}
	for _, c := range cases {
		if i, seen := indexes[c.ID]; !seen {
			indexes[c.ID], merged = len(merged), append(merged, c)
		} else if gravity[c.Outcome] > gravity[merged[i].Outcome] {
			merged[i] = c
		}
	}
	return merged
}

// resultByExit judges a test by nothing but how its command ended.
func (a attempt) resultByExit(test sdk.Test) sdk.Result {
	result := sdk.Result{Test: test, Outcome: sdk.Failed, Seconds: a.Seconds, Output: a.output(), Lines: a.lines}
	switch {
	case a.TimedOut:
		result.Outcome = sdk.TimedOut
		result.Message = "timed out"
	case a.Capped != "":
		result.Outcome = sdk.Crashed
		result.Message = "passed the cap on " + a.Capped
	case a.Code == 0:
		result.Outcome = sdk.Passed
		return result
	case a.Code > 128:
		result.Outcome = sdk.Crashed
	}
	result.Frames = places.Find(result.Output)
	result.Message = cmp.Or(result.Message, failureMessage(result.Output), "the command failed")
	return result
}

var (
	complaining = regexp.MustCompile(`(?i)error|fail|assert|expect|panic|overflow|(?:seg|\b)fault|not ok`)
	// explaining matches the line of an exception or of a failed assertion, which says most.
	explaining = regexp.MustCompile(`\w(?:Error|Exception): |[aA]ssertion.*failed`)
	// volatile matches colours, addresses, process numbers and timings.
	volatile = regexp.MustCompile(
		`\x1b\[[\d;]*m|0x[0-9a-f]{9,}|(?:' \(|==)\d+(?:\)|==)|\b\d+(?:\.\d+)? ?(?:ms|s|secs?|seconds?)\b`,
	)
)

const messageLines = 8

// failureMessage picks the lines of an output that say what went wrong, the most telling first, or else its last.
func failureMessage(output string) string {
	lines := strings.Split(output, "\n")
	lines = lines[max(len(lines)-500, 0):]
	var explanations, complaints []string
	for _, line := range lines {
		if explaining.MatchString(line) {
			explanations = append(explanations, line)
		} else if complaining.MatchString(line) {
			complaints = append(complaints, line)
		}
	}
	picked := slices.Concat(explanations, complaints)
	if len(picked) == 0 {
		picked = lines[max(len(lines)-messageLines, 0):]
	}
	return stableMessage(strings.Join(picked, "\n"))
}

// stableMessage shortens a message, and drops what differs between two runs of the same failure.
func stableMessage(message string) string {
	lines := strings.SplitN(strings.TrimSpace(message), "\n", messageLines+1)
	return volatile.ReplaceAllString(strings.Join(lines[:min(len(lines), messageLines)], "\n"), "")
}

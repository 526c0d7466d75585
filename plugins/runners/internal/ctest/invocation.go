package ctest

import (
	"slices"
	"strings"
)

// invocation is the user's ctest command, taken apart.
type invocation struct {
	testFolder, config, preset string
	// selection are the flags that choose tests, and fixtures those that shape every run.
	selection, fixtures []string
	ignored             []string
}

var (
	selectingFlags = strings.Fields(
		`-R --tests-regex -E --exclude-regex -L --label-regex -LE --label-exclude -I --tests-information
		-U --union --tests-from-file --exclude-from-file`,
	)
	fixtureFlags = strings.Fields("-FA --fixture-exclude-any -FS --fixture-exclude-setup -FC --fixture-exclude-cleanup")
	// These only change what ctest prints, or how it schedules, which is bugmap's to decide.
	idleFlags = strings.Fields(
		`-V -VV --verbose --extra-verbose -Q --quiet --progress --output-on-failure --stop-on-failure -j --parallel
		--timeout -O --output-log --output-junit --no-tests --schedule-random`,
	)
)

func parseInvocation(args []string) (in invocation) {
	for i := 0; i < len(args); i++ {
		flag, value := args[i], ""
		if strings.HasPrefix(flag, "--") {
			flag, value, _ = strings.Cut(flag, "=")
		} else if len(flag) > 2 && strings.ContainsRune("jRELC", rune(flag[1])) && flag != "-LE" {
			flag, value = flag[:2], flag[2:]
		}
		// No argument of ctest stands alone, and a pattern may start with a dash.
		if value == "" && i+1 < len(args) &&
			(!strings.HasPrefix(args[i+1], "-") || slices.Contains(selectingFlags[:8], flag)) {
			i++
			value = args[i]
		}
		pair := slices.DeleteFunc([]string{flag, value}, func(word string) bool { return word == "" })
		switch {
		case flag == "--test-dir":
			in.testFolder = value
		case flag == "-C" || flag == "--build-config":
			in.config = value
		case flag == "--preset":
			in.preset = value
		case slices.Contains(selectingFlags, flag):
			in.selection = append(in.selection, pair...)
		case slices.Contains(fixtureFlags, flag):
			in.fixtures = append(in.fixtures, pair...)
		case !slices.Contains(idleFlags, flag):
			in.ignored = append(in.ignored, flag)
		}
	}
	return in
}

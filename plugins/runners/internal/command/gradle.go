package command

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/toolchains"
	"bugmap/plugins/sdk"
)

// A display name, or that of one run of a parameterised test, selects nothing.
var methodName = regexp.MustCompile(`^([\pL_$][\pL\d_$]*)(?:\(.*\))?(?:\[.*\])?$`)

// adoptGradle makes any Gradle command work offline, and selects single tests by its filter.
func (r *Runner) adoptGradle(needs *sdk.Needs) error {
	gradle, err := toolchains.FindGradle(r.machine, r.setup)
	needs.Missing = gradle.Missing
	if err != nil || needs.Missing != nil {
		return err
	}
	needs.Show = append(needs.Show, gradle.Show...)
	needs.Env = append(needs.Env, gradle.Env...)
	r.command[0] = gradle.Program
	r.junit = "**/build/test-results/**/*.xml"
	r.command = append(
		without(r.command, "--daemon", "--build-cache"),
		"--offline",
		"--no-daemon",
		"--no-build-cache",
		"--continue",
		"--console=plain",
	)

	// --tests belongs to the task before it, and only a task of tests takes it.
	var unfiltered []string
	for i, arg := range r.command {
		if arg != "--tests" && !strings.HasPrefix(arg, "--tests=") && (i == 0 || r.command[i-1] != "--tests") {
			unfiltered = append(unfiltered, arg)
		}
	}
	task := slices.IndexFunc(
		unfiltered,
		func(arg string) bool { return arg == "test" || strings.HasSuffix(arg, ":test") },
	)
	if task < 0 || slices.Contains(unfiltered, "-x") {
		return nil
	}
	r.batch, r.selecting = 100, func(tests []testCase) []string {
		var filters []string
		for _, test := range tests {
			filter := test.class
			if match := methodName.FindStringSubmatch(test.name); match != nil {
				filter += "." + match[1]
			}
			filters = append(filters, "--tests", filter)
		}
		return slices.Insert(slices.Clone(unfiltered), task+1, filters...)
	}
	return nil
}

func without(args []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return slices.Contains(unwanted, arg) })
}

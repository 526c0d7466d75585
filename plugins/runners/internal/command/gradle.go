package command

import (
	"bugmap/plugins/runners/internal/paths"

	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/sdk"
)

var (
	wrappedVersion = regexp.MustCompile(`(?m)^distributionUrl\s*=.*/([^/\s]+)\.zip`)
	// A display name, or that of one run of a parameterised test, selects nothing.
	methodName = regexp.MustCompile(`^([\pL_$][\pL\d_$]*)(?:\(.*\))?(?:\[.*\])?$`)
)

// adoptGradle gives Gradle a home that it can write to, with the user's downloads as a read-only cache.
func (r *Runner) adoptGradle(needs *sdk.Needs) error {
	home := r.userFolder("GRADLE_USER_HOME", ".gradle")
	needs.Show = append(needs.Show, path.Join(home, "caches", "modules-2"))
	needs.Env = append(
		needs.Env,
		"GRADLE_USER_HOME="+path.Join(r.setup.Cache, "gradle"),
		"GRADLE_RO_DEP_CACHE="+path.Join(home, "caches"),
	)
	if javaHome := r.machine.Getenv("JAVA_HOME"); javaHome != "" {
		needs.Show = append(needs.Show, paths.Slashed(javaHome))
		needs.Env = append(needs.Env, "JAVA_HOME="+javaHome)
	} else {
		needs.Show = append(needs.Show, program.Folders(r.machine, r.setup, r.machine.Find("java"))...)
	}
	if r.setup.Suite.Tool == "gradlew" && r.setup.System != "windows" {
		if err := r.unwrapGradle(home, needs); err != nil {
			return err
		}
	}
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

// unwrapGradle runs the Gradle that the wrapper has downloaded. In a new home the wrapper would try to again.
func (r *Runner) unwrapGradle(home string, needs *sdk.Needs) error {
	properties, err := r.machine.Read(
		path.Join(path.Dir(r.absolute(r.command[0])), "gradle/wrapper/gradle-wrapper.properties"),
	)
	if err != nil {
		return err
	}
	var script string
	if match := wrappedVersion.FindSubmatch(properties); match != nil {
		found, err := r.machine.Run(
			sdk.Command{
				Args: []string{
					"find",
					path.Join(home, "wrapper", "dists", string(match[1])),
					"-maxdepth",
					"4",
					"-path",
					"*/bin/gradle",
				},
			},
		)
		if err != nil {
			return err
		}
		script, _, _ = strings.Cut(string(found.Stdout), "\n")
	}
	if script == "" {
		needs.Missing = append(
			needs.Missing,
			sdk.Missing{Tool: "the wrapper's Gradle", Install: r.setup.Suite.Command[0] + " test"},
		)
		return nil
	}
	r.command[0], needs.Show = script, append(needs.Show, path.Dir(path.Dir(script)))
	return nil
}

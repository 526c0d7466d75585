// Package maven runs the JUnit tests of Maven projects. Maven builds once, offline, and its log tells how. After
// that, warm JVMs recompile changed files and run tests, with JaCoCo for their lines. A debugger on JDI traces them.
package maven

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

// Runner implements [sdk.Runner] and [sdk.Tracer].
type Runner struct {
	setup sdk.Setup
	asked invocation
	// maven is the program, with the flags that only the sandbox needs.
	maven      []string
	javaHome   string
	repository repository
	jacoco     []string
	// helpers are the sources of ours that are compiled.
	helpers     []string
	hasDebugger bool
	model
	compiler *server
	// warm are the modules that may have a JVM, the oldest first.
	warm []*module
	// broken is why the last build failed. It holds until a file changes.
	broken string
	// unbuilt is set while only Maven can bring the classes up to date.
	unbuilt bool
	// freshJVMs is set once the tests are seen to need a new JVM for each run.
	freshJVMs bool
	notes     runs.Notes
}

// Prepare implements [sdk.Runner]. It builds, since only that shows what the local repository lacks, and so that the
// tests need not see the user's settings.
func (r *Runner) Prepare(machine sdk.Machine, setup sdk.Setup) (sdk.Needs, error) {
	r.setup, r.asked = setup, parseInvocation(paths.AllInCopy(setup, setup.Suite.Command[1:]))
	if len(r.asked.laterPhases) > 0 {
		r.notes.Add(
			"only the test phase is run, not " + r.asked.laterPhases[0] + ", so Failsafe's integration tests are left out",
		)
	}
	log, missing, err := r.firstBuild(machine)
	if err != nil || missing != nil {
		return sdk.Needs{Missing: missing}, err
	}
	r.javaHome = log.javaHome
	r.repository.folder = log.repository
	for _, e := range log.executions {
		if e.plugin == "compiler" && e.javaHome != "" {
			r.javaHome = e.javaHome
		}
	}
	if ending, err := machine.Run(
		sdk.Command{
			Args: []string{
				r.tool("javac"),
				"-J-XX:TieredStopAtLevel=1",
				"-d",
				setup.Scratch,
				r.scratch("java/Survey.java"),
			},
		},
	); err != nil ||
		ending.Code != 0 {
		return sdk.Needs{Missing: r.missingJDK()}, nil //nolint:nilerr // a JRE has no javac to start
	}
	survey := []string{
		r.tool("java"),
		"-cp",
		setup.Scratch,
		"bugmap.Survey",
		log.settings,
		r.scratch("settings.xml"),
		log.repository,
	}
	jars, err := output(machine, slices.Concat(survey, surveyedGroups))
	if err != nil {
		return sdk.Needs{}, err
	}
	r.repository.jars = strings.Fields(jars)
	r.jacoco = r.repository.jacoco(log.javaVersion)
	r.maven = []string{
		r.script(log.mavenHome + "/bin/mvn"),
		"-s",
		r.scratch("settings.xml"),
		"-Dmaven.repo.local=" + log.repository,
	}

	needs := sdk.Needs{
		Show: []string{log.repository, log.mavenHome, log.javaHome, r.javaHome},
		Env:  []string{"JAVA_HOME=" + r.javaHome},
	}
	err = r.adopt(machine, log)
	needs.Own = r.ownCommand()
	for _, m := range r.modules {
		needs.Show = append(needs.Show, slices.DeleteFunc(slices.Clone(m.classPath), func(entry string) bool {
			return entry == "" || paths.Within(entry, log.repository) || paths.Within(entry, setup.Root)
		})...)
	}
	if needs.Missing = r.repository.missing; needs.Missing != nil {
		return needs, nil
	}
	return needs, err
}

// firstBuild runs the user's own Maven, with their settings.
func (r *Runner) firstBuild(machine sdk.Machine) (log buildLog, missing []sdk.Missing, err error) {
	if _, err := program.Unpack(machine, r.setup, "java", r.scratch("java")); err != nil {
		return log, nil, err
	}
	named := r.setup.Suite.Command[0]
	mvn := r.script(paths.InCopy(r.setup, paths.Slashed(named)))
	if !strings.Contains(mvn, "/") {
		mvn = machine.Find(named)
	} else if !paths.IsAbsolute(mvn) {
		mvn = path.Join(r.folder(), mvn)
	}
	if mvn == "" {
		return log, []sdk.Missing{
			{Tool: "Maven", Install: program.Installer(r.setup.System, "maven", "maven", "Apache.Maven")},
		}, nil
	}
	r.maven = append([]string{mvn}, r.asked.settings...)
	log, err = r.runMaven(machine)
	if installed := machine.Find("mvn"); log.mavenHome == "" && installed != "" && installed != mvn {
		r.notes.Add(named + " does not start offline, so " + installed + " builds the project")
		r.maven[0] = installed
		log, err = r.runMaven(machine)
	}
	fetch := strings.Join(slices.Concat([]string{named}, r.asked.settings, r.asked.flags, []string{"test"}), " ")
	switch {
	case log.mavenHome == "" && strings.Contains(log.errors, "JAVA_HOME"):
		return log, r.missingJDK(), nil
	case log.mavenHome == "" && strings.Contains(path.Base(mvn), "mvnw"):
		return log, []sdk.Missing{{Tool: "the Maven of " + named, Install: fetch}}, nil
	case err == nil && lacksArtifact(log.errors):
		return log, []sdk.Missing{{Tool: missingArtifact(log.errors), Install: fetch}}, nil
	case err == nil && log.repository == "":
		err = errors.New("the build did not start: " + log.errors)
	}
	return log, nil, err
}

func (r *Runner) missingJDK() []sdk.Missing {
	return []sdk.Missing{
		{Tool: "a JDK", Install: program.Installer(r.setup.System, "default-jdk", "openjdk", "Microsoft.OpenJDK.21")},
	}
}

func output(machine sdk.Machine, args []string) (string, error) {
	ending, err := machine.Run(sdk.Command{Args: args})
	if err == nil && ending.Code != 0 {
		err = fmt.Errorf("%s failed: %s%s", path.Base(args[0]), ending.Stdout, ending.Stderr)
	}
	return string(ending.Stdout), err
}

func (r *Runner) folder() string             { return path.Join(r.setup.Root, r.setup.Suite.Folder) }
func (r *Runner) scratch(name string) string { return path.Join(r.setup.Scratch, name) }
func (r *Runner) tool(name string) string    { return r.javaHome + "/bin/" + name }

func (r *Runner) script(name string) string {
	if r.setup.System == "windows" && path.Ext(name) == "" {
		return name + ".cmd"
	}
	return name
}

func (r *Runner) joinPaths(paths []string) string {
	if r.setup.System == "windows" {
		return strings.Join(paths, ";")
	}
	return strings.Join(paths, ":")
}

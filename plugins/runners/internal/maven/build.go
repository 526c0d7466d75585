package maven

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// buildFlags have Surefire log its parameters and find no test. Skipping would hide which modules skip of their own.
var buildFlags = append([]string{"-X", "-Dtest=BugmapRunsTheTests"}, testPhase...)

// testPhase leaves out formatters, which would move lines, and style checks, which would reject edits.
var testPhase = strings.Fields(`-B -o -Dstyle.color=never -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false
	-Dcheckstyle.skip -Dspotless.check.skip -Dspotless.apply.skip -Dformatter.skip -Dfmt.skip -Drat.skip test`)

// compilingOptions are for a JVM that runs javac. A build is over before the optimising compiler repays its cost. Without
// that, frames are larger, and a long chain of calls in the source would overflow the usual stack.
var compilingOptions = []string{"-XX:TieredStopAtLevel=1", "-Xss16m"}

// ownCommand has Surefire run the tests. It is nil where Maven would pass whatever they do.
func (r *Runner) ownCommand() *sdk.OwnCommand {
	if slices.ContainsFunc(r.modules, func(m *module) bool { return m.surefire.first("testFailureIgnore") == "true" }) {
		return nil
	}
	var selection []string
	for _, property := range [][2]string{
		{"test", r.asked.tests}, {"groups", r.asked.groups}, {"excludedGroups", r.asked.excludedGroups},
	} {
		if property[1] != "" {
			selection = append(selection, "-D"+property[0]+"="+property[1])
		}
	}
	return &sdk.OwnCommand{
		Command: sdk.Command{
			Args: slices.Concat(r.maven[:1], r.asked.flags, r.maven[1:], selection, testPhase),
			Env:  []string{"MAVEN_OPTS=" + strings.Join(compilingOptions, " ")},
		},
		Shown: r.setup.Suite.Command,
		// Surefire downloads its provider only when it first runs a test, so offline it may lack that.
		Approximate: true,
	}
}

// runMaven builds from nothing, as Maven's own test of what is stale goes by times and misses inlined constants.
func (r *Runner) runMaven(machine sdk.Machine) (buildLog, error) {
	poms, err := machine.Glob("**/pom.xml")
	for _, pom := range poms {
		if paths.Within(pom, r.setup.Suite.Folder) {
			for _, built := range []string{"classes", "test-classes", "maven-status"} {
				err = errors.Join(err, machine.Remove(path.Join(pom, "../target", built)))
			}
		}
	}
	for _, set := range r.sets {
		if !slices.ContainsFunc(set.roots, func(root string) bool { return paths.Within(root, set.output) }) {
			err = errors.Join(err, machine.Remove(set.output))
		}
	}
	logFile := r.scratch("maven.log")
	if err = errors.Join(err, machine.Write(logFile, nil)); err != nil {
		return buildLog{}, err
	}
	ending, err := machine.Run(sdk.Command{
		Args: slices.Concat(
			r.maven[:1],
			r.asked.flags,
			r.maven[1:],
			[]string{"-l", logFile},
			buildFlags,
		),
		Seconds: 3600,
		Env:     []string{"MAVEN_OPTS=" + strings.Join(compilingOptions, " ") + " " + machine.Getenv("MAVEN_OPTS")},
	})
	if err != nil {
		return buildLog{}, err
	}
	text, err := machine.Read(logFile)
	log := parseBuildLog(string(text))
	if ending.Code == 0 {
		log.errors = ""
	} else {
		log.errors = cmp.Or(log.errors, string(ending.Stdout)+string(ending.Stderr), "Maven failed")
	}
	// The log holds the user's environment.
	return log, errors.Join(err, machine.Remove(logFile))
}

var artifactName = regexp.MustCompile(`(?:artifact|Plugin) ([\w.-]+:[\w.:-]*\w)`)

func lacksArtifact(errors string) bool {
	return strings.Contains(errors, "in offline mode") || strings.Contains(errors, "The repository system is offline")
}

func missingArtifact(errors string) string {
	if name := artifactName.FindStringSubmatch(errors); name != nil {
		return name[1]
	}
	return "a dependency of the project"
}

// adopt takes on what Maven has built, and compiles the helpers for it.
func (r *Runner) adopt(machine sdk.Machine, log buildLog) error {
	if r.broken, r.unbuilt = log.errors, log.errors != ""; r.unbuilt {
		return nil
	}
	r.model = newModel(log)
	var err error
	r.modules = slices.DeleteFunc(r.modules, func(m *module) bool {
		classes, globErr := machine.Glob(paths.EscapeIn(r.setup, m.testClasses) + "/**/*.class")
		if err = errors.Join(err, globErr); len(classes) == 0 {
			return true
		}
		if r.repository.addFramework(m); m.framework == "" {
			r.notes.Add(
				"the tests of " + m.artifact + " are left out, as it uses neither JUnit 4.8 or later nor the " +
					"JUnit Platform",
			)
		}
		return m.framework == ""
	})
	if r.repository.missing != nil {
		return errors.New(
			r.repository.missing[0].Tool + " is missing: install it with `" + r.repository.missing[0].Install + "`",
		)
	}
	if err != nil {
		return err
	}
	if len(r.modules) == 0 {
		r.notes.Add("no module has JUnit tests that Surefire would run")
	}
	if len(r.modules) > 1 {
		for _, m := range r.modules {
			m.prefix = m.artifact + ":"
		}
	}
	return r.compileHelpers(machine)
}

// compileHelpers leaves out the frameworks that no module has the jars for.
func (r *Runner) compileHelpers(machine sdk.Machine) error {
	sources, err := machine.Glob(paths.EscapeIn(r.setup, r.scratch("java")) + "/*.java")
	classPath := slices.Clone(r.jacoco)
	for _, framework := range []string{"Platform", "Junit4"} {
		if user := slices.IndexFunc(r.modules, func(m *module) bool { return m.framework == framework }); user >= 0 {
			classPath = append(classPath, r.modules[user].warmJars()...)
		} else {
			sources = slices.DeleteFunc(
				sources,
				func(source string) bool { return path.Base(source) == framework+".java" },
			)
		}
	}
	if err != nil || slices.Equal(sources, r.helpers) {
		return err
	}
	r.helpers = sources
	_, err = output(
		machine,
		append(
			[]string{
				r.tool("javac"),
				"-J-XX:TieredStopAtLevel=1",
				"-proc:none",
				"-d",
				r.setup.Scratch,
				"-cp",
				r.joinPaths(classPath),
			},
			sources...),
	)
	return err
}

// update brings the classes up to date with changed files, or sets r.broken.
func (r *Runner) update(machine sdk.Machine, changed []string) error {
	var sources []string
	for _, file := range changed {
		switch whole := path.Join(r.setup.Root, file); {
		case r.compiles(whole):
			sources = append(sources, whole)
		case paths.Within(file, r.setup.Suite.Folder):
			r.unbuilt = true
		default:
			continue
		}
		r.broken = ""
	}
	if r.broken != "" {
		return nil
	}
	if len(sources) > 0 && r.weaver != "" {
		r.notes.Add(
			"Maven compiles every edit, which is slow, because the " + r.weaver + " plugin has a part in the build",
		)
		r.unbuilt = true
	}
	if len(sources) > 0 && !r.unbuilt {
		if err := r.recompile(machine, sources); err != nil {
			return err
		}
	}
	if !r.unbuilt {
		return nil
	}
	_, err := stop(&r.compiler)
	for _, m := range r.modules {
		_, stopErr := stop(&m.server)
		err = errors.Join(err, stopErr)
	}
	log, buildErr := r.runMaven(machine)
	if err = errors.Join(err, buildErr); err != nil {
		return err
	}
	return r.adopt(machine, log)
}

func (r *Runner) recompile(machine sdk.Machine, sources []string) (err error) {
	if r.compiler == nil {
		var table strings.Builder
		for _, set := range r.sets {
			table.WriteString(
				row(
					append(
						[]string{
							set.output,
							r.joinPaths(set.roots),
							r.joinPaths(set.classPath),
							set.encoding,
							set.processors,
						},
						set.options...)...),
			)
		}
		if err := machine.Write(r.scratch("source-sets"), []byte(table.String())); err != nil {
			return err
		}
		classPath := r.joinPaths(append([]string{r.setup.Scratch}, r.jacoco...))
		args := slices.Concat([]string{r.tool("java")}, compilingOptions, []string{
			"-XX:+UseSerialGC",
			"-XX:-UsePerfData",
			"-cp",
			classPath,
			"bugmap.CompileServer",
			r.scratch("source-sets"),
		})
		if r.compiler, err = startServer(machine, sdk.Command{Args: args}); err != nil {
			return err
		}
	}
	r.compiler.send(sources...)
	answer, err := r.compiler.receive(600)
	switch answer.Event {
	case "done":
	case "broken":
		r.broken = answer.Output
	case "processors":
		r.notes.Add(
			"Maven compiles edits to annotated files, which is slow, because the build has annotation processors",
		)
		r.unbuilt = true
	default:
		ending, _ := stop(&r.compiler)
		reason, _, _ := strings.Cut(string(ending.Stderr), "\n")
		r.notes.Add("Maven compiled an edit, which is slow, because the warm compiler failed: " + reason)
		r.unbuilt = true
	}
	return err
}

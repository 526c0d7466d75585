package jvm

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/sdk"
)

// Maven implements [sdk.Runner] and [sdk.Tracer]. Its debug log tells how it builds.
type Maven struct {
	runner
	asked invocation
	// maven is the program, with the flags that only the sandbox needs.
	maven []string
	// repository is the user's local one.
	repository string
}

// surveyedGroups are the folders of the local repository that hold what bugmap adds to a class path.
var surveyedGroups = []string{"org/ow2/asm", "org/junit/platform", "org/junit/jupiter"}

// buildFlags have Surefire log its parameters and find no test. Skipping would hide which modules skip of their own.
var buildFlags = append([]string{"-X", "-Dtest=BugmapRunsTheTests"}, testPhase...)

// testPhase leaves out formatters, which would move lines, and style checks, which would reject edits.
var testPhase = strings.Fields(`-B -o -Dstyle.color=never -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false
	-Dcheckstyle.skip -Dspotless.check.skip -Dspotless.apply.skip -Dformatter.skip -Dfmt.skip -Drat.skip test`)

// Prepare implements [sdk.Runner]. It builds, since only that shows what the local repository lacks, and so that the
// tests need not see the user's settings.
func (r *Maven) Prepare(machine sdk.Machine, setup sdk.Setup) (sdk.Needs, error) {
	r.setup = setup
	r.asked = parseInvocation(paths.AllInCopy(setup, setup.Suite.Command[1:]))
	r.rebuild = r.build
	if len(r.asked.laterPhases) > 0 {
		r.notes.Add(
			"only the test phase is run, not " + r.asked.laterPhases[0] + ", so Failsafe's integration tests are left out",
		)
	}
	if len(r.asked.projects) > 0 {
		r.notes.Add("no patch is checked against the modules that -pl leaves out")
	}
	log, missing, err := r.firstBuild(machine)
	if err != nil || missing != nil {
		return sdk.Needs{Missing: missing}, err
	}
	r.javaHome = log.javaHome
	r.repository = log.repository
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
	for jar := range strings.FieldsSeq(jars) {
		r.library.jars = append(r.library.jars, path.Join(log.repository, jar))
	}
	r.asm = r.library.asm(log.javaVersion)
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
	built, err := r.modelOf(log)
	if err != nil {
		return sdk.Needs{}, err
	}
	err = r.adopt(machine, built)
	needs.Own = r.ownCommand()
	for _, m := range r.modules {
		needs.Show = append(needs.Show, slices.DeleteFunc(slices.Clone(m.classPath), func(entry string) bool {
			return entry == "" || paths.Within(entry, log.repository) || paths.Within(entry, setup.Root)
		})...)
	}
	if needs.Missing = r.library.missing; needs.Missing != nil {
		return needs, nil
	}
	return needs, err
}

// firstBuild runs the user's own Maven, with their settings.
func (r *Maven) firstBuild(machine sdk.Machine) (log buildLog, missing []sdk.Missing, err error) {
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

func (r *Maven) script(name string) string {
	if r.setup.System == "windows" && path.Ext(name) == "" {
		return name + ".cmd"
	}
	return name
}

func (r *Maven) build(machine sdk.Machine) (model, error) {
	log, err := r.runMaven(machine)
	if err != nil {
		return model{}, err
	}
	return r.modelOf(log)
}

func (r *Maven) modelOf(log buildLog) (model, error) {
	built, err := log.model(r.asked, r.folder())
	for _, m := range built.modules {
		m.jvmArguments = slices.Insert(m.jvmArguments, 0, "-DlocalRepository="+r.repository)
	}
	return built, err
}

// ownCommand has Surefire run the tests. It is nil where Maven would pass whatever they do.
func (r *Maven) ownCommand() *sdk.OwnCommand {
	if r.ignoresFailures {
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
		SharesBuild: true,
	}
}

// runMaven builds from nothing, as Maven's own test of what is stale goes by times and misses inlined constants.
func (r *Maven) runMaven(machine sdk.Machine) (buildLog, error) {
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

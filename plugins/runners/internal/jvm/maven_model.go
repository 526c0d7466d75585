package jvm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
)

var weavers = strings.Fields("aspectj kotlin scala gmavenplus byte-buddy hibernate-enhance ebean openjpa templating")

// model is for a command that runs in a folder.
func (log buildLog) model(asked invocation, folder string) (m model, err error) {
	m.errors = log.errors
	testPaths := map[string][]string{}
	for _, e := range log.executions {
		isKnown := slices.ContainsFunc(m.modules, func(other *module) bool { return other.artifact == e.module })
		switch {
		case e.plugin == "compiler":
			set := newSourceSet(e)
			m.sets = append(m.sets, set)
			if e.goal == "testCompile" {
				testPaths[e.module] = set.classPath
			}
		case e.plugin == "surefire" && !e.is("skip") && !e.is("skipTests") && testPaths[e.module] != nil && !isKnown:
			tested, err := e.newModule(testPaths[e.module], asked)
			if err != nil {
				return m, fmt.Errorf("a pattern for tests: %w", err)
			}
			if !asked.selects(tested, folder) {
				tested.asked = nil
			}
			m.modules = append(m.modules, tested)
			m.ignoresFailures = m.ignoresFailures || e.is("testFailureIgnore")
		case slices.Contains(weavers, e.plugin):
			m.weaver = "the " + e.plugin + " plugin"
		}
	}
	return m, nil
}

// newModule is for an execution of Surefire.
func (e execution) newModule(testPath []string, asked invocation) (m *module, err error) {
	m = &module{
		artifact:      e.module,
		folder:        paths.Slashed(e.first("basedir")),
		testClasses:   []string{paths.Slashed(e.first("testClassesDirectory"))},
		classPath:     slices.Concat(testPath, e.paths("additionalClasspathElements")),
		jvmArguments:  e.jvmArguments(asked.properties),
		env:           e.pairs("environmentVariables"),
		workingFolder: paths.Slashed(e.first("workingDirectory", "basedir")),
		isNarrowed:    asked.tests+asked.groups+asked.excludedGroups != "",
	}
	m.usual, err = e.selection(invocation{})
	if err != nil {
		return nil, err
	}
	m.asked, err = e.selection(asked)
	return m, err
}

// selection gives what Surefire would run for a command.
func (e execution) selection(asked invocation) (*selection, error) {
	includes := e.list("includes")
	excludes := e.list("excludes")
	if includes == nil {
		includes = defaultIncludes
	}
	if excludes == nil {
		excludes = []string{"**/*$*"}
	}
	if asked.tests != "" {
		includes = []string{asked.tests}
		excludes = nil
	}
	wanted, err := parsePatterns(includes, excludes)
	return &selection{
		matches: func(class, method string) bool {
			if method == "" {
				return wanted.match(class, "")
			}
			// A nested class, or one in a suite, runs for the sake of the class that matched.
			return !wanted.namesMethods() || wanted.match(class, method) || wanted.match(outermost(class), method)
		},
		groups: cmp.Or(
			asked.groups,
			e.first("groups"),
		),
		excludedGroups: cmp.Or(asked.excludedGroups, e.first("excludedGroups")),
	}, err
}

func newSourceSet(e execution) sourceSet {
	set := sourceSet{
		output: paths.Slashed(e.first("outputDirectory")), encoding: e.first("encoding"),
		roots: e.paths("compileSourceRoots"), classPath: e.paths("testPath", "compilePath", "classpathElements"),
	}
	if release := e.first("testRelease", "release"); release != "" {
		set.options = append(set.options, "--release", release)
	} else if source := e.first("testSource", "source"); source != "" {
		set.options = append(set.options, "-source", source, "-target", cmp.Or(e.first("testTarget", "target"), source))
	}
	args := slices.Concat(e.list("compilerArgs"), strings.Fields(e.first("compilerArgument")))
	if e.is("parameters") {
		args = append(args, "-parameters")
	}
	if e.is("failOnWarning") {
		args = append(args, "-Werror")
	}
	if e.is("enablePreview") {
		args = append(args, "--enable-preview")
	}
	if e.first("proc") == "none" {
		args = append(args, "-proc:none")
	}
	if e.list("annotationProcessorPaths") != nil || e.list("annotationProcessors") != nil {
		set.processors = "true"
	}
	set.takeArguments(args)
	return set
}

// jvmArguments gives what Surefire would start the module's tests with.
func (e execution) jvmArguments(userProperties []string) []string {
	args := []string{"-Dbasedir=" + paths.Slashed(e.first("basedir"))}
	if e.first("enableAssertions") != "false" {
		args = append(args, "-ea")
	}
	for _, arg := range splitArgLine(e.first("argLine")) {
		// What is still a placeholder was meant for an agent such as JaCoCo's, which is of no use here.
		if !strings.HasPrefix(arg, "@{") && !strings.HasPrefix(arg, "${") &&
			(!strings.HasPrefix(arg, "-javaagent:") || !strings.Contains(arg, "org.jacoco.agent")) {
			args = append(args, arg)
		}
	}
	for _, property := range slices.Concat(e.pairs("systemProperties"),
		e.pairs("systemPropertyVariables"), userProperties) {
		if !strings.HasSuffix(property, "=null") {
			args = append(args, "-D"+property)
		}
	}
	return args
}

func splitArgLine(line string) (args []string) {
	var word strings.Builder
	var quote rune
	for _, c := range line + " " {
		switch {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 || c > ' ':
			word.WriteRune(c)
		case word.Len() > 0:
			args = append(args, word.String())
			word.Reset()
		}
	}
	return args
}

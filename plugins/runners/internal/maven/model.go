package maven

import (
	"bugmap/plugins/runners/internal/paths"

	"cmp"
	"path"
	"slices"
	"strings"
)

// sourceSet is what one execution of the compiler plugin compiles.
type sourceSet struct {
	output, encoding          string
	roots, classPath, options []string
	// processors is "true" or "false", or "" if that depends on what the class path holds.
	processors string
}

// module is one whose tests Surefire would run.
type module struct {
	artifact, folder, testClasses string
	classPath                     []string
	surefire                      execution
	// framework is the helper class that runs its tests.
	framework string
	// prefix starts its tests' IDs, when there are several modules.
	prefix string
	server *server
}

// model is the build, as far as bugmap redoes it.
type model struct {
	sets    []sourceSet
	modules []*module
	// weaver names a plugin that makes or alters classes in a way that javac alone would not.
	weaver string
}

var weavers = []string{
	"aspectj",
	"kotlin",
	"scala",
	"gmavenplus",
	"byte-buddy",
	"hibernate-enhance",
	"ebean",
	"openjpa",
	"templating",
}

func newModel(log buildLog) (m model) {
	testPaths := map[string][]string{}
	for _, e := range log.executions {
		switch {
		case e.plugin == "compiler":
			set := newSourceSet(e)
			m.sets = append(m.sets, set)
			if e.goal == "testCompile" {
				testPaths[e.module] = set.classPath
			}
		case e.plugin == "surefire" && !e.is("skip") && !e.is("skipTests") && testPaths[e.module] != nil:
			if !slices.ContainsFunc(m.modules, func(other *module) bool { return other.artifact == e.module }) {
				m.modules = append(m.modules, &module{
					artifact:    e.module,
					folder:      paths.Slashed(e.first("basedir")),
					testClasses: paths.Slashed(e.first("testClassesDirectory")),
					classPath:   slices.Concat(testPaths[e.module], e.paths("additionalClasspathElements")),
					surefire:    e,
				})
			}
		case slices.Contains(weavers, e.plugin):
			m.weaver = e.plugin
		}
	}
	return m
}

func newSourceSet(e execution) sourceSet {
	set := sourceSet{
		output: paths.Slashed(e.first("outputDirectory")), encoding: e.first("encoding"),
		roots: e.paths("compileSourceRoots"), classPath: e.paths("testPath", "compilePath", "classpathElements"),
		options: []string{"-g", "-proc:none", "-implicit:none", "-nowarn", "-Xlint:none"},
	}
	if release := e.first("testRelease", "release"); release != "" {
		set.options = append(set.options, "--release", release)
	} else if source := e.first("testSource", "source"); source != "" {
		set.options = append(set.options, "-source", source, "-target", cmp.Or(e.first("testTarget", "target"), source))
	}
	args := slices.Concat(e.list("compilerArgs"), strings.Fields(e.first("compilerArgument")))
	if e.is("parameters") || slices.Contains(args, "-parameters") {
		set.options = append(set.options, "-parameters")
	}
	if e.is("enablePreview") || slices.Contains(args, "--enable-preview") {
		set.options = append(set.options, "--enable-preview")
	}
	for i, arg := range args {
		if flag, _, joined := strings.Cut(arg, "="); flag == "--add-exports" || flag == "--add-modules" {
			if !joined && i+1 < len(args) {
				arg += "=" + args[i+1]
			}
			set.options = append(set.options, arg)
		}
	}
	if e.first("proc") == "none" || slices.Contains(args, "-proc:none") {
		set.processors = "false"
	} else if e.list("annotationProcessorPaths") != nil || e.list("annotationProcessors") != nil {
		set.processors = "true"
	}
	return set
}

// compiles reports whether javac alone can bring a changed file's classes up to date.
func (m model) compiles(file string) bool {
	return path.Ext(file) == ".java" && path.Base(file) != "module-info.java" &&
		slices.ContainsFunc(m.sets, func(set sourceSet) bool {
			return slices.ContainsFunc(set.roots, func(root string) bool { return paths.Within(file, root) })
		})
}

// jvmArguments gives what Surefire would start the module's tests with.
func (m *module) jvmArguments(userProperties []string) []string {
	args := []string{"-Dbasedir=" + m.folder}
	if m.surefire.first("enableAssertions") != "false" {
		args = append(args, "-ea")
	}
	for _, arg := range splitArgLine(m.surefire.first("argLine")) {
		// What is still a placeholder was meant for an agent such as JaCoCo's, which would instrument classes twice.
		if !strings.HasPrefix(arg, "@{") && !strings.HasPrefix(arg, "${") &&
			(!strings.HasPrefix(arg, "-javaagent:") || !strings.Contains(arg, "org.jacoco.agent")) {
			args = append(args, arg)
		}
	}
	for _, property := range slices.Concat(m.surefire.pairs("systemProperties"),
		m.surefire.pairs("systemPropertyVariables"), userProperties) {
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

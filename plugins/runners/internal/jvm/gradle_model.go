package jvm

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// gradleTask is a line that gradle/describe.gradle writes. Its paths have slashes.
type gradleTask struct {
	// Kind is "tools", "compile", "other compiler" or "test".
	Kind, Path, JavaHome string
	// ClassPath has the folders of other projects in place of their jars.
	ClassPath, Arguments []string

	Output, Encoding, Release, Source, Target string
	Roots                                     []string
	HasProcessors                             bool

	Folder, Framework string
	TestClasses, Env  []string
	IgnoresFailures   bool
	// Includes and Excludes are patterns for class files. The others are for names, and Asked are those of --tests.
	Includes, Excludes, Named, Unnamed, Asked []string
	Groups, ExcludedGroups                    []string
}

func (r *Gradle) modelOf(tasks []gradleTask) (m model) {
	for _, task := range tasks {
		switch {
		case task.Kind == "compile":
			m.sets = append(m.sets, task.sourceSet())
		case task.Kind == "other compiler":
			m.weaver = "the task " + task.Path
		case task.Kind == "test" && task.Framework == "TestNG":
			r.notes.Add("the tests of " + task.Path + " are left out, as they use TestNG")
		case task.Kind == "test":
			m.modules = append(m.modules, task.module(r.library))
			m.ignoresFailures = m.ignoresFailures || task.IgnoresFailures
		}
	}
	return m
}

func (t gradleTask) sourceSet() sourceSet {
	set := sourceSet{
		output:     t.Output,
		encoding:   t.Encoding,
		roots:      t.Roots,
		classPath:  slices.Concat([]string{t.Output}, t.ClassPath),
		options:    []string{"-source", t.Source, "-target", t.Target},
		processors: "false",
	}
	if t.Release != "" {
		set.options = []string{"--release", t.Release}
	}
	if t.HasProcessors {
		set.processors = "true"
	}
	set.takeArguments(t.Arguments)
	return set
}

func (t gradleTask) module(own library) *module {
	m := &module{
		artifact: strings.TrimPrefix(t.Path, ":"), folder: t.Folder, workingFolder: t.Folder, env: t.Env,
		testClasses: t.TestClasses, classPath: t.ClassPath,
		usual: t.selection(nil), asked: t.selection(t.Asked),
	}
	m.jvmArguments = slices.DeleteFunc(
		t.Arguments,
		func(arg string) bool { return strings.Contains(arg, "jacocoagent.jar") },
	)
	const launcher = "junit-platform-launcher"
	switch {
	case t.Framework == "JUnit": // it does not run Jupiter's tests, even if their jars are there
		m.classPath = slices.DeleteFunc(
			m.classPath,
			func(jar string) bool { return strings.HasPrefix(path.Base(jar), "junit-platform") },
		)
	case versionOn(m.classPath, launcher) == "": // before version 9, Gradle adds its own
		if _, jar := own.newest(":"+launcher, func(string) bool { return true }); jar != "" {
			m.classPath = append(m.classPath, jar)
		}
	}
	return m
}

func (t gradleTask) selection(asked []string) *selection {
	includes := filePatterns(t.Includes)
	excludes := filePatterns(t.Excludes)
	named := newNamePatterns(t.Named)
	unnamed := newNamePatterns(t.Unnamed)
	askedFor := newNamePatterns(asked)
	matches := func(class, method string) bool {
		if method != "" {
			return (named == nil || named.match(class, method)) && !unnamed.match(class, method) &&
				(askedFor == nil || askedFor.match(class, method))
		}
		fits := func(pattern *regexp.Regexp) bool { return pattern.MatchString(class + ".class") }
		return (includes == nil || slices.ContainsFunc(includes, fits)) && !slices.ContainsFunc(excludes, fits)
	}
	return &selection{matches, strings.Join(t.Groups, ","), strings.Join(t.ExcludedGroups, ",")}
}

// filePatterns compiles Ant's, in which a last slash stands for all that is below.
func filePatterns(patterns []string) (compiled []*regexp.Regexp) {
	for _, pattern := range patterns {
		if strings.HasSuffix(pattern, "/") {
			pattern += "**"
		}
		compiled = append(compiled, regexp.MustCompile("^(?:"+wildcards.Replace(regexp.QuoteMeta(pattern))+")$"))
	}
	return compiled
}

// namePatterns are those of Gradle's filter.
type namePatterns []*regexp.Regexp

func newNamePatterns(patterns []string) (compiled namePatterns) {
	for _, pattern := range patterns {
		pattern, _, _ = strings.Cut(pattern, "[") // the cases of a method run together
		expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
		if strings.IndexFunc(pattern, unicode.IsUpper) == 0 { // it leaves out the package
			expression = `(?:.*\.)?` + expression
		}
		compiled = append(compiled, regexp.MustCompile("^"+expression+"$"))
	}
	return compiled
}

func (p namePatterns) match(class, method string) bool {
	class = strings.ReplaceAll(class, "/", ".")
	return slices.ContainsFunc(p, func(pattern *regexp.Regexp) bool {
		return slices.ContainsFunc([]string{class, outermost(class), class + "." + method}, pattern.MatchString)
	})
}

package jvm

import (
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
)

// sourceSet is what one run of javac compiles.
type sourceSet struct {
	output, encoding          string
	roots, classPath, options []string
	// processors is "true" or "false", or "" if that depends on what the class path holds.
	processors string
}

// takeArguments keeps those of the build's arguments for javac that change what compiles, or how.
func (s *sourceSet) takeArguments(args []string) {
	s.options = append(s.options, "-g", "-proc:none", "-implicit:none")
	s.options = append(s.options, warningOptions(args)...)
	for i, arg := range args {
		flag, _, hasValue := strings.Cut(arg, "=")
		switch flag {
		case "-proc:none":
			s.processors = "false"
		case "-parameters", "--enable-preview":
			s.options = append(s.options, arg)
		case "--add-exports", "--add-modules":
			if !hasValue && i+1 < len(args) {
				arg += "=" + args[i+1]
			}
			s.options = append(s.options, arg)
		}
	}
}

// warningOptions silence javac, unless a warning fails the build.
func warningOptions(args []string) (options []string) {
	if !slices.Contains(args, "-Werror") {
		return []string{"-nowarn", "-Xlint:none"}
	}
	for _, arg := range args {
		if strings.HasPrefix(arg, "-Xlint") || slices.Contains([]string{"-Werror", "-deprecation", "-nowarn"}, arg) {
			options = append(options, arg)
		}
	}
	// These would be about bugmap's own way of calling it.
	return append(options, "-Xlint:-path,-options,-processing")
}

// selection chooses among a module's tests.
type selection struct {
	// matches takes a class's name with slashes. With no method, it reports whether any method might match.
	matches func(class, method string) bool
	// groups and excludedGroups are tags or categories, with commas.
	groups, excludedGroups string
}

// module is the tests that one JVM runs: those of a module of Maven, or of a task of Gradle.
type module struct {
	artifact, folder       string
	testClasses, classPath []string
	// jvmArguments, env and workingFolder are what the tool would start its tests with.
	jvmArguments, env []string
	workingFolder     string
	// usual is the build's selection. asked is the command's, which is nil if it leaves the module out.
	usual, asked *selection
	// isNarrowed means that the two may differ.
	isNarrowed bool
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
	// weaver names a plugin or a task that makes or alters classes in a way that javac alone would not.
	weaver string
	// ignoresFailures means that the tool passes whatever the tests do.
	ignoresFailures bool
	// errors say why the build failed. The rest is then of no use.
	errors string
}

// compiles reports whether javac alone can bring a changed file's classes up to date.
func (m model) compiles(file string) bool {
	return path.Ext(file) == ".java" && path.Base(file) != "module-info.java" &&
		slices.ContainsFunc(m.sets, func(set sourceSet) bool {
			return slices.ContainsFunc(set.roots, func(root string) bool { return paths.Within(file, root) })
		})
}

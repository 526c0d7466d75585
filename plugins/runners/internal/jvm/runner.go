// Package jvm runs the JUnit tests of Maven and Gradle projects. The tool builds once, offline, and tells how. After
// that, warm JVMs recompile changed files and run tests, and record their lines. A debugger on JDI traces them.
package jvm

import (
	"fmt"
	"path"
	"strings"

	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

// runner is all of [sdk.Runner] and [sdk.Tracer] that Maven and Gradle share.
type runner struct {
	setup sdk.Setup
	// rebuild has the tool build from nothing.
	rebuild  func(sdk.Machine) (model, error)
	javaHome string
	library  library
	// asm has the jars with which the helpers read and write classes.
	asm []string
	// helpers are the sources of ours that are compiled.
	helpers     []string
	hasDebugger bool
	model
	compiler *server
	// warm are the modules that may have a JVM, the oldest first.
	warm []*module
	// broken is why the last build failed. It holds until a file changes.
	broken string
	// unbuilt is set while only the tool can bring the classes up to date.
	unbuilt bool
	// freshJVMs is set once the tests are seen to need a new JVM for each run.
	freshJVMs bool
	notes     runs.Notes
}

func (r *runner) missingJDK() []sdk.Missing {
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

func (r *runner) folder() string             { return path.Join(r.setup.Root, r.setup.Suite.Folder) }
func (r *runner) scratch(name string) string { return path.Join(r.setup.Scratch, name) }
func (r *runner) tool(name string) string    { return r.javaHome + "/bin/" + name }

func (r *runner) joinPaths(paths []string) string {
	if r.setup.System == "windows" {
		return strings.Join(paths, ";")
	}
	return strings.Join(paths, ":")
}

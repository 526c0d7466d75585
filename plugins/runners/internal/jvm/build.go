package jvm

import (
	"errors"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// compilingOptions are for a JVM that runs javac. A build is over before the optimising compiler repays its cost. Without
// that, frames are larger, and a long chain of calls in the source would overflow the usual stack.
var compilingOptions = []string{"-XX:TieredStopAtLevel=1", "-Xss16m"}

// adopt takes on what the tool has built, and compiles the helpers for it.
func (r *runner) adopt(machine sdk.Machine, built model) error {
	r.broken = built.errors
	r.unbuilt = built.errors != ""
	if r.unbuilt {
		return nil
	}
	r.model = built
	var err error
	r.modules = slices.DeleteFunc(r.modules, func(m *module) bool {
		classes, globErr := r.testClassesOf(machine, m)
		if err = errors.Join(err, globErr); len(classes) == 0 {
			return true
		}
		if r.library.addFramework(m); m.framework == "" {
			r.notes.Add(
				"the tests of " + m.artifact + " are left out, as it uses neither JUnit 4.8 or later nor the " +
					"JUnit Platform",
			)
		}
		return m.framework == ""
	})
	if r.library.missing != nil {
		return errors.New(
			r.library.missing[0].Tool + " is missing: install it with `" + r.library.missing[0].Install + "`",
		)
	}
	if err != nil {
		return err
	}
	if len(r.modules) == 0 {
		r.notes.Add("no module has JUnit tests that " + r.setup.Suite.Tool + " would run")
	}
	if len(r.modules) > 1 {
		for _, m := range r.modules {
			m.prefix = m.artifact + ":"
		}
	}
	return r.compileHelpers(machine)
}

// compileHelpers leaves out the frameworks that no module has the jars for.
func (r *runner) compileHelpers(machine sdk.Machine) error {
	sources, err := machine.Glob(paths.EscapeIn(r.setup, r.scratch("java")) + "/*.java")
	classPath := slices.Clone(r.asm)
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
func (r *runner) update(machine sdk.Machine, changed []string) error {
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
			r.setup.Suite.Tool + " compiles every edit, which is slow, because the " + r.weaver + " has a part in the build",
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
	built, buildErr := r.rebuild(machine)
	if err = errors.Join(err, buildErr); err != nil {
		return err
	}
	return r.adopt(machine, built)
}

func (r *runner) recompile(machine sdk.Machine, sources []string) (err error) {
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
		classPath := r.joinPaths(append([]string{r.setup.Scratch}, r.asm...))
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
			r.setup.Suite.Tool + " compiles edits to annotated files, which is slow, because the build has annotation processors",
		)
		r.unbuilt = true
	default:
		ending, _ := stop(&r.compiler)
		reason, _, _ := strings.Cut(string(ending.Stderr), "\n")
		r.notes.Add(
			r.setup.Suite.Tool + " compiled an edit, which is slow, because the warm compiler failed: " + reason,
		)
		r.unbuilt = true
	}
	return err
}

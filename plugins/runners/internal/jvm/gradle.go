package jvm

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/runners/internal/toolchains"
	"bugmap/plugins/sdk"
)

// Gradle implements [sdk.Runner] and [sdk.Tracer]. An init script, gradle/describe.gradle, has it build and tell how.
type Gradle struct {
	runner
	// command is the user's, made fit for the sandbox.
	command sdk.Command
}

// offlineFlags come last, and so win over gradle.properties.
var offlineFlags = strings.Fields("--offline --no-daemon --no-build-cache --console=plain --no-watch-fs")

// droppedGradleFlags would conflict with those, never end, or need the network.
var droppedGradleFlags = strings.Fields(
	"--daemon --build-cache --configuration-cache --watch-fs -t --continuous --scan --refresh-dependencies --debug-jvm",
)

// Prepare implements [sdk.Runner]. It builds, since only that shows what the user has not downloaded.
func (r *Gradle) Prepare(machine sdk.Machine, setup sdk.Setup) (sdk.Needs, error) {
	r.setup = setup
	r.rebuild = r.build
	gradle, err := toolchains.FindGradle(machine, setup)
	if err != nil || gradle.Missing != nil {
		return gradle.Needs, err
	}
	for _, folder := range []string{"java", "gradle"} {
		if _, err := program.Unpack(machine, setup, folder, r.scratch(folder)); err != nil {
			return sdk.Needs{}, err
		}
	}
	args := slices.DeleteFunc(paths.AllInCopy(setup, setup.Suite.Command[1:]), func(arg string) bool {
		return slices.Contains(droppedGradleFlags, arg) || strings.HasPrefix(arg, "--console=")
	})
	r.command = sdk.Command{
		Args:    slices.Concat([]string{gradle.Program}, args, offlineFlags),
		Env:     gradle.Env,
		Seconds: 3600,
	}
	built, err := r.build(machine)
	switch {
	case err != nil:
		return sdk.Needs{}, err
	case strings.Contains(built.errors, "JAVA_HOME"):
		return sdk.Needs{Missing: r.missingJDK()}, nil
	case strings.Contains(built.errors, "offline mode") || strings.Contains(built.errors, "could not resolve plugin artifact"):
		fetch := strings.Join(setup.Suite.Command, " ")
		return sdk.Needs{Missing: []sdk.Missing{{Tool: "a dependency or a plugin of the project", Install: fetch}}}, nil
	case r.javaHome == "":
		return sdk.Needs{}, errors.New(cmp.Or(built.errors, "the command runs no task of tests"))
	}
	if err := r.adopt(machine, built); err != nil {
		return sdk.Needs{}, err
	}
	if len(r.modules) == 0 && built.errors == "" {
		return sdk.Needs{}, errors.New("no task has JUnit tests that run on the JVM: " +
			"to go by Gradle's own reports, add --junit '**/build/test-results/**/*.xml'")
	}
	return r.needs(gradle.Needs), nil
}

func (r *Gradle) needs(needs sdk.Needs) sdk.Needs {
	// Later builds do not see the user's home, where Gradle may have found the JDK.
	r.command.Args = append(r.command.Args, "-Dorg.gradle.java.installations.paths="+r.javaHome)
	needs.Show = slices.Concat(needs.Show, []string{r.javaHome}, r.library.jars)
	for _, m := range r.modules {
		for _, entry := range m.classPath {
			if !paths.Within(entry, r.setup.Root) && !paths.Within(entry, r.setup.Cache) {
				needs.Show = append(needs.Show, entry)
			}
		}
	}
	if !r.ignoresFailures {
		// Its other tasks, such as checks of style, may fail too.
		needs.Own = &sdk.OwnCommand{
			Command:     r.command,
			Shown:       r.setup.Suite.Command,
			Approximate: true,
			SharesBuild: true,
		}
	}
	return needs
}

func (r *Gradle) build(machine sdk.Machine) (model, error) {
	file := r.scratch("gradle/described.jsonl")
	if err := machine.Write(file, nil); err != nil {
		return model{}, err
	}
	command := r.command
	command.Args = slices.Concat(command.Args, []string{
		"--no-configuration-cache", "--init-script", r.scratch("gradle/describe.gradle"), "-Dbugmap.described=" + file,
	})
	ending, err := machine.Run(command)
	if err != nil {
		return model{}, err
	}
	text, err := machine.Read(file)
	var tasks []gradleTask
	for line := range strings.Lines(string(text)) {
		var task gradleTask
		err = errors.Join(err, json.Unmarshal([]byte(line), &task))
		tasks = append(tasks, task)
	}
	r.takeTools(tasks)
	built := r.modelOf(tasks)
	if ending.Code != 0 {
		complaint, _, _ := strings.Cut(string(ending.Stderr), "* Try:")
		built.errors = cmp.Or(strings.TrimSpace(complaint), strings.TrimSpace(string(ending.Stdout)), "Gradle failed")
	}
	return built, err
}

// takeTools takes the JDK that runs the tests, and the jars of Gradle's own that the helpers need.
func (r *Gradle) takeTools(tasks []gradleTask) {
	for _, task := range tasks {
		if task.Kind == "tools" && r.javaHome == "" {
			r.javaHome = task.JavaHome
			r.library.jars = task.ClassPath
			r.asm = r.library.asm("")
		}
	}
}

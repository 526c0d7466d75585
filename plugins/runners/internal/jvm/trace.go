package jvm

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/sdk"
)

// debuggerSilence is the seconds after which the debugger itself is taken to be stuck. It times the test on its own.
const debuggerSilence = 600

// strippedError means that the classes were compiled without -g.
type strippedError struct{ error }

// Trace implements [sdk.Tracer]. The test runs in a new JVM, under debugger/Debugger.java.
func (r *runner) Trace(machine sdk.Machine, focus sdk.Focus) (recording sdk.Recording, err error) {
	recording, err = r.buildAndTrace(machine, focus, focus.Changed)
	if errors.As(err, new(strippedError)) {
		// The warm compiler always passes -g, whatever the build says.
		recording, err = r.buildAndTrace(machine, focus, []string{focus.File})
	}
	recording.Notes = append(r.notes.Take(), recording.Notes...)
	return recording, err
}

func (r *runner) buildAndTrace(machine sdk.Machine, focus sdk.Focus, changed []string) (sdk.Recording, error) {
	if err := r.update(machine, changed); err != nil || r.broken != "" {
		return sdk.Recording{Broken: r.broken}, err
	}
	if err := r.compileDebugger(machine); err != nil {
		return sdk.Recording{}, err
	}
	debugger, err := r.startDebugger(machine, focus)
	if err != nil {
		return sdk.Recording{}, err
	}
	return collectSteps(debugger, focus.TestSeconds+debuggerSilence)
}

// debuggerClassPath has tools.jar, where Java 8 keeps JDI.
func (r *runner) debuggerClassPath() string {
	return r.joinPaths(
		append([]string{r.scratch("debugger"), r.setup.Scratch, r.javaHome + "/lib/tools.jar"}, r.asm...),
	)
}

func (r *runner) compileDebugger(machine sdk.Machine) error {
	if r.hasDebugger {
		return nil
	}
	// These are compiled only now, so that running tests does not need jdk.jdi.
	sources, err := program.Unpack(machine, r.setup, "debugger", r.scratch("debugger"))
	if err != nil {
		return err
	}
	javac := []string{
		r.tool("javac"),
		"-J-XX:TieredStopAtLevel=1",
		"-proc:none",
		"-d",
		r.scratch("debugger"),
		"-cp",
		r.debuggerClassPath(),
	}
	if _, err = output(
		machine,
		append(javac, sources...),
	); err != nil &&
		strings.Contains(err.Error(), "import com.sun.jdi") {
		return fmt.Errorf(
			"the JDK at %s lacks its debugger, the module jdk.jdi: install a whole one with `%s`",
			r.javaHome,
			r.missingJDK()[0].Install,
		)
	}
	r.hasDebugger = err == nil
	return err
}

func (r *runner) startDebugger(machine sdk.Machine, focus sdk.Focus) (*server, error) {
	owner := slices.IndexFunc(r.modules, func(m *module) bool { return strings.HasPrefix(focus.Test, m.prefix) })
	if owner < 0 {
		return nil, errors.New("no module has the test " + focus.Test)
	}
	m := r.modules[owner]
	classFolder, err := r.classFolder(machine, focus.File)
	if err != nil {
		return nil, err
	}
	command, err := r.jvmCommand(machine, m)
	if err != nil {
		return nil, err
	}
	settings := []string{classFolder, path.Base(focus.File), focus.Function, string(focus.Kind)}
	for _, number := range []int{focus.First, focus.Last, focus.Call, focus.MostSteps, focus.ValueLength} {
		settings = append(settings, strconv.Itoa(number))
	}
	settings = append(settings, fmt.Sprint(focus.TestSeconds))
	for _, line := range focus.Statements {
		settings = append(settings, strconv.Itoa(line))
	}
	// Neither JUnit nor the test's own JVM may time the test, as they would count its stops.
	testJVM := slices.Insert(command.Args, 1, "-Djunit.jupiter.execution.timeout.mode=disabled")
	request := row("run", "false", "false", "Infinity", "0", strings.TrimPrefix(focus.Test, m.prefix))
	rows := row(settings...) + row(focus.Names...) + row(testJVM...) + request
	if err := machine.Write(r.scratch("focus"), []byte(rows)); err != nil {
		return nil, err
	}
	command.Args = []string{
		r.tool("java"),
		"-XX:+UseSerialGC",
		"-XX:TieredStopAtLevel=1",
		"-XX:-UsePerfData",
		"-cp",
		r.debuggerClassPath(),
		"bugmap.Debugger",
		r.scratch("focus"),
	}
	return startServer(machine, command)
}

var packageLine = regexp.MustCompile(`(?m)^\s*package\s+([\pL\d_$.]+)\s*;`)

// classFolder gives where a source file's classes are. That goes by its package, which need not be its folder.
func (r *runner) classFolder(machine sdk.Machine, file string) (string, error) {
	whole := path.Join(r.setup.Root, file)
	for _, set := range r.sets {
		for _, root := range set.roots {
			if !paths.Within(whole, root) {
				continue
			}
			source, err := machine.Read(file)
			folder := strings.TrimPrefix(path.Dir(whole), root)
			if declared := packageLine.FindSubmatch(source); declared != nil {
				folder = strings.ReplaceAll(string(declared[1]), ".", "/")
			}
			return path.Join(set.output, folder), err
		}
	}
	return "", errors.New(r.setup.Suite.Tool + " does not compile " + file + " with javac")
}

// collectSteps listens to the debugger until it has no more to say, and ends it.
func collectSteps(debugger *server, timeout float64) (recording sdk.Recording, err error) {
	for {
		answer, err := debugger.receive(timeout)
		switch answer.Event {
		case "call":
			recording.Calls = answer.Calls
		case "step":
			recording.Steps = append(recording.Steps, answer.Step)
		case "cut":
			recording.Cut = true
		case "note":
			recording.Notes = append(recording.Notes, answer.Message)
		default:
			ending, stopErr := stop(&debugger)
			if err = errors.Join(err, stopErr); err != nil {
				return recording, err
			}
			return conclude(recording, answer, ending)
		}
	}
}

func conclude(recording sdk.Recording, last reply, ending sdk.Ending) (sdk.Recording, error) {
	switch last.Event {
	case "done":
		return recording, nil
	case "untraceable":
		return recording, errors.New(last.Message)
	case "stripped":
		return recording, strippedError{errors.New(last.Message)}
	}
	reason := cmp.Or(strings.TrimSpace(last.Output+string(ending.Stderr)), "it fell silent")
	if ending.Capped != "" {
		reason = "it and the test passed the cap on " + ending.Capped
	}
	if len(recording.Steps) == 0 {
		return recording, errors.New("the debugger failed: " + reason)
	}
	reason, _, _ = strings.Cut(reason, "\n")
	recording.Notes = append(recording.Notes, "The debugger ended early: "+reason)
	return recording, nil
}

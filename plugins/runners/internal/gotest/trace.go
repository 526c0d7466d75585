package gotest

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// scriptFocus is FOCUS in the scripts.
type scriptFocus struct {
	// Files are the names that the binary may have for the file: -trimpath gives the second.
	Files      []string `json:"files"`
	First      int      `json:"first"`
	Last       int      `json:"last"`
	Statements []int    `json:"statements"`
	Names      []string `json:"names"`
	Lambda     bool     `json:"lambda"`
	Call       int      `json:"call"`
	Steps      int      `json:"steps"`
	Length     int      `json:"length"`
	Seconds    float64  `json:"seconds"`
	exits
}

var delve = sdk.Extra{
	Missing: sdk.Missing{Tool: "dlv", Install: "go install github.com/go-delve/delve/cmd/dlv@latest"},
	Purpose: "traces", Places: []string{"go/bin/dlv*"},
}

// findDelve also looks where go install puts it, which is often not on the PATH.
func findDelve(machine sdk.Machine, settings map[string]string) string {
	for _, place := range []string{"dlv", settings["GOBIN"] + "/dlv", settings["GOPATH"] + "/bin/dlv"} {
		if found := machine.Find(place); found != "" {
			return found
		}
	}
	return ""
}

// Trace implements [sdk.Tracer]. Delve runs a script of ours, since a plugin has no socket to drive it through.
func (r *Runner) Trace(machine sdk.Machine, focus sdk.Focus) (sdk.Recording, error) {
	r.machine = machine
	r.forget(focus.Changed)
	if r.delve == "" {
		return sdk.Recording{}, fmt.Errorf("dlv, Go's debugger, is missing: install it with `%s`", delve.Install)
	}
	importPath, name, _ := strings.Cut(focus.Test, " ")
	p := r.packages[importPath]
	if p == nil {
		return sdk.Recording{}, fmt.Errorf("there is no test %s", focus.Test)
	}
	file := path.Join(r.setup.Root, focus.File)
	b, err := r.buildForTracing(p, path.Dir(file))
	if err != nil {
		return sdk.Recording{}, err
	}
	if b.broken != "" {
		return sdk.Recording{Broken: b.broken}, nil
	}
	commands, err := r.writeScript(focus, file, path.Join(b.traced, path.Base(file)))
	if err != nil {
		return sdk.Recording{}, err
	}
	nowhere := "/dev/null"
	if r.setup.System == "windows" {
		nowhere = "NUL"
	}
	// The test's own alarm would count the time of stepping, and its output would run into the script's.
	process, err := machine.Start(sdk.Command{Folder: p.folder, Args: slices.Concat([]string{
		r.delve,
		"exec",
		"--allow-non-terminal-interactive",
		"--init=" + commands,
		"--redirect=stdout:" + nowhere,
		"--redirect=stderr:" + nowhere,
		b.file,
		"--",
		"-test.paniconexit0",
		"-test.run=" + exactly(name),
	}, r.asked.testFlags)})
	if err != nil {
		return sdk.Recording{}, err
	}
	return receiveRecording(machine, process, focus)
}

// writeScript gives the file of commands that has Delve run the script.
func (r *Runner) writeScript(focus sdk.Focus, files ...string) (commands string, err error) {
	source, err := r.machine.Read(focus.File)
	if err != nil {
		return "", err
	}
	settings, err := json.Marshal(scriptFocus{
		Files:      files,
		First:      focus.First,
		Last:       focus.Last,
		Statements: focus.Statements,
		Names:      append([]string{}, focus.Names...), // Starlark has no null
		Lambda:     focus.Kind == sdk.Lambda,
		Call:       focus.Call,
		Steps:      focus.MostSteps,
		Length:     focus.ValueLength,
		Seconds:    focus.TestSeconds,
		exits:      findExits(source),
	})
	if err != nil {
		return "", err
	}
	// With these two names, the JSON is Starlark. Delve has no way for one script to load another.
	script := fmt.Appendf(nil, "true, false = True, False\nFOCUS = %s\n", settings)
	for _, name := range []string{"values", "places", "record", "main"} {
		script = append(script, r.setup.Helpers["delve/"+name+".star"]...)
	}
	scriptFile, commands := path.Join(r.setup.Scratch, "trace.star"), path.Join(r.setup.Scratch, "trace.init")
	return commands, errors.Join(
		r.machine.Write(scriptFile, script),
		r.machine.Write(commands, []byte("source "+scriptFile+"\nexit\n")),
	)
}

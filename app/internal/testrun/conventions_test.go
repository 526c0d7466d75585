package testrun

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// hostWithConventions has an installed plugin that replaces the built-in python one. Its module is never run.
func hostWithConventions(t *testing.T) *plugins.Host {
	t.Helper()
	source := newProject(t, map[string]string{"plugin.wasm": "\x00asm\x01\x00\x00\x00", "plugin.json": `{
		"contract": 1, "kind": "language", "name": "python", "module": "plugin.wasm",
		"language": "python", "files": ["*.py"], "ops": ["outline"],
		"folders": [
			{"path": "eggs/*", "treatment": "package"},
			{"path": "*", "contains": "env.lock", "treatment": "share"},
			{"path": "_build", "treatment": "build"}
		],
		"library_folders": ["(eggs|wheels)/v\\d+"]
	}`})
	installed := t.TempDir()
	must(plugins.Install(installed, source, ""))
	cache := filepath.Join(must(os.UserCacheDir()), "bugmap", "plugins")
	opened := must(plugins.Open(plugins.Options{InstallDir: installed, CacheDir: cache}))
	t.Cleanup(opened.Close)
	return opened
}

func TestAPluginSaysWhatTheCopyHasOfItsFolders(t *testing.T) {
	needToolchains(t)
	want := map[string]string{
		"src/a":               "writable",
		"eggs/a":              "writable",
		"eggs/one/a":          "read-only",
		"tools/env.lock":      "read-only",
		"_build/a":            "absent",
		".venv/pyvenv.cfg":    "read-only",
		"node_modules/one/a":  "read-only",
		"target/CACHEDIR.TAG": "absent",
	}
	files := map[string]string{}
	for name := range want {
		files[name] = "text"
	}
	p := must(Survey(t.Context(), newProject(t, files)))
	p.Command = []string{"true"} // for the runner of any command
	suites := must(Detect(t.Context(), hostWithConventions(t), p, func(message string) { t.Error(message) }))
	var notes string
	options := sandbox.Options{
		Kind:   sandbox.Bubblewrap,
		Cache:  t.TempDir(),
		Notify: func(note string) { notes += note },
	}
	harness := must(Open(t.Context(), p, suites, Authorization{Consent: Trusted(), Options: options}))
	defer harness.Close()
	const script = `if ! test -s "$0"; then printf absent; elif echo >>"$0"; then printf writable; else printf read-only; fi`
	for name, state := range want {
		ending := must(
			harness.box.Run(t.Context(), sandbox.View{}, sdk.Command{Args: []string{"sh", "-c", script, name}}),
		)
		if string(ending.Stdout) != state {
			t.Errorf("%s is %s, not %s", name, ending.Stdout, state)
		}
	}
	if !strings.Contains(notes, "_build") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestAPluginNamesItsLibraryFolders(t *testing.T) {
	p := Project{Project: sdk.Project{Files: []string{"app.py"}}}
	trace := "Traceback (most recent call last):\n" +
		"  File \"/v/site-packages/flask/app.py\", line 880, in dispatch\n" +
		"  File \"/srv/app.py\", line 7, in view\n" +
		"  File \"/v/Eggs/v2/other/app.py\", line 3, in load\n"
	lines := func(host *plugins.Host) (found []int) {
		for _, frame := range must(p.Frames(t.Context(), host, trace, func(message string) { t.Error(message) })) {
			found = append(found, frame.Line)
		}
		return found
	}
	if got := lines(host); !slices.Equal(got, []int{3, 7}) {
		t.Errorf("the built-in plugins give the lines %v", got)
	}
	if got := lines(hostWithConventions(t)); !slices.Equal(got, []int{7}) {
		t.Errorf("the installed plugin gives the lines %v", got)
	}
}

package plugins_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

func TestInstallReplaceAndRemove(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not", "yet")
	manifest := rogueManifest()
	manifest.Files = []string{"*.PY"}
	for _, module := range [][]byte{silentModule, trappingModule} {
		hash := fmt.Sprintf("%x", sha256.Sum256(module))
		must(plugins.Install(dir, pluginFolder(t, manifest, module), hash))
		plugin := open(t, plugins.Options{InstallDir: dir}).ForFile("a.py")
		if plugin.Builtin() || plugin.Hash() != hash || len(must(os.ReadDir(dir))) != 2 {
			t.Errorf("a.py goes to %+v, and the folder holds %v", plugin.Manifest(), must(os.ReadDir(dir)))
		}
	}
	check(plugins.Remove(dir, "rogue"))
	if left := must(os.ReadDir(dir)); len(left) > 0 ||
		!open(t, plugins.Options{InstallDir: dir}).ForFile("a.py").Builtin() {
		t.Errorf("removing left %v", left)
	}
	outside := filepath.Join(dir, "..", "outside.json")
	check(os.WriteFile(outside, nil, 0o600))
	for _, name := range []string{"rogue", "python", "../outside"} {
		if err := plugins.Remove(dir, name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("removing %s: %v", name, err)
		}
	}
}

func TestAnInstalledPluginReplacesABuiltinOfItsName(t *testing.T) {
	dir := t.TempDir()
	installed := must(plugins.Install(dir, filepath.Join("languages", "python", sdk.ManifestFile), ""))
	host := open(t, plugins.Options{InstallDir: dir, CacheDir: cacheDir})
	if host.Named("python").Builtin() || len(host.Plugins()) != len(builtin.Plugins()) ||
		installed.SHA256 != builtin.Named("python").Hash() {
		t.Errorf("installed %+v, and have %d plugins", installed, len(host.Plugins()))
	}
	wantWorking(t, host)
}

func TestAPluginMayTakeTheTemplatesOfABuiltin(t *testing.T) {
	for from, want := range map[string]string{"python": "and", "cobol": ""} {
		dir := t.TempDir()
		manifest := rogueManifest()
		manifest.TemplatesFrom = from
		must(plugins.Install(dir, pluginFolder(t, manifest, silentModule), ""))
		isTold := false
		host := open(t, plugins.Options{InstallDir: dir, Notify: func(string) { isTold = true }})
		if got := host.Named("rogue").Manifest().Templates.And; got != want || isTold != (want == "") {
			t.Errorf("from %s it has %q, and the user was told: %v", from, got, isTold)
		}
	}
}

func TestAManifestMayHaveAByteOrderMark(t *testing.T) {
	manifest := filepath.Join(pluginFolder(t, rogueManifest(), silentModule), sdk.ManifestFile)
	check(os.WriteFile(manifest, append([]byte("\ufeff"), must(os.ReadFile(manifest))...), 0o600))
	if _, err := plugins.Install(t.TempDir(), manifest, ""); err != nil {
		t.Error(err)
	}
}

func TestInstallRefuses(t *testing.T) {
	for detail, spoil := range map[string]func(*sdk.Manifest){
		"contract 2":               func(m *sdk.Manifest) { m.Contract = 2 },
		`kind "oracle"`:            func(m *sdk.Manifest) { m.Kind = "oracle" },
		"must include detect":      func(m *sdk.Manifest) { m.Kind = sdk.RunnerKind },
		`the name "../up"`:         func(m *sdk.Manifest) { m.Name = "../up" },
		"its version":              func(m *sdk.Manifest) { m.Version = "\x1b[2J" },
		"beside the manifest":      func(m *sdk.Manifest) { m.Module = "../plugin.wasm" },
		"absent.wasm":              func(m *sdk.Manifest) { m.Module = "absent.wasm" },
		"not the pinned":           func(m *sdk.Manifest) { m.SHA256 = strings.Repeat("0", 64) },
		"is not a pattern":         func(m *sdk.Manifest) { m.Files = []string{"["} },
		"give all three":           func(m *sdk.Manifest) { m.Files = nil },
		"give both":                func(m *sdk.Manifest) { m.Reductions = []sdk.Reduction{sdk.Sum} },
		"outline or aggregate":     func(m *sdk.Manifest) { m.Ops = nil },
		"end of a folder's":        func(m *sdk.Manifest) { m.Folders = []sdk.FolderRule{{Path: "../a", Treatment: sdk.ShareFolder}} },
		"one file's name":          func(m *sdk.Manifest) { m.Folders = []sdk.FolderRule{{Path: "a", Contains: "../b"}} },
		"must be one of":           func(m *sdk.Manifest) { m.Folders = []sdk.FolderRule{{Path: "a", Treatment: "move"}} },
		"folder that holds it":     func(m *sdk.Manifest) { m.Folders = []sdk.FolderRule{{Path: "a", Treatment: sdk.PackageFolder}} },
		"with a group":             func(m *sdk.Manifest) { m.Templates.Handler = "catch" },
		"an idiom needs":           func(m *sdk.Manifest) { m.Templates.Idioms = []sdk.Idiom{{Find: "a"}} },
		`"(", in templates`:        func(m *sdk.Manifest) { m.Templates.Idioms = []sdk.Idiom{{Find: "(", Odds: 1}} },
		"regular expression":       func(m *sdk.Manifest) { m.LibraryFolders = []string{"a)(b"} },
		"needs a list of the code": func(m *sdk.Manifest) { m.Formatters = map[string][]string{"to_s": {""}} },
		`"a/b" is not`:             func(m *sdk.Manifest) { m.GeneratedFiles = []string{"a/b"} },
		", not abc":                func(*sdk.Manifest) {},
	} {
		dir, manifest := t.TempDir(), rogueManifest()
		spoil(&manifest)
		_, err := plugins.Install(dir, pluginFolder(t, manifest, silentModule), "abc")
		if err == nil || !strings.Contains(err.Error(), detail) || len(must(os.ReadDir(dir))) > 0 {
			t.Errorf("got %v, want %s and nothing installed", err, detail)
		}
	}
}

func TestAnAlteredModuleIsNotRun(t *testing.T) {
	dir := t.TempDir()
	installed := must(plugins.Install(dir, pluginFolder(t, rogueManifest(), silentModule), ""))
	check(os.WriteFile(filepath.Join(dir, installed.Module), trappingModule, 0o600))
	_, err := open(t, plugins.Options{InstallDir: dir}).Named("rogue").Outline(t.Context(), nil)
	wantFailure(t, err, plugins.Unloadable, "not the pinned")
}

func TestAnUnreadableRecordIsReportedAndCanBeRemoved(t *testing.T) {
	for record, detail := range map[string]string{`{"format":2,"manifest":[]}`: "format 2", `{"form`: "unexpected end"} {
		dir, notices := t.TempDir(), ""
		check(os.WriteFile(filepath.Join(dir, "odd.json"), []byte(record), 0o600))
		wantWorking(
			t,
			open(t, plugins.Options{InstallDir: dir, CacheDir: cacheDir, Notify: func(m string) { notices += m }}),
		)
		if !strings.Contains(notices, "odd is left out") || !strings.Contains(notices, detail) {
			t.Errorf("got %q, want %s", notices, detail)
		}
		check(plugins.Remove(dir, "odd"))
	}
}

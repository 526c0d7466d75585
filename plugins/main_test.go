package plugins_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

var (
	// cacheDir is shared, so that each module is compiled once in a run of the tests.
	cacheDir string
	// builtin has only the built-in plugins, under the default caps.
	builtin *plugins.Host
)

func TestMain(m *testing.M) {
	plugins.HandOver()
	status, err := runTests(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func runTests(m *testing.M) (status int, err error) {
	if cacheDir, err = os.MkdirTemp("", "bugmap-plugins-"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(cacheDir)
	if builtin, err = plugins.Open(plugins.Options{CacheDir: cacheDir}); err != nil {
		return 0, err
	}
	defer builtin.Close()
	return m.Run(), nil
}

// must is for set-up that no test is about.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func open(t testing.TB, options plugins.Options) *plugins.Host {
	host := must(plugins.Open(options))
	t.Cleanup(host.Close)
	return host
}

func whole(text []byte) sdk.Span { return sdk.Span{End: len(text)} }

// rogueManifest is that of a plugin that only outlines.
func rogueManifest() sdk.Manifest {
	return sdk.Manifest{
		Contract: sdk.Contract, Kind: sdk.LanguageKind, Name: "rogue", Module: "plugin.wasm",
		Language: "rogue", Files: []string{"*.rogue"}, Ops: []sdk.Op{sdk.OpOutline},
	}
}

// pluginFolder lays out a plugin as its author would.
func pluginFolder(t testing.TB, manifest sdk.Manifest, module []byte) string {
	folder := t.TempDir()
	check(os.WriteFile(filepath.Join(folder, sdk.ManifestFile), must(json.Marshal(manifest)), 0o600))
	check(os.WriteFile(filepath.Join(folder, "plugin.wasm"), module, 0o600))
	return folder
}

// buildWASI compiles the Go program in folder.
func buildWASI(folder, output string) error {
	build := exec.Command("go", "build", "-o", output, ".")
	build.Dir, build.Env = folder, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	if complaint, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, complaint)
	}
	return nil
}

package testrun

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

func runUV(t *testing.T, folder string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "uv", args...)
	command.Dir = folder
	command.Env = append(os.Environ(), "UV_OFFLINE=1", "UV_NO_CACHE=1", "UV_NO_CONFIG=1", "VIRTUAL_ENV=")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("uv %q: %v\n%s", args, err, output)
	}
}

// newVenv makes folder/.venv, and gives its site-packages. It may borrow pytest and setuptools from our own tools.
func newVenv(t *testing.T, folder string, borrow bool) (site string) {
	t.Helper()
	needToolchains(t)
	python := must(exec.LookPath("python3"))
	runUV(t, folder, "venv", "--python", python)
	site = must(filepath.Glob(filepath.Join(folder, ".venv/lib/*/site-packages")))[0]
	if borrow {
		tools := must(
			exec.CommandContext(t.Context(), python, "-c", "import site; print(site.getsitepackages()[0])").Output(),
		)
		if err := os.WriteFile(filepath.Join(site, "tools.pth"), tools, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return site
}

func pythonTree(folder string) map[string]string {
	tree := map[string]string{}
	_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, _ error) error {
		if tree[name] = ""; entry.Type().IsRegular() {
			tree[name] = string(must(os.ReadFile(name)))
		}
		return nil
	})
	return tree
}

const (
	shopManifest = "[project]\nname = 'the-shop'\nversion = '1'\n"
	bySetuptools = "[build-system]\nrequires = []\nbuild-backend = 'setuptools.build_meta'\n"
	shopCode     = "def price():\n    return 1\n"
	shopTests    = `import subprocess, sys
from shop.prices import price
def test_price(): assert price() == 2
def test_child(): assert subprocess.check_output([sys.executable, "-c", "from shop.prices import *; print(price())"], cwd="/") == b"2\n"
`
)

func TestPythonRunsTheCopy(t *testing.T) {
	editable := []string{"pip", "install", "--no-build-isolation", "-e", "."}
	for _, c := range []struct {
		name, code, tests, note string
		files                   map[string]string
		install, command        []string
	}{
		{name: "editable by a path", code: "src/shop", tests: "tests", install: editable,
			files: map[string]string{"pyproject.toml": shopManifest + bySetuptools}},
		{name: "editable by a finder", code: "shop", tests: "tests", install: editable, command: []string{".venv/bin/python", "-P", "-m", "pytest"},
			files: map[string]string{"pyproject.toml": shopManifest + bySetuptools}},
		{name: "not installed", code: "src/shop", tests: "tests", note: "not installed",
			files: map[string]string{"pyproject.toml": shopManifest}},
		{name: "installed as a copy", code: "src/shop", tests: "tests", install: []string{"pip", "install", "--no-build-isolation", "."}, note: "as a copy",
			files: map[string]string{"pyproject.toml": shopManifest + bySetuptools, ".gitignore": "build\n"}},
		{name: "uv workspace", code: "packages/shop/src/shop", tests: "packages/till/tests", install: []string{"sync", "--all-packages"},
			files: map[string]string{
				"pyproject.toml":               "[tool.uv.workspace]\nmembers = ['packages/*']\n",
				"packages/shop/pyproject.toml": "[project]\nname = 'shop'\nversion = '1'\n[build-system]\nrequires = ['uv_build']\nbuild-backend = 'uv_build'\n",
				"packages/till/pyproject.toml": "[project]\nname = 'till'\nversion = '1'\ndependencies = ['shop']\n[tool.uv.sources]\nshop = {workspace = true}\n",
			}},
	} {
		t.Run(c.name, func(t *testing.T) {
			code := c.code + "/prices.py"
			maps.Copy(
				c.files,
				map[string]string{c.code + "/__init__.py": "", code: shopCode, c.tests + "/test_shop.py": shopTests},
			)
			folder := newProject(t, c.files)
			newVenv(t, folder, true)
			if c.install != nil {
				runUV(t, folder, c.install...)
			}
			before := pythonTree(folder)
			kinds := []sandbox.Kind{sandbox.None, sandbox.Bubblewrap}
			if c.command != nil {
				kinds = append(kinds, sandbox.Landlock) // where a finder points at a folder that cannot be read
			}
			for _, kind := range slices.DeleteFunc(kinds, func(kind sandbox.Kind) bool { return sandbox.Try(t.Context(), kind) != nil }) {
				harness := openHarness(t, folder, kind, sdk.Project{Command: c.command})
				run := runPlan(t, harness.Drivers[0], sdk.Plan{Coverage: true})
				failing := idsWith(run, IsFailure)
				if len(failing) != 2 || !slices.Equal(run.Results[0].Lines[code], []int{2}) ||
					!strings.Contains(strings.Join(run.Notes, ""), c.note) {
					t.Fatalf("under %s: %+v", kind, run)
				}
				editPython(t, harness, code, "1", "2")
				if run := runPlan(t, harness.Drivers[0], sdk.Plan{Tests: failing}); len(idsWith(run, isPass)) != 2 {
					t.Errorf("under %s, after the fix: %+v", kind, run)
				}
			}
			if !maps.Equal(before, pythonTree(folder)) {
				t.Error("the user's folder has changed")
			}
		})
	}
}

func TestPythonLibrariesThatTouchTheProject(t *testing.T) {
	for name, library := range map[string]map[string]string{
		"a plugin imports it": {
			"helper.py": "import shop\n", "helper-1.dist-info/METADATA": "Name: helper\nVersion: 1\n",
			"helper-1.dist-info/entry_points.txt": "[pytest11]\nhelper = helper\n",
		},
		"a library imports it":          {"helper.py": "import shop\n"},
		"a library wants it done first": {"helper.py": "import sys\nshop = sys.modules.get('shop')\n"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := newProject(t, map[string]string{"shop.py": shopCode, "test_shop.py": "import shop, helper\n" +
				"def test_price(): assert helper.shop.price() == 2\ndef test_any(): assert helper.shop.price()\n"})
			if err := os.CopyFS(newVenv(t, folder, true), os.DirFS(newProject(t, library))); err != nil {
				t.Fatal(err)
			}
			harness := openHarness(
				t,
				folder,
				sandbox.None,
				sdk.Project{Command: []string{"uv", "run", "--with", "pytest", "python", "-m", "pytest"}},
			)
			outcomes := map[string]sdk.Outcome{
				"test_shop.py::test_price": sdk.Failed,
				"test_shop.py::test_any":   sdk.Passed,
			}
			wantPython(t, runPlan(t, harness.Drivers[0], sdk.Plan{}), outcomes)
			editPython(t, harness, "shop.py", "1", "2")
			outcomes["test_shop.py::test_price"] = sdk.Passed
			wantPython(t, runPlan(t, harness.Drivers[0], sdk.Plan{}), outcomes)
		})
	}
}

func TestPythonWithoutFork(t *testing.T) {
	folder := newProject(
		t,
		map[string]string{"test_it.py": "def test_spin():\n    while True: pass\ndef test_next(): pass\n"},
	)
	if err := os.WriteFile(
		filepath.Join(newVenv(t, folder, true), "no_fork.pth"),
		[]byte("import os; vars(os).pop('fork', None)\n"),
		0o666,
	); err != nil {
		t.Fatal(err)
	}
	run := runPlan(t, openHarness(t, folder, sandbox.None, sdk.Project{}).Drivers[0], sdk.Plan{TestSeconds: 1})
	results := wantPython(
		t,
		run,
		map[string]sdk.Outcome{"test_it.py::test_spin": sdk.TimedOut, "test_it.py::test_next": sdk.Passed},
	)
	if len(results["test_it.py::test_spin"].Frames) == 0 ||
		!strings.Contains(strings.Join(run.Notes, ""), "cannot fork") {
		t.Errorf("no frames, or no note: %+v", run)
	}
}

func TestPythonMonorepo(t *testing.T) {
	folder := newProject(t, map[string]string{
		"test_top.py":           "def test_top(): pass\n",
		"api/pyproject.toml":    "[tool.pytest.ini_options]\n",
		"api/tests/test_api.py": "def test_api(): pass\n",
		"cli/setup.py":          "",
		"cli/tests/test_cli.py": "import unittest\nclass T(unittest.TestCase):\n    def test_cli(self): pass\n",
	})
	newVenv(t, filepath.Join(folder, "cli"), false)
	kind, _ := sandbox.Best(t.Context())
	var ran []string
	for _, d := range openHarness(t, folder, kind, sdk.Project{}).Drivers {
		for _, id := range idsWith(runPlan(t, d, sdk.Plan{}), isPass) {
			ran = append(ran, d.Name()+": "+id)
		}
	}
	if want := []string{
		"pytest: test_top.py::test_top",
		"pytest in api: tests/test_api.py::test_api",
		"unittest in cli: test_cli.T.test_cli",
	}; !slices.Equal(ran, want) {
		t.Errorf("ran %q, want %q", ran, want)
	}
}

func TestPythonNamesAMissingPytest(t *testing.T) {
	folder := newProject(t, map[string]string{"test_it.py": "def test_it(): pass\n"})
	newVenv(t, folder, false)
	p := must(Survey(t.Context(), folder))
	suites := must(Detect(t.Context(), host, p, func(message string) { t.Error(message) }))
	_, err := Open(
		t.Context(),
		p,
		suites,
		Authorization{
			Consent: Trusted().AndEditsWithoutSandbox(),
			Options: sandbox.Options{Kind: sandbox.None, Cache: t.TempDir()},
		},
	)
	if want := "pytest is missing: install it with `uv pip install --python " + folder + "/.venv/bin/python pytest`"; err == nil ||
		!strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

package testrun

import (
	"slices"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

// wantOwnLines wants each test to pass, and to have run its line of a file and no other test's.
func wantOwnLines(t *testing.T, run Run, file string, lines map[string]int) {
	t.Helper()
	if len(run.Results) != len(lines) {
		t.Fatalf("got %+v", run)
	}
	for _, result := range run.Results {
		for id, line := range lines {
			if result.Outcome != sdk.Passed ||
				line > 0 && slices.Contains(result.Lines[file], line) != (id == result.ID) {
				t.Errorf("line %d is of %s: %+v", line, id, result)
			}
		}
		if (lines[result.ID] == 0) != (result.Uncovered != "") {
			t.Errorf("%s says that %q is uncovered", result.ID, result.Uncovered)
		}
	}
}

func TestPythonCoversChildProcesses(t *testing.T) {
	for _, python := range []string{"python3", "python3.14"} {
		_, d := openPython(t, map[string]string{
			"work.py": "def forked():\n    return 1\ndef spawned():\n    return 2\ndef started():\n    return 3\n",
			"test_work.py": `import multiprocessing, subprocess, sys, work
def in_pool(method, job):
    with multiprocessing.get_context(method).Pool(1) as pool:
        return pool.apply(job)
def test_fork():
    assert in_pool("fork", work.forked) == 1
def test_spawn():
    assert in_pool("spawn", work.spawned) == 2
def test_subprocess():
    subprocess.run([sys.executable, "-c", "import work; work.started()"], check=True)
def test_isolated():
    subprocess.run([sys.executable, "-I", "work.py"], check=True)
`,
		}, python, "-m", "pytest")
		wantOwnLines(t, runPlan(t, d, sdk.Plan{Coverage: true}), "work.py", map[string]int{
			"test_work.py::test_fork":       2,
			"test_work.py::test_spawn":      4,
			"test_work.py::test_subprocess": 6,
			"test_work.py::test_isolated":   0,
		})
	}
}

func TestNodeCoversChildProcessesAndThreads(t *testing.T) {
	const tests = `import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
test("exec", () => { execFileSync(process.execPath, ["work.js", "exec"], { env: {} }); });
test("fork", async () => { const child = fork("work.js", ["fork"]); await once(child, "message"); child.kill("SIGKILL"); });
test("thread", async () => { const thread = new Worker("./work.js"); await once(thread, "message"); await thread.terminate(); });
`
	needToolchains(t)
	for tool, head := range map[string]string{"node --test": nodeTestImport, "vitest run": vitestImport, "mocha *.test.js": "const test = it;"} {
		folder := linkPackages(t, newProject(t, map[string]string{
			"package.json": `{"type": "module", "scripts": {"test": "` + tool + `"}}`,
			"a.test.js":    head + tests,
			"work.js": `import { parentPort } from "node:worker_threads";
if (process.argv[2] === "exec") {
  console.log(1);
} else if (parentPort) {
  parentPort.on("message", () => {}).postMessage(2);
} else {
  process.on("message", () => {}).send(3);
}
`,
		}))
		harness := openHarness(t, folder, sandbox.Bubblewrap, sdk.Project{})
		wantOwnLines(t, runPlan(t, harness.Drivers[0], sdk.Plan{Coverage: true}), "work.js", map[string]int{
			"a.test.js > exec": 3, "a.test.js > thread": 5, "a.test.js > fork": 7,
		})
	}
}

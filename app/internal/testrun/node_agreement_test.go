package testrun

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

const (
	nodeHead   = "import { describe, test } from 'node:test';\nimport assert from 'node:assert';\n"
	vitestHead = "import { describe, expect, expectTypeOf, test } from 'vitest';\nimport assert from 'node:assert';\n"
	jestHead   = "const assert = require('node:assert');\n"
	passes     = "test('passes', () => {});\n"
	fails      = "test('fails', () => { assert.fail(); });\n"
)

// openNode opens a project whose tests are run by a command.
func openNode(t *testing.T, command string, files map[string]string) *Harness {
	t.Helper()
	needToolchains(t)
	all := map[string]string{"package.json": `{"type": "module"}`, ".gitignore": "node_modules\n"}
	if strings.HasPrefix(command, "jest") {
		all["package.json"] = `{"jest": {}}`
	}
	maps.Copy(all, files)
	folder := installPackages(t, newProject(t, all))
	return openHarness(t, folder, sandbox.Bubblewrap, sdk.Project{Command: strings.Fields(command)})
}

func editNode(t *testing.T, harness *Harness, name, text string) {
	t.Helper()
	if err := harness.Edit(map[string][]byte{name: []byte(text)}); err != nil {
		t.Fatal(err)
	}
}

// Each of these commands exits with 0 when it is run by hand.
func TestNodeFlagsInventNoFailure(t *testing.T) {
	for command, c := range map[string]struct {
		files  map[string]string
		passed int
	}{
		"node --test --experimental-test-coverage --test-coverage-lines 80": {map[string]string{"a.test.js": nodeHead + passes}, 1},
		"node --test --test-shard 1/2":                                      {map[string]string{"a.test.js": nodeHead + passes, "b.test.js": nodeHead + fails}, 1},
		"node --no-experimental-strip-types --test":                         {map[string]string{"a.test.js": nodeHead + passes, "b.test.ts": "let a: number;"}, 1},
		"node --test --test-update-snapshots":                               {map[string]string{"a.test.js": nodeHead + "test('a', (t) => t.assert.snapshot(1));"}, 1},
		"vitest run --shard 1/2": {map[string]string{
			"a.test.js": vitestHead + passes, "b.test.js": vitestHead + passes, "c.test.js": vitestHead + passes, "d.test.js": vitestHead + passes,
		}, 2},
		"vitest run --exclude b.test.js": {map[string]string{
			"a.test.js": vitestHead + passes, "b.test.js": vitestHead + fails, "c.test.js": vitestHead + fails,
			"vitest.config.js": "export default { test: { exclude: ['c.test.js', 'node_modules'] } };",
		}, 1},
		"vitest run a.test.js:3": {map[string]string{"a.test.js": vitestHead + passes + fails}, 1},
		"vitest run -u":          {map[string]string{"a.test.js": vitestHead + "test('a', () => expect(1).toMatchInlineSnapshot(`2`));"}, 1},
		"vitest run --dangerouslyIgnoreUnhandledErrors": {map[string]string{
			"a.test.js": vitestHead + "test('a', async () => { Promise.reject(new Error('late')); await new Promise((end) => setTimeout(end, 20)); });",
		}, 1},
		"jest -u": {map[string]string{
			"a.test.js":                    "test('a', () => expect(1).toMatchSnapshot());",
			"__snapshots__/a.test.js.snap": "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`a 1`] = `2`;\n",
		}, 1},
		"jest --shard 1/2 --testTimeout 9000 -w 2": {map[string]string{"a.test.js": passes, "b.test.js": passes}, 1},
	} {
		t.Run(command, func(t *testing.T) {
			run := runPlan(t, openNode(t, command, c.files).Drivers[0], sdk.Plan{Coverage: true})
			if len(idsWith(run, IsFailure)) > 0 || len(idsWith(run, isPass)) != c.passed || run.Broken != "" {
				t.Errorf("got %+v", run)
			}
		})
	}
}

func TestNodeRunsTheGlobalSetup(t *testing.T) {
	needToolchains(t)
	if !strings.Contains(string(must(exec.Command("node", "--help").Output())), "--test-global-setup") {
		t.Skip("needs Node 24")
	}
	harness := openNode(t, "node --test --test-timeout 60000 --test-global-setup ./setup.js", map[string]string{
		"greeting.js": "export const greeting = 'hi';",
		"setup.js": `import { mkdirSync, rmdirSync } from 'node:fs';
			import { greeting } from './greeting.js';
			export function globalSetup() { mkdirSync('made'); process.env.GREETING = greeting; }
			export function globalTeardown() { rmdirSync('made'); }`,
		"a.test.js": nodeHead + "import { statSync } from 'node:fs';\ntest('greets', () => { statSync('made'); assert.equal(process.env.GREETING, 'hi'); });",
	})
	d := harness.Drivers[0]
	if run := runPlan(t, d, sdk.Plan{}); len(idsWith(run, isPass)) != 1 || len(run.Notes) > 0 {
		t.Errorf("got %+v", run)
	}
	editNode(t, harness, "greeting.js", "export const greeting = 'bye';")
	if run := runPlan(t, d, sdk.Plan{Tests: []string{"a.test.js > greets"}}); len(idsWith(run, IsFailure)) != 1 {
		t.Errorf("after an edit: %+v", run)
	}
	editNode(t, harness, "greeting.js", "export const greeting = missingName;")
	if run := runPlan(t, d, sdk.Plan{}); !strings.Contains(run.Broken, "missingName is not defined") ||
		len(run.Results) > 0 {
		t.Errorf("with a setup that throws: %+v", run)
	}
}

func TestNodeTypeTests(t *testing.T) {
	const (
		good       = "export const size = (text: string) => text.length;\n"
		typeTest   = "size.test-d.ts > [types] > size > is a number"
		otherFiles = "size.test-d.ts > [types] > other files have no type errors"
	)
	head := "import { describe, expectTypeOf, test } from 'vitest';\nimport { size } from './size';\n"
	harness := openNode(t, "vitest run --typecheck", map[string]string{
		"tsconfig.json":  `{"compilerOptions": {"strict": true, "module": "preserve", "target": "es2022", "skipLibCheck": true, "types": []}}`,
		"size.ts":        good,
		"size.test.ts":   head + "test('runs', () => { size(''); });",
		"size.test-d.ts": head + "describe('size', () => {\n  test('is a number', () => { expectTypeOf(size('')).toBeNumber(); });\n});\n",
	})
	d := harness.Drivers[0]
	listed := must(d.List(t.Context()))
	run := runPlan(t, d, sdk.Plan{Coverage: true})
	if passed := idsWith(run, isPass); len(passed) != len(run.Results) || len(passed) != len(listed) ||
		!slices.Contains(passed, typeTest) {
		t.Fatalf("listed %v, and got %+v", listed, run)
	}

	editNode(t, harness, "size.ts", strings.Replace(good, "text.length", "text", 1))
	if run := runPlan(t, d, sdk.Plan{}); !slices.Equal(idsWith(run, IsFailure), []string{typeTest}) {
		t.Errorf("with a wrong type: %+v", run)
	}
	editNode(t, harness, "size.ts", good+"export const limit: number = 'none';\n")
	run = runPlan(t, d, sdk.Plan{Tests: []string{otherFiles}})
	if !slices.Equal(idsWith(run, IsFailure), []string{otherFiles}) ||
		!slices.Contains(run.Results[0].Frames, sdk.Frame{File: "size.ts", Line: 2}) {
		t.Errorf("with an error in the source: %+v", run)
	}
	editNode(t, harness, "size.ts", good)
	if run := runPlan(
		t,
		d,
		sdk.Plan{Tests: []string{typeTest, otherFiles}, StopAtFailure: true},
	); len(
		idsWith(run, isPass),
	) != 2 {
		t.Errorf("once mended: %+v", run)
	}
}

func TestNodeFollowsATestWhoseNameChanges(t *testing.T) {
	const tests = `
describe('suite ' + Math.random(), () => {
  for (const n of numbers) test('case ' + Math.random(), () => assert.notEqual(n, 0));
});
for (const n of numbers) test('number ' + n, () => {});
`
	const imports = "import { numbers } from './numbers.js';"
	for command, c := range map[string]struct{ head, export string }{
		"node --test": {nodeHead + imports, "export const numbers = "},
		"vitest run":  {vitestHead + imports, "export const numbers = "},
		"jest":        {jestHead + "const numbers = require('./numbers.js');", "module.exports = "},
	} {
		t.Run(command, func(t *testing.T) {
			harness := openNode(
				t,
				command,
				map[string]string{"a.test.js": c.head + tests, "numbers.js": c.export + "[1, 0, 2];"},
			)
			d := harness.Drivers[0]
			failing := idsWith(runPlan(t, d, sdk.Plan{}), IsFailure)
			if len(failing) != 1 {
				t.Fatalf("%v fail", failing)
			}
			if run := runPlan(t, d, sdk.Plan{Tests: failing}); len(run.Results) != 1 ||
				!slices.Equal(idsWith(run, IsFailure), failing) {
				t.Errorf("asked for again: %+v", run)
			}
			editNode(t, harness, "numbers.js", c.export+"[3, 1, 2];")
			if run := runPlan(
				t,
				d,
				sdk.Plan{Tests: failing, StopAtFailure: true},
			); !slices.Equal(
				idsWith(run, isPass),
				failing,
			) {
				t.Errorf("once mended: %+v", run)
			}
			// "number 1" has moved, and "number 3", in its place, must not take its ID.
			passed := idsWith(runPlan(t, d, sdk.Plan{}), isPass)
			if len(passed) != 6 || !slices.Contains(passed, failing[0]) ||
				!slices.Contains(passed, "a.test.js > number 3") {
				t.Errorf("the whole suite passes %v", passed)
			}
			editNode(t, harness, "numbers.js", c.export+"[1, 2];")
			if run := runPlan(t, d, sdk.Plan{Tests: failing}); len(run.Results) != 1 ||
				run.Results[0].Outcome != Vanished {
				t.Errorf("once it is gone: %+v", run)
			}
		})
	}
}

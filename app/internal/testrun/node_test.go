package testrun

import (
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

func TestNodeExamples(t *testing.T) {
	for path, kind := range map[string]sandbox.Kind{"javascript/league": sandbox.Bubblewrap, "javascript/router": sandbox.None} {
		t.Run(path, func(t *testing.T) {
			folder, bug := example(t, path)
			harness := openHarness(t, folder, kind, sdk.Project{})
			checkRunner(t, harness, harness.Drivers[0], bug)
		})
	}
}

const (
	nodeTestImport = "import { before as beforeAll, describe, test } from 'node:test';"
	jestImport     = "import { beforeAll, describe, test } from '@jest/globals';"
	vitestImport   = "import { beforeAll, describe, test } from 'vitest';"
	mochaImport    = "const { before: beforeAll, describe, it: test } = globalThis as any;"
	cartTSConfig   = `{"compilerOptions": {"target": "es2022", "module": "commonjs", "esModuleInterop": true, "skipLibCheck": true, "sourceMap": true, "outDir": "dist", "types": ["node"]}}`
)

var (
	strippedCart = map[string]string{
		"package.json": `{"type": "module", "scripts": {"test": "node --experimental-strip-types --test"}}`,
	}
	tsxCart = map[string]string{
		"package.json": `{"type": "module", "scripts": {"test": "node --import tsx --test test/*.ts"}}`,
	}
	builtCart = map[string]string{
		"package.json":  `{"scripts": {"pretest": "tsc --noCheck", "test": "node --test dist/test/*.js"}}`,
		"tsconfig.json": cartTSConfig,
		".gitignore":    "node_modules\ndist\n",
	}
	jestCart = map[string]string{
		"package.json":  `{"scripts": {"test": "jest --coverage"}, "jest": {"preset": "ts-jest"}}`,
		"tsconfig.json": cartTSConfig,
	}
	mochaCart = map[string]string{
		"package.json":  `{"type": "module", "scripts": {"test": "mocha --parallel --bail"}}`,
		".mocharc.json": `{"spec": "test/*.ts", "node-option": ["experimental-strip-types"]}`,
	}
	vitestCart = map[string]string{
		"package.json":     `{"type": "module", "devDependencies": {"vitest": "*"}}`,
		"vitest.config.ts": "export default { test: { include: ['test/*.ts'] } };\n",
	}
)

func TestNodeTypeScript(t *testing.T) {
	for _, c := range []struct {
		name, toolImport, cartPath string
		files                      map[string]string
		install                    func(*testing.T, string) string
		kind                       sandbox.Kind
	}{
		{"tsx", nodeTestImport, "../src/cart.ts", tsxCart, linkPackages, sandbox.Bubblewrap},
		{"tsc", nodeTestImport, "../src/cart", builtCart, linkPackages, sandbox.None},
		{"ts-jest", jestImport, "../src/cart", jestCart, installPackages, sandbox.Bubblewrap},
		{"vitest", vitestImport, "../src/cart", vitestCart, installPackages, sandbox.Bubblewrap},
		{"mocha", mochaImport, "../src/cart.ts", mochaCart, installPackages, sandbox.Bubblewrap},
	} {
		t.Run(c.name, func(t *testing.T) {
			harness := openHarness(
				t,
				c.install(t, cartProject(t, c.toolImport, c.cartPath, false, c.files)),
				c.kind,
				sdk.Project{},
			)
			d := harness.Drivers[0]
			checkRunner(t, harness, d, cartBug)

			failing := idsWith(runPlan(t, d, sdk.Plan{}), IsFailure)
			run := runPlan(t, d, sdk.Plan{Tests: failing, Coverage: true})
			if lines := run.Results[0].Lines[cartBug.File]; !slices.Equal(lines, []int{8, 9, 10, 12, 14}) ||
				!slices.Contains(run.Loaded[cartBug.File], 6) {
				t.Errorf("the test ran lines %v, and loading %v", lines, run.Loaded)
			}
		})
	}
}

func TestNodeTrouble(t *testing.T) {
	// Babel has no preset for TypeScript here, and is given the same lines without their types.
	untyped := strings.NewReplacer(
		"interface Item {\n  price: number;\n  count: number;\n}",
		"\n\n\n",
		": Item[]",
		"",
		": Item",
		"",
		": number",
		"",
		": string",
		"",
		": void",
		"",
		"export ",
		"",
	)
	babelCart := map[string]string{
		"package.json": `{"jest": {}}`,
		"src/cart.ts":  untyped.Replace(cartSource) + "module.exports = { parse, quit, spin, total };\n",
	}
	babelHead := "const assert = require('node:assert');\nconst { parse, quit, spin, total } = require('../src/cart');"
	babelCart["test/cart.test.ts"], babelCart["test/unloadable.test.ts"] = babelHead+cartTroubleTests, babelHead+"\nparse('}');\ntest('lost', () => {});\n"

	for _, c := range []struct {
		name, toolImport string
		files            map[string]string
		kind             sandbox.Kind
	}{
		{"strip-types", nodeTestImport, strippedCart, sandbox.Bubblewrap},
		{"babel-jest", "", babelCart, sandbox.None},
		{"vitest", vitestImport, vitestCart, sandbox.None},
		{"mocha", mochaImport, mochaCart, sandbox.None},
	} {
		t.Run(c.name, func(t *testing.T) {
			harness := openHarness(
				t,
				linkPackages(t, cartProject(t, c.toolImport, "../src/cart.ts", true, c.files)),
				c.kind,
				sdk.Project{},
			)
			checkCartTrouble(t, harness.Drivers[0])
			checkCartEdits(t, harness, harness.Drivers[0])
		})
	}
}

func checkCartTrouble(t *testing.T, d *Driver) {
	t.Helper()
	results, outcomes := map[string]sdk.Result{}, map[string]sdk.Outcome{}
	run := runPlan(t, d, sdk.Plan{Coverage: true, TestSeconds: 2})
	for _, result := range run.Results {
		name := strings.TrimPrefix(result.ID, "test/cart.test.ts > ")
		results[name], outcomes[name] = result, result.Outcome
	}
	want := map[string]sdk.Outcome{
		"throws":                  sdk.Failed,
		"hangs":                   sdk.TimedOut,
		"exits":                   sdk.Crashed,
		"twin":                    sdk.Passed,
		"twin (#2)":               sdk.Failed,
		"skips":                   sdk.Skipped,
		"prepared > first":        sdk.Passed,
		"prepared > second":       sdk.Passed,
		"unprepared > never runs": sdk.Failed,
		"test/unloadable.test.ts": sdk.Failed,
	}
	if !maps.Equal(outcomes, want) {
		t.Fatalf("got %v: %+v", outcomes, run)
	}
	for name, c := range map[string]struct{ frames, ran, notRan []int }{
		"throws":                  {[]int{18}, []int{18}, []int{19, 20}},
		"hangs":                   {[]int{23, 24, 25}, []int{24, 25}, []int{27}},
		"exits":                   {[]int{31}, []int{31}, []int{25}},
		"prepared > second":       {nil, []int{12}, []int{11, 18}},
		"unprepared > never runs": {[]int{18}, []int{18}, nil},
		"test/unloadable.test.ts": {[]int{18}, []int{18}, nil},
	} {
		result := results[name]
		ran := func(line int) bool { return slices.Contains(result.Lines[cartBug.File], line) }
		if slices.ContainsFunc(c.notRan, ran) || slices.ContainsFunc(c.ran, func(line int) bool { return !ran(line) }) {
			t.Errorf("%s ran lines %v", name, result.Lines)
		}
		if c.frames != nil &&
			(len(result.Frames) == 0 || result.Frames[0].File != cartBug.File || !slices.Contains(c.frames, result.Frames[0].Line)) {
			t.Errorf("%s has frames %v: %s", name, result.Frames, result.Output)
		}
	}
	if output := results["twin (#2)"].Output; !strings.Contains(output, "second twin") {
		t.Errorf("the output is %q", output)
	}
}

func checkCartEdits(t *testing.T, harness *Harness, d *Driver) {
	t.Helper()
	const twin = "test/cart.test.ts > twin"
	original := string(must(harness.Original(cartBug.File)))
	for _, c := range []struct {
		id, old, edit string
		want          sdk.Outcome
	}{
		{twin + " (#2)", "", "", sdk.Failed},
		{twin, "let sum = 0;", "let sum = spin(1);", sdk.TimedOut},
		{twin, "let sum = 0;", "let sum = process.kill(process.pid, 'SIGKILL');", sdk.Crashed},
		{twin, "", "", sdk.Passed},
		{"test/unloadable.test.ts", "", "", sdk.Failed},
		{"test/unloadable.test.ts", "JSON.parse(text)", "{}", sdk.Passed},
	} {
		if err := harness.Edit(
			map[string][]byte{cartBug.File: []byte(strings.Replace(original, c.old, c.edit, 1))},
		); err != nil {
			t.Fatal(err)
		}
		run := runPlan(t, d, sdk.Plan{Tests: []string{c.id}, StopAtFailure: true, TestSeconds: 1})
		if len(run.Results) != 1 || run.Results[0].Outcome != c.want {
			t.Errorf("%s with %q: want %s, got %+v", c.id, c.edit, c.want, run)
		}
	}
}

func TestNodeHonoursTheCommandAndSubtests(t *testing.T) {
	folder := newProject(t, map[string]string{
		"package.json": `{"scripts": {"test": "GREETING=hi node --test"}}`,
		"a.test.js": `const { test } = require("node:test");
			test("outer", async (t) => { await t.test("inner", () => { throw new Error("said " + process.env.GREETING); }); });
			test("other", () => {});`,
		"b.test.js": `require("node:test").test("elsewhere", () => {});`,
	})
	d := openHarness(t, folder, "", sdk.Project{Command: []string{"npm", "test", "--", "--test-name-pattern=outer|inner", "a.test.js"}}).Drivers[0]
	run := runPlan(t, d, sdk.Plan{})
	if !slices.Equal(idsWith(run, IsFailure), []string{"a.test.js > outer"}) || len(idsWith(run, isPass)) > 0 ||
		run.Results[0].Message != "said hi" {
		t.Errorf("got %+v", run)
	}
	if listed := must(d.List(t.Context())); len(listed) != 3 {
		t.Errorf("listed %v", listed)
	}
	if run := runPlan(t, d, sdk.Plan{Tests: []string{"a.test.js > other"}}); len(idsWith(run, isPass)) != 1 {
		t.Errorf("a test outside the selection: %+v", run)
	}
}

func TestNodeTakesAnAbsolutePathToMeanTheCopy(t *testing.T) {
	folder, bug := example(t, "javascript/league")
	harness := openHarness(
		t,
		folder,
		sandbox.None,
		sdk.Project{Command: []string{"node", "--test", filepath.Join(folder, "league.test.js")}},
	)
	checkRunner(t, harness, harness.Drivers[0], bug)
}

func TestNodeGoesOnPastTheMemoryCap(t *testing.T) {
	needToolchains(t)
	p := must(Survey(t.Context(), newProject(t, map[string]string{"a.test.js": `const { test } = require("node:test");
		test("before", () => {});
		test("greedy", async () => { const held = Buffer.alloc(500 << 20, 1); await new Promise((end) => setTimeout(end, 30000, held)); });
		test("after", () => {});`})))
	suites := must(Detect(t.Context(), host, p, func(message string) { t.Error(message) }))
	harness := must(
		Open(
			t.Context(),
			p,
			suites,
			Authorization{
				Consent: Trusted().AndEditsWithoutSandbox(),
				Options: sandbox.Options{MemoryBytes: 400 << 20, Cache: t.TempDir()},
			},
		),
	)
	defer harness.Close()
	run := runPlan(t, harness.Drivers[0], sdk.Plan{})
	if len(run.Results) != 3 || len(idsWith(run, isPass)) != 2 || run.Results[1].Outcome != sdk.Crashed {
		t.Errorf("got %+v", run)
	}
}

func TestNodeInAPnpmWorkspace(t *testing.T) {
	needToolchains(t)
	folder := newProject(t, map[string]string{
		"package.json":            `{"scripts": {"test": "pnpm -r test"}}`,
		"pnpm-workspace.yaml":     "packages: [packages/*]\n",
		".gitignore":              "node_modules\n",
		"packages/b/package.json": `{"name": "b", "version": "1.0.0"}`,
		"packages/b/index.js":     "exports.double = (n) => {\n  if (n === 0) {\n    return 0;\n  }\n  const twice = n + 2;\n  return twice;\n};\n",
		"packages/a/package.json": `{"name": "a", "dependencies": {"b": "workspace:*"}, "scripts": {"test": "node --test"}}`,
		"packages/a/a.test.js": `const { test } = require("node:test"), { equal } = require("node:assert"), { double } = require("b");
			test("zero", () => equal(double(0), 0));
			test("five", () => equal(double(5), 10));`,
	})
	p := must(Survey(t.Context(), folder))
	suites := must(Detect(t.Context(), host, p, func(message string) { t.Error(message) }))
	if _, err := Open(
		t.Context(),
		p,
		suites,
		Authorization{Consent: Trusted().AndEditsWithoutSandbox(), Options: sandbox.Options{Cache: t.TempDir()}},
	); err == nil ||
		!strings.Contains(err.Error(), "node_modules/b is missing: install it with `pnpm install`") {
		t.Errorf("before installing: %v", err)
	}
	install := exec.Command(
		"node",
		filepath.Join(nodePackages(t), "pnpm/bin/pnpm.cjs"),
		"install",
		"--offline",
		"--store-dir",
		t.TempDir(),
		"--config.update-notifier=false",
	)
	install.Dir = folder
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, kind := range []sandbox.Kind{sandbox.Bubblewrap, sandbox.None} {
		harness := openHarness(t, folder, kind, sdk.Project{})
		if len(harness.Drivers) != 1 {
			t.Fatalf("there are %d suites", len(harness.Drivers))
		}
		checkRunner(
			t,
			harness,
			harness.Drivers[0],
			plantedBug{File: "packages/b/index.js", Line: 5, Buggy: "n + 2", Fixed: "n * 2", Failing: []string{"five"}},
		)
	}
}

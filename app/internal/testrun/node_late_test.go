package testrun

import (
	"slices"
	"testing"

	"bugmap/plugins/sdk"
)

func TestNodeALateErrorHasTheLinesOfItsFilesTests(t *testing.T) {
	harness := openNode(t, "vitest run", map[string]string{
		"save.js":   "export async function save(store) {\n  store.rows.push(1);\n}\n",
		"a.test.js": vitestHead + "import { save } from './save.js';\ntest('a', async () => { save({}); await new Promise((end) => setTimeout(end, 20)); });",
	})
	run := runPlan(t, harness.Drivers[0], sdk.Plan{Tests: []string{"a.test.js"}, Coverage: true})
	if len(run.Results) != 1 || run.Results[0].Outcome != sdk.Failed ||
		!slices.Contains(run.Results[0].Lines["save.js"], 2) {
		t.Errorf("got %+v", run)
	}
}

func TestNodeASlowStartLeavesTimeForATest(t *testing.T) {
	harness := openNode(t, "node --test", map[string]string{
		"a.test.js": nodeHead + "test('a', () => new Promise((end) => setTimeout(end, 100)));\ntest('b', () => {});",
	})
	plan := sdk.Plan{Tests: []string{"a.test.js > a", "a.test.js > b"}, TotalSeconds: 0.001}
	if got := idsWith(runPlan(t, harness.Drivers[0], plan), isPass); !slices.Equal(got, plan.Tests[:1]) {
		t.Errorf("%v passed", got)
	}
}

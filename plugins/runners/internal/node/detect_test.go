package node

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"bugmap/plugins/sdk"
)

type tree struct {
	sdk.Machine
	files map[string]string
}

func (t tree) Read(path string) ([]byte, error) { return []byte(t.files[path]), nil }

func detect(t *testing.T, files map[string]string, project sdk.Project) (found []string) {
	t.Helper()
	project.Files = slices.Sorted(maps.Keys(files))
	suites, err := new(Runner).Detect(tree{files: files}, project)
	if err != nil {
		t.Fatal(err)
	}
	for _, suite := range suites {
		found = append(found, fmt.Sprint(suite.Folder, " ", suite.Command, " ", suite.Options[invocationOption]))
	}
	return found
}

var workspace = map[string]string{
	"package.json": `{"scripts": {"test": "pnpm -r test"}, "devDependencies": {"vitest": "3"}}`, "pnpm-lock.yaml": "",
	"own/package.json": `{"scripts": {"test": "jest"}}`, "own/src/a.test.js": "",
	"own/fixtures/app/package.json": `{"scripts": {"test": "jest"}}`,
	"plain/package.json":            `not JSON`, "plain/b.spec.ts": "",
}

func TestEachTestBelongsToOneSuite(t *testing.T) {
	want := []string{
		`. [npx vitest run] {"tool":"Vitest","args":["run"],"exclude":["own"],"guessed":true}`,
		`own [pnpm test] {"tool":"Jest"}`,
	}
	if got := detect(t, workspace, sdk.Project{}); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	smaller := maps.Clone(workspace)
	delete(smaller, "plain/b.spec.ts")
	if got := detect(t, smaller, sdk.Project{}); !slices.Equal(got, want[1:]) {
		t.Errorf("with no tests of the root's own, got %q", got)
	}
}

func TestScriptsRunInTheirPackage(t *testing.T) {
	if got := detect(
		t,
		workspace,
		sdk.Project{Command: []string{"npm", "t"}, Folder: "own/src"},
	); !slices.Equal(
		got,
		[]string{`own [npm t] {"tool":"Jest"}`},
	) {
		t.Errorf("got %q", got)
	}
}

func TestWithoutAManifestOnlyNodeTestIsFound(t *testing.T) {
	for content, want := range map[string]int{`require("node:test")`: 1, `require("tape")`: 0} {
		if got := detect(t, map[string]string{"test/a.js": content}, sdk.Project{}); len(got) != want {
			t.Errorf("%s: got %q", content, got)
		}
	}
}

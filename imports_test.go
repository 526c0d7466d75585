package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// mayImport lists what each top-level folder may import from the others. docs/architecture.md says why.
var mayImport = map[string][]string{
	".":       {"app"},
	"model":   {},
	"shaders": {},
	"gpu":     {"model/tensor", "model/tensortest", "shaders"},
	"probe":   {"model/tensor", "model/safetensors"},
	"plugins": {"internal/child"},
}

// layers are the rows of app/internal, from the bottom up.
var layers = [][]string{
	{"source", "evidence", "spectrum", "patch", "slips"},
	{"engine", "testrun", "sandbox", "writer", "corpus", "vcs", "report", "project", "cache", "stats", "ledger", "churn", "rank", "standalone"},
	tasks,
	{"core"},
	{"workbench"},
	{"cli", "desktop", "server", "lsp"},
}

var tasks = []string{"locate", "audit", "diagnose", "verify", "repair", "evaluate", "train", "study", "teach"}

// frontEnds reach the product only through core. Each may import the folders of anyFrontEnd, and those listed here.
var frontEnds = map[string][]string{
	"cli":       {"corpus", "evaluate", "train", "study", "stats", "teach", "workbench", "desktop", "server", "lsp"},
	"workbench": {"teach/lesson", "study"},
	"server":    {"workbench"},
	"desktop":   {"workbench", "server"},
	"lsp":       {},
}

var anyFrontEnd = []string{
	"core", "source", "patch", "evidence", "spectrum", "report", "plugins/sdk", "internal/child", "frontend",
}

// testRunning is what front ends still import to run tests, which core does not do yet.
var testRunning = []string{"diagnose", "repair", "verify", "testrun", "sandbox"}

// stillImports has the files that also reach past core for trust, a passing commit or a function's name.
var stillImports = map[string]string{
	"app/internal/cli/consent.go":           "app/internal/project",
	"app/internal/cli/inquiry.go":           "app/internal/vcs",
	"app/internal/lsp/server.go":            "app/internal/project",
	"app/internal/workbench/testplan.go":    "app/internal/project",
	"app/internal/workbench/testrequest.go": "app/internal/vcs",
	"app/internal/workbench/timeline.go":    "app/internal/locate",
}

func frontEndMayImport(own []string, to string) bool {
	to = strings.TrimPrefix(to, "app/internal/")
	return slices.ContainsFunc(slices.Concat(anyFrontEnd, testRunning, own), func(folder string) bool {
		return to == folder || strings.HasPrefix(to, folder+"/")
	})
}

func appPart(folder string) (name string, layer int) {
	name, _, _ = strings.Cut(strings.TrimPrefix(folder, "app/internal/"), "/")
	return name, slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, name) })
}

func allowed(from, to string) bool {
	top := func(folder string) string { return strings.Split(folder, "/")[0] }
	if own, isFrontEnd := frontEnds[strings.TrimPrefix(from, "app/internal/")]; isFrontEnd && top(from) == "app" {
		return frontEndMayImport(own, to)
	}
	switch {
	case top(from) != "app":
		return top(from) == top(to) || top(from) == "build" || slices.Contains(mayImport[top(from)], to)
	case from == "app" || top(to) != "app":
		return true
	}
	fromName, fromLayer := appPart(from)
	toName, toLayer := appPart(to)
	return toLayer >= 0 && toLayer <= fromLayer &&
		(!slices.Contains(tasks, fromName) || slices.Index(tasks, toName) <= slices.Index(tasks, fromName))
}

func TestImportsFollowTheDesign(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{"examples", "testdata", "node_modules"}, entry.Name()) {
			return filepath.SkipDir
		}
		if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if to, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "bugmap/"); ours {
				checked++
				if !allowed(path.Dir(filepath.ToSlash(name)), to) && stillImports[filepath.ToSlash(name)] != to {
					t.Errorf("%s may not import %s", name, to)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestTheImportRulesForbidSomething(t *testing.T) {
	for _, pair := range [][2]string{
		{".", "model"}, {"model/cpu", "gpu"}, {"gpu", "model"}, {"gpu", "model/cpu"}, {"plugins/sdk", "app"},
		{"app/internal/source", "app/internal/engine"}, {"app/internal/locate", "app/internal/repair"},
		{"app/internal/engine", "app/internal/cli"}, {"app/internal/unlisted", "app/internal/source"},
		{"app/internal/cli", "app/internal/engine"}, {"app/internal/lsp", "app/internal/project"},
		{"app/internal/workbench", "model"}, {"app/internal/cli", "plugins"}, {"app/internal/lsp", "app/internal/train"},
	} {
		if allowed(pair[0], pair[1]) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}

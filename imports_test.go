package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const internal = "app/internal/"

// mayImport lists what each top-level folder may import from the others. docs/architecture.md says why.
var mayImport = map[string][]string{
	".":       {"app"},
	"model":   {},
	"shaders": {},
	"gpu":     {"model/tensor", "model/tensortest", "shaders", "internal/child"},
	"probe":   {"model/tensor", "model/safetensors"},
	"plugins": {"internal/child"},
}

// layers has the folders of app/internal from the bottom up. A package imports only its own entry and earlier ones.
// It belongs to the longest entry that holds it.
var layers = []string{
	"source",
	"store",
	"score",
	"repair/patch",
	"repair/slips",
	"project",
	"report",
	"score/rank",
	"engine",
	"writer",
	"testrun",
	"scan",
	"findings",
	"search",
	"like",
	"diagnose",
	"trace",
	"repair",
	"brief",
	"core",
	"lab",
	"teach",
	"ui",
}

// frontEnds reach the product only through core. Each may also import plainData, and what is listed here.
var frontEnds = map[string][]string{
	"ui/cli":     {"lab/...", "teach/...", "ui/...", "store"},
	"ui/web":     {"teach/lesson", "lab/study"},
	"ui/desktop": {"ui/web"},
	"ui/lsp":     {},
	"ui/mcp":     {},
}

// plainData are the packages whose values core hands to front ends.
var plainData = []string{"source", "score", "score/spectrum", "repair/patch", "report", "plugins/sdk"}

func matches(pattern, folder string) bool {
	parent, isTree := strings.CutSuffix(pattern, "/...")
	return folder == parent || isTree && strings.HasPrefix(folder, parent+"/")
}

func frontEndMayImport(own []string, to string) bool {
	patterns := slices.Concat([]string{"core", "internal/child", "frontend"}, plainData, own)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return matches(pattern, strings.TrimPrefix(to, internal))
	})
}

// layerOf gives -1 for a folder that is not listed.
func layerOf(folder string) int {
	for name := strings.TrimPrefix(folder, internal); name != "."; name = path.Dir(name) {
		if slices.Contains(layers, name) {
			return slices.Index(layers, name)
		}
	}
	return -1
}

func allowed(from, to string) bool {
	top := func(folder string) string { return strings.Split(folder, "/")[0] }
	for name, own := range frontEnds {
		if matches(internal+name+"/...", from) {
			return frontEndMayImport(own, to)
		}
	}
	switch {
	case top(from) != "app":
		return top(from) == top(to) || top(from) == "build" || slices.Contains(mayImport[top(from)], to)
	case from == "app" || top(to) != "app":
		return true
	}
	return layerOf(to) >= 0 && layerOf(to) <= layerOf(from)
}

func TestImportsFollowTheDesign(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() &&
			slices.Contains([]string{"examples", "testdata", "node_modules"}, entry.Name()) {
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
				if !allowed(path.Dir(filepath.ToSlash(name)), to) {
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

func TestEveryFolderOfTheAppHasALayer(t *testing.T) {
	folders, err := os.ReadDir(internal)
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		if layerOf(folder.Name()) < 0 {
			t.Errorf("%s is in no layer", folder.Name())
		}
	}
}

func TestTheImportRulesForbidSomething(t *testing.T) {
	for _, pair := range [][2]string{
		{".", "model"}, {"model/cpu", "gpu"}, {"gpu", "model"}, {"gpu", "model/cpu"}, {"plugins/sdk", "app"},
		{internal + "ui/web", "model"}, {internal + "ui/cli", "plugins"},
	} {
		if allowed(pair[0], pair[1]) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{
		{"source", "engine"}, {"scan", "repair"}, {"engine", "ui/cli"}, {"unlisted", "source"}, {"core", "lab/study"},
		{"score", "diagnose"}, {"ui/cli", "engine"}, {"ui/lsp", "project"}, {"ui/lsp", "lab/train"},
		{"ui/cli", "diagnose"}, {"ui/web", "repair"}, {"ui/web", "testrun"}, {"ui/lsp", "score/rank"},
	} {
		if allowed(internal+pair[0], internal+pair[1]) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}

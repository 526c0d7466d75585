package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

func TestOneFileIsPassedOverAsInAWalk(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{
		".git/HEAD":      "",
		".gitignore":     "out/\n*.tmp.py\n",
		"src/.gitignore": "!kept.tmp.py\n",
		".bugmap/ignore": "gen/\n/top.py\n",
	}
	for name := range strings.FieldsSeq("a.py top.py notes.md out/a.py vendor/x/a.go src/top.py src/a.tmp.py src/kept.tmp.py src/gen/a.py") {
		files[name] = ""
	}
	for name, content := range files {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700) // the write tells
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	workspace, isSource, notice := Workspace{
		Root: root,
	}, func(string) bool { return false }, func(text string) { t.Error(text) }
	t.Chdir(root)
	listing, err := workspace.List(t.Context(), []string{"."}, isSource, notice)
	if err != nil || len(listing.Files) != 3 {
		t.Fatalf("%+v, %v", listing, err)
	}
	for name := range files {
		skip, err := workspace.SkipReason(name, isSource, notice)
		isListed := slices.ContainsFunc(listing.Files, func(file source.Location) bool { return file.Path == name })
		if err != nil || isListed != (skip.Reason == "") || !isListed && !slices.Contains(listing.Skipped, skip) {
			t.Errorf("%s: %+v, %v", name, skip, err)
		}
	}
}

package project

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

func TestWhatGitTracksIsListedThoughARuleIgnoresIt(t *testing.T) {
	files := map[string]string{
		".gitignore":       "lib/\nbuild/\nvendor/\n*.gen.py\n",
		"lib/.gitignore":   "!untracked.py\n",
		"inner/.gitignore": "*.py\n",
		".bugmap/ignore":   "excluded.py\n",
	}
	for name := range strings.FieldsSeq(`a.gen.py b.gen.py build/a.py lib/a.py lib/deep/a.py lib/deep/b.py lib/other/a.py lib/untracked.py
		lib/excluded.py vendor/a.py inner/a.py inner/b.py`) {
		files[name] = "x"
	}
	enterTree(t, files)
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	for _, command := range []string{"init", "add -f a.gen.py lib/a.py lib/deep/a.py lib/excluded.py vendor", "init inner", "-C inner add -f a.py"} {
		if output, err := exec.Command("git", strings.Fields(command)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %s", command, output)
		}
	}
	workspace, err := Workspace{}.Around(".")
	if err != nil {
		t.Fatal(err)
	}
	isSource := func(name string) bool { return strings.HasSuffix(name, ".py") }
	notice := func(text string) { t.Error(text) }
	listing, err := workspace.List(t.Context(), []string{"."}, isSource, notice)
	var listed []string
	for _, file := range listing.Files {
		listed = append(listed, file.Path)
	}
	if want := strings.Fields("a.gen.py inner/a.py lib/a.py lib/deep/a.py"); err != nil || !slices.Equal(listed, want) {
		t.Errorf("listed %v, %v", listed, err)
	}
	for path, reason := range map[string]source.Reason{"build": source.Ignored, "lib/other": source.Ignored, "vendor": source.Dependency} {
		if !slices.Contains(listing.Skipped, source.Skip{Path: path, Reason: reason}) {
			t.Errorf("%s is not skipped as %s: %v", path, reason, listing.Skipped)
		}
	}
	for name := range files {
		skip, err := workspace.SkipReason(name, isSource, notice)
		if err != nil || slices.Contains(listed, name) != (skip.Reason == "") {
			t.Errorf("alone, %s gives %+v, %v", name, skip, err)
		}
	}
}

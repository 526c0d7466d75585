package testrun

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestPathsMatchByTheirEndings(t *testing.T) {
	files := newMatcher([]string{"a/src/util.py", "b/src/util.py", "main.go", "cmd/main.go", "src/main/java/shop/Cart.java"})
	for _, c := range []struct{ name, folder, want string }{
		{"example.com/m/cmd/main.go", ".", "cmd/main.go"},
		{"main.go", ".", "main.go"},
		{"shop/Cart.java", ".", "src/main/java/shop/Cart.java"},
		{`C:\ci\B\src\util.py`, ".", "b/src/util.py"},
		{"src/util.py", "a", "a/src/util.py"},
		{"src/util.py", ".", ""},
		{"other/Cart.java", ".", ""},
	} {
		if got, found := files.byEnding(c.name, c.folder); found != (c.want != "") || found && got != c.want {
			t.Errorf("%s in %s gives %q, %t", c.name, c.folder, got, found)
		}
	}
}

func TestAimTakesTheSuitesOfTheFolder(t *testing.T) {
	root := newProject(t, map[string]string{
		".git/HEAD": "", "go.mod": "module m\n", "m_test.go": "package m\n", "inner/inner.go": "package inner\n",
		"scripts/tool.py": "", "scripts/test_tool.py": "def test_it(): pass\n",
	})
	for folder, want := range map[string][]string{"scripts": {"pytest in scripts"}, "inner": {"go test", "pytest"}, ".": {"go test", "pytest"}} {
		target := must(Aim(t.Context(), host, Request{Here: filepath.Join(root, folder)}, func(message string) { t.Error(message) }))
		var got []string
		for _, suite := range target.Suites {
			got = append(got, suite.Name())
		}
		if _, err := os.Stat(filepath.Join(root, folder, target.Shown("go.mod"))); !slices.Equal(got, want) || target.Root != root || err != nil {
			t.Errorf("in %s: %q of %s, %v", folder, got, target.Root, err)
		}
	}
}

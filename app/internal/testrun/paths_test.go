package testrun

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

func TestPathsMatchByTheirEndings(t *testing.T) {
	files := newMatcher(
		[]string{"a/src/util.py", "b/src/util.py", "main.go", "cmd/main.go", "src/main/java/shop/Cart.java"},
	)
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

func TestFindTargetTakesTheSuitesOfTheFolder(t *testing.T) {
	root := newProject(t, map[string]string{
		".git/HEAD": "", "go.mod": "module m\n", "m_test.go": "package m\n", "inner/inner.go": "package inner\n",
		"scripts/tool.py": "", "scripts/test_tool.py": "def test_it(): pass\n",
	})
	for folder, want := range map[string][]string{"scripts": {"pytest in scripts"}, "inner": {"go test", "pytest"}, ".": {"go test", "pytest"}} {
		target := must(
			FindTarget(
				t.Context(),
				host,
				Request{Here: filepath.Join(root, folder)},
				func(message string) { t.Error(message) },
			),
		)
		var got []string
		for _, suite := range target.Suites {
			got = append(got, suite.Name())
		}
		if _, err := os.Stat(
			filepath.Join(root, folder, target.Shown("go.mod")),
		); !slices.Equal(got, want) || target.Root != root ||
			err != nil {
			t.Errorf("in %s: %q of %s, %v", folder, got, target.Root, err)
		}
	}
}

func TestAPastedTraceMayHaveColoursAndLibraries(t *testing.T) {
	p := Project{Project: sdk.Project{Files: []string{"app.py", "decoder.py", "shop/cart.py"}}}
	trace := "Traceback (most recent call last):\n" +
		"  File \"/v/lib/python3.13/site-packages/flask/app.py\", line 880, in dispatch\n" +
		"  File \x1b[35m\"/srv/app.py\"\x1b[0m, line \x1b[35m7\x1b[0m, in \x1b[35mview\x1b[0m\n" +
		"  File \"/v/lib/python3.13/site-packages/shop/cart.py\", line 3, in load\n" +
		"  File \"C:\\Python313\\Lib\\json\\decoder.py\", line 345, in decode\n"
	want := []sdk.Frame{{File: "shop/cart.py", Line: 3, Function: "load"}, {File: "app.py", Line: 7, Function: "view"}}
	if got := must(
		p.Frames(t.Context(), host, trace, func(message string) { t.Error(message) }),
	); !slices.Equal(
		got,
		want,
	) {
		t.Errorf("got %v", got)
	}
}

func TestAFoldersNameIsNoPatternForTestCode(t *testing.T) {
	tests := []string{"[c]/tests/a.c", "[java]/src/test/java/ATest.java", "[py]/testing.py"}
	p := must(Survey(t.Context(), newProject(t, map[string]string{
		"[c]/CMakeLists.txt": "enable_testing()\n",
		"[java]/pom.xml":     "",
		tests[0]:             "",
		tests[1]:             "",
		tests[2]:             "from unittest import TestCase\n",
	})))
	suites := must(Detect(t.Context(), host, p, func(message string) { t.Error(message) }))
	for _, file := range tests {
		if !IsTestCode(suites, file) {
			t.Errorf("%s is not test code in %+v", file, suites)
		}
	}
}

func TestAHarnessNeedsASuite(t *testing.T) {
	if _, err := Open(
		t.Context(),
		Project{Root: t.TempDir()},
		nil,
		Authorization{Consent: Trusted().AndEditsWithoutSandbox(), Options: sandbox.Options{Cache: t.TempDir()}},
	); !errors.Is(
		err,
		ErrNoSuites,
	) {
		t.Errorf("got %v", err)
	}
}

package project

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

func enterTree(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(
			os.MkdirAll(filepath.Dir(name), 0o700),
			os.WriteFile(name, []byte(content), 0o600),
		); err != nil {
			t.Fatal(err)
		}
	}
}

func listOf(t *testing.T, paths ...string) (files []string, skipped map[string]source.Reason) {
	t.Helper()
	listing, err := List(
		t.Context(),
		paths,
		func(name string) bool { return name != "readme.md" && name != ".gitignore" },
	)
	if err != nil {
		t.Fatal(err)
	}
	skipped = map[string]source.Reason{}
	for _, skip := range listing.Skipped {
		skipped[skip.Path] = skip.Reason
	}
	for _, file := range listing.Files {
		files = append(files, file.Path)
	}
	slices.Sort(files)
	return files, skipped
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	files := map[string]string{
		".gitignore": "\ufeff# comment\r\n\r\n*.gen.py\r\n!keep.gen.py\r\n/top.py\r\nbuild/\r\ndocs/**/skip.py\r\n" +
			"out/*\r\n!out/main.py\r\nv[0-9].py\r\nw[!0-9].py\r\ntrailing.py  \r\n\\#hash.py\r\n**/cache/x.py\r\nall/**\r\n!all/y.py\r\n" +
			"*.d\r\n!open.d\r\n{a,va}.py\r\nx[[:digit:]_].py\r\n[\r\n",
		"src/.gitignore": "local.py\n!b.gen.py\n/deep/one.py",
	}
	for name := range strings.FieldsSeq(`a.py a.gen.py keep.gen.py top.py local.py src/top.py src/local.py src/b.gen.py src/c.gen.py
		src/deep/one.py src/deep/deep/one.py src/deep/local.py build/x.py src/build/x.py lib/build docs/skip.py docs/a/b/skip.py docs/a/kept.py
		out/main.py out/other.py v1.py x1.py xa.py va.py w1.py wa.py trailing.py #hash.py cache/x.py cache/cache/x.py src/cache/x.py src/cache/y.py
		all/x.py all/y.py shut.d/x.py open.d/x.py open.d/x.gen.py excluded.py src/excluded.py`) {
		files[name] = "x"
	}
	enterTree(t, files)
	if err := exec.Command("git", "init", "-q").Run(); err != nil {
		t.Skip("needs git: ", err)
	}
	if err := errors.Join(
		os.MkdirAll(".git/info", 0o700),
		os.WriteFile(".git/info/exclude", []byte("excluded.py"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{".", "src", "src/deep", "out"} {
		output, err := exec.Command("git", "-c", "core.excludesFile=", "ls-files", "--others", "--exclude-standard", "-x", ".gitignore", folder).
			Output()
		if got, _ := listOf(t, folder); err != nil || !slices.Equal(got, strings.Fields(string(output))) {
			t.Errorf("in %s (%v):\n got %v\nwant %v", folder, err, got, strings.Fields(string(output)))
		}
	}
}

var mixedTree = map[string]string{
	".git/config":         "",
	".gitignore":          "gen/",
	"gen/a.py":            "",
	"README.MD":           "",
	"node_modules/a/b.js": "",
	"src/é b.zig":         "",
	"CMakeLists.txt":      "",
}

func TestAllThatIsPassedOverIsListed(t *testing.T) {
	enterTree(t, mixedTree)
	if err := os.Symlink("..", "src/loop"); err != nil {
		t.Skip(err)
	}
	files, skipped := listOf(t, ".")
	want := map[string]source.Reason{
		".git": source.NotSource, ".gitignore": source.NotSource, "README.MD": source.NotSource,
		"gen": source.Ignored, "node_modules": source.Dependency, "src/loop": source.Symlink,
	}
	if !slices.Equal(files, []string{"CMakeLists.txt", "src/é b.zig"}) || !maps.Equal(skipped, want) {
		t.Errorf("files %v, skipped %v", files, skipped)
	}
}

func TestWhatIsNamedIsTakenAndOnlyOnce(t *testing.T) {
	enterTree(t, mixedTree)
	files, skipped := listOf(t, ".", "gen", "README.MD", "./src/", "node_modules", "CMakeLists.txt")
	if !slices.Equal(
		files,
		[]string{"CMakeLists.txt", "README.MD", "gen/a.py", "node_modules/a/b.js", "src/é b.zig"},
	) ||
		len(skipped) != 2 {
		t.Errorf("files %v, skipped %v", files, skipped)
	}
}

func TestDotDotAfterALinkMeansWhatItDoesToTheSystem(t *testing.T) {
	enterTree(t, map[string]string{"x.py": "outer", "real/x.py": "inner", "real/sub/y.py": ""})
	if err := os.Symlink("real/sub", "link"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs POSIX links")
	}
	listing, err := List(t.Context(), []string{"link/../x.py"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if content, _ := listing.Files[0].Bytes(); string(content) != "inner" ||
		!strings.HasSuffix(listing.Files[0].Path, "real/x.py") {
		t.Errorf("%s holds %q", listing.Files[0].Path, content)
	}
}

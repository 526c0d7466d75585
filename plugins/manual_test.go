package plugins_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// manualFile is a file's name in backquotes on a line of its own, and the fenced block below it.
var manualFile = regexp.MustCompile("(?s)\n`([a-z.]+)`:\n\n```[a-z]*\n(.*?)```")

func TestTheManualsPluginBuildsInstallsAndConforms(t *testing.T) {
	t.Parallel()
	source, dir := t.TempDir(), t.TempDir()
	for _, file := range manualFile.FindAllStringSubmatch(string(must(os.ReadFile("../docs/plugins.md"))), -1) {
		content := strings.Replace(file[2], "../bugmap", strconv.Quote(must(filepath.Abs(".."))), 1)
		check(os.WriteFile(filepath.Join(source, file[1]), []byte(content), 0o600))
	}
	check(buildWASI(source, "plugin.wasm"))
	must(plugins.Install(dir, source, ""))

	host := open(t, plugins.Options{InstallDir: dir, CacheDir: cacheDir})
	plugin := host.ForFile("src/Makefile")
	wantConforming(t, plugin)
	text := []byte("# é\nall: a\n\tcc a\n\tstrip a\n\nclean:\n\trm a")
	outline := must(plugin.Outline(t.Context(), text))
	if len(outline.Functions) != 2 || outline.Functions[1].Name != "clean" || len(outline.Statements) != 3 {
		t.Errorf("got %+v", outline)
	}

	// Its reduction serves a language that it knows nothing of.
	other, text := host.ForFile("a.py"), []byte("a+b # c")
	var tokens []sdk.Token
	for at, score := range []float64{9, 1, 2} {
		tokens = append(tokens, sdk.Token{Span: sdk.Span{Start: at, End: at + 1}, Score: score})
	}
	tokens = append(tokens, sdk.Token{Span: sdk.Span{Start: 3, End: 7}, Score: 50})
	outline = must(other.Outline(t.Context(), text))
	scores := must(
		host.ForReduction("median", other).Aggregate(t.Context(), text, outline, tokens, sdk.ByStatement, "median"),
	)
	if len(scores) != 1 || scores[0].Value != 2 || host.ForReduction(sdk.Sum, other) != other {
		t.Errorf("got %+v", scores)
	}
}

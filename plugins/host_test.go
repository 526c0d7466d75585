package plugins_test

import (
	"errors"
	"go/scanner"
	"go/token"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

func TestForFile(t *testing.T) {
	for name, want := range map[string]string{
		"a.py": "python", "dir.go/A.PY": "python", "A.Java": "java", "a_test.go": "go", "a.mjs": "javascript",
		"a.d.ts": "typescript", "a.TSX": "typescript", "a.c": "c", "a.h": "cpp", "a.c++": "cpp", "a.rs": "rust",
		"a.py.txt": "", "py": "", "": "",
	} {
		got := ""
		if plugin := builtin.ForFile(name); plugin != nil {
			got = plugin.Manifest().Language
		}
		if got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}

// Identifiers and strings are searched for the name, language and file endings of each built-in plugin. Comments
// and the paths of libraries are not, since the host is written in one of the languages, and they say so.
func TestHostHoldsNoLanguageName(t *testing.T) {
	var banned []string
	for _, plugin := range builtin.Plugins() {
		manifest := plugin.Manifest()
		banned = append(append(banned, manifest.Name, manifest.Language), manifest.Files...)
	}
	word, searched := regexp.MustCompile(`\.[a-z+]+\b|[A-Z]?[a-z]+|[A-Z]+`), 0
	check(filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") ||
			strings.HasPrefix(path, "testdata") ||
			strings.HasPrefix(path, "runners") {
			return err
		}
		searched++
		source := must(os.ReadFile(path))
		var tokens scanner.Scanner
		tokens.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
		for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
			if kind != token.STRING && kind != token.IDENT || strings.HasPrefix(text, `"github.com/`) {
				continue
			}
			for _, found := range word.FindAllString(text, -1) {
				if found = strings.ToLower(found); slices.Contains(banned, found) ||
					slices.Contains(banned, "*"+found) {
					t.Errorf("%s holds %s", path, text)
				}
			}
		}
		return nil
	}))
	if searched < 10 {
		t.Errorf("searched only %d files", searched)
	}
}

func TestAggregateAlignsTokens(t *testing.T) {
	var text []byte
	var tokens []sdk.Token
	// Token i scores 2^i, so a sum says which tokens went into it.
	for i, piece := range []string{
		"def f(", "):\n", `    """doc"""`, "\n\n", "    # note", "\n    x", " = '\xc3", "\xa9'", "  # why", "\n", "    return x",
	} {
		tokens = append(
			tokens,
			sdk.Token{Span: sdk.Span{Start: len(text), End: len(text) + len(piece)}, Score: math.Exp2(float64(i))},
		)
		text = append(text, piece...)
	}
	plugin := builtin.ForFile("a.py")
	outline := must(plugin.Outline(t.Context(), text))
	for _, test := range []struct {
		unit      sdk.Unit
		reduction sdk.Reduction
		want      [][2]float64 // index and value
	}{
		{sdk.ByLine, sdk.Sum, [][2]float64{{0, 1 + 2}, {4, 32 + 64 + 128 + 512}, {5, 1024}}},
		{sdk.ByLine, sdk.Mean, [][2]float64{{0, 1.5}, {4, 184}, {5, 1024}}},
		{sdk.ByLine, sdk.Max, [][2]float64{{0, 2}, {4, 512}, {5, 1024}}},
		{sdk.ByStatement, sdk.Sum, [][2]float64{{0, 1 + 2}, {1, 32 + 64 + 128}, {2, 1024}}},
		{sdk.ByBlock, sdk.Sum, [][2]float64{{0, 32 + 64 + 128 + 512 + 1024}}},
		{sdk.ByFunction, sdk.Sum, [][2]float64{{0, 1 + 2 + 32 + 64 + 128 + 512 + 1024}}},
	} {
		var got [][2]float64
		for _, score := range must(plugin.Aggregate(t.Context(), text, outline, tokens, test.unit, test.reduction)) {
			got = append(got, [2]float64{float64(score.Index), score.Value})
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s by %s: got %v, want %v", test.reduction, test.unit, got, test.want)
		}
	}
}

func TestACallersMistakeIsNotThePluginsFailure(t *testing.T) {
	plugin, text := builtin.ForFile("a.py"), []byte("x")
	aggregate := func(outline *sdk.Outline, token sdk.Token, unit sdk.Unit, reduction sdk.Reduction) error {
		_, err := plugin.Aggregate(t.Context(), text, outline, []sdk.Token{token}, unit, reduction)
		return err
	}
	_, _, spanErr := plugin.Edits(t.Context(), text, sdk.Span{End: 2}, 0)
	for detail, err := range map[string]error{
		"the span":     spanErr,
		"a token":      aggregate(nil, sdk.Token{Span: sdk.Span{End: 2}}, sdk.ByLine, sdk.Sum),
		"NaN":          aggregate(nil, sdk.Token{Score: math.NaN()}, sdk.ByLine, sdk.Sum),
		"a block":      aggregate(&sdk.Outline{Blocks: []sdk.Span{{End: 2}}}, sdk.Token{}, sdk.ByLine, sdk.Sum),
		"unknown unit": aggregate(nil, sdk.Token{}, "page", sdk.Sum),
		"unsupported":  aggregate(nil, sdk.Token{}, sdk.ByLine, "mode"),
	} {
		if _, blamed := errors.AsType[*plugins.Failure](err); err == nil || blamed ||
			!strings.Contains(err.Error(), detail) {
			t.Errorf("got %v, want %s", err, detail)
		}
	}
}

func TestConcurrentCallsGetTheirOwnReplies(t *testing.T) {
	var calls sync.WaitGroup
	for count := range 24 {
		calls.Go(func() {
			plugin := builtin.ForFile([]string{"a.py", "a.rs", "a.c"}[count%3])
			outline, err := plugin.Outline(t.Context(), []byte(strings.Repeat(plugin.Manifest().Example, count)))
			if err != nil || len(outline.Functions) != count {
				t.Errorf("want %d functions: %v, %v", count, outline, err)
			}
		})
	}
	calls.Wait()
}

func TestADamagedCacheIsReportedAndMended(t *testing.T) {
	cache := t.TempDir()
	notices := func(dir string) (count int) {
		wantWorking(t, open(t, plugins.Options{CacheDir: dir, Notify: func(string) { count++ }}))
		return count
	}
	entries := func() []string { return must(filepath.Glob(filepath.Join(cache, "*", "*", "*"))) }
	if notices(cache) != 0 || len(entries()) == 0 {
		t.Fatal("the first run did not fill the cache quietly")
	}
	for _, entry := range entries() {
		content := must(os.ReadFile(entry))
		content[len(content)/2]++
		check(os.WriteFile(entry, content, 0o600))
	}
	if first, second := notices(cache), notices(cache); first != 1 || second != 0 || len(entries()) == 0 {
		t.Errorf("%d notices after the damage, and then %d", first, second)
	}
	if notices(entries()[0]) != 1 {
		t.Error("a file in place of the cache's folder was not reported")
	}
}

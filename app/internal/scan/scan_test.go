package scan

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score/rank"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

var tinyOnCPU = engine.Options{Model: "../../../model/testdata/tiny", Probe: engine.NoProbe, Device: "cpu"}

// host has the built-in plugins, each compiled once for all tests.
var host *plugins.Host

func TestMain(m *testing.M) {
	plugins.HandOver()
	var err error
	if host, err = plugins.Open(plugins.Options{}); err != nil {
		panic(err)
	}
	defer host.Close()
	m.Run()
}

func scanWith(
	ctx context.Context,
	t testing.TB,
	engineOptions engine.Options,
	options Options,
	paths ...string,
) *report.Report {
	t.Helper()
	unexpected := func(message string) { t.Error(message) }
	engineOptions.Notice, options.Notice = unexpected, unexpected
	options.Plugins = host
	options.Unit = cmp.Or(options.Unit, sdk.ByLine)
	options.Reduction = cmp.Or(options.Reduction, sdk.Sum)
	if options.Progress == nil {
		options.Progress = func(int64, int64) {}
	}
	eng, err := engine.Open(t.Context(), engineOptions)
	if err != nil {
		t.Fatal(err)
	}
	defer eng.Close()
	listing, err := project.List(t.Context(), paths, func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	result, err := Scan(ctx, eng, listing, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func treeAndCache(t testing.TB) (string, Options) {
	t.Helper()
	folder := t.TempDir()
	for i := range 6 {
		write(t, filepath.Join(folder, fmt.Sprint(i, ".py")), strings.ReplaceAll(program(8), "x", fmt.Sprint("x", i)))
	}
	t.Setenv("BUGMAP_CACHE", t.TempDir())
	store, err := cache.Open()
	if err != nil {
		t.Fatal(err)
	}
	return folder, Options{Cache: store}
}

func TestAStoppedScanResumesToTheSameResult(t *testing.T) {
	folder, options := treeAndCache(t)
	whole := scanWith(t.Context(), t, tinyOnCPU, Options{}, folder)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopping := options
	stopping.Progress = func(done, total int64) {
		if done > total/2 {
			cancel()
		}
	}
	part := scanWith(ctx, t, tinyOnCPU, stopping, folder)
	other := func(s source.Skip) bool { return s.Reason != source.NotReached }
	if part.Complete || len(part.Files)+len(part.Skipped) != 6 || slices.ContainsFunc(part.Skipped, other) {
		t.Fatalf("stopped with %d files, and skipped %v", len(part.Files), part.Skipped)
	}

	resumed := scanWith(t.Context(), t, tinyOnCPU, options, folder)
	if resumed.CachedTokens < resumed.Tokens/4 || resumed.CachedTokens == resumed.Tokens {
		t.Errorf("%d of %d tokens were cached", resumed.CachedTokens, resumed.Tokens)
	}
	if resumed.CachedTokens = 0; !reflect.DeepEqual(resumed, whole) {
		t.Error("the resumed scan differs from one that ran through")
	}
}

func TestOnlyWhatChangedIsReadAgain(t *testing.T) {
	folder, options := treeAndCache(t)
	fresh := func(engineOptions engine.Options) int {
		result := scanWith(t.Context(), t, engineOptions, options, folder)
		return result.Tokens - result.CachedTokens
	}
	all := fresh(tinyOnCPU)
	if again := fresh(tinyOnCPU); again != 0 {
		t.Errorf("%d tokens of an unchanged tree were read", again)
	}
	write(t, filepath.Join(folder, "0.py"), strings.ReplaceAll(program(8), "x", "x0")+"last = 1\n")
	if edited := fresh(tinyOnCPU); edited == 0 || edited > windowBytes {
		t.Errorf("%d tokens were read after one edit", edited)
	}
	if other := fresh(engine.Options{Model: tinyOnCPU.Model, Probe: engine.NoProbe, Device: "reference"}); other < all {
		t.Errorf("another device read only %d of %d tokens", other, all)
	}
}

func TestTopKeepsTheBestOfAllFiles(t *testing.T) {
	folder, options := treeAndCache(t)
	all := scanWith(t.Context(), t, tinyOnCPU, options, folder)
	options.Top = 3
	top := scanWith(t.Context(), t, tinyOnCPU, options, folder)
	if !reflect.DeepEqual(top.Findings, all.Findings[:3]) || !reflect.DeepEqual(top.Files, all.Files) {
		t.Errorf("the top three are %v, not %v", top.Findings, all.Findings[:3])
	}
}

func TestABudgetReadsTheLikeliestFilesFirst(t *testing.T) {
	folder, logic := t.TempDir(), strings.Repeat("if x:\n    y()\n", 9)
	write(t, filepath.Join(folder, "a_test.py"), logic)
	write(t, filepath.Join(folder, "b.py"), strings.Repeat("SIZE = 100000\n", 9))
	write(t, filepath.Join(folder, "c.py"), logic)
	var order []string
	scanWith(t.Context(), t, tinyOnCPU, Options{
		Budget: time.Hour, Ranker: rank.New(filepath.Base, nil, nil),
		FileDone: func(file *source.File, _ report.Scored) { order = append(order, filepath.Base(file.Path)) },
	}, folder)
	if want := []string{"c.py", "b.py", "a_test.py"}; !slices.Equal(order, want) {
		t.Errorf("read %v, not %v", order, want)
	}
}

func TestCodeBetweenFunctionsHasAFindingOnlyIfItDoesSomething(t *testing.T) {
	const text = "#pragma once\n#include <vector>\nnamespace geo {\nint twice(int a) {\n  return 2 * a;\n}\n" +
		"#define AREA (W * H)\nint half(int a) {\n  return a / 2;\n}\n}  // namespace geo\n"
	var lines []int
	path := write(t, filepath.Join(t.TempDir(), "geo.hpp"), text)
	for _, finding := range scanWith(t.Context(), t, tinyOnCPU, Options{}, path).Findings {
		if finding.Function == "" {
			lines = append(lines, finding.Line.Line)
		}
	}
	if !slices.Equal(lines, []int{7}) {
		t.Errorf("outside functions, the findings are on lines %v", lines)
	}
}

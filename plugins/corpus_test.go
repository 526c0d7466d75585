package plugins_test

import (
	"bytes"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// sampleEdits draws at most count of a text's edits, the same ones every time.
func sampleEdits(t *testing.T, plugin *plugins.Plugin, text []byte, count int) []sdk.Edit {
	edits, _, err := plugin.Edits(t.Context(), text, whole(text), 0)
	if err != nil {
		t.Error(err)
	}
	random := rand.New(rand.NewPCG(1, uint64(len(text))))
	random.Shuffle(len(edits), func(i, j int) { edits[i], edits[j] = edits[j], edits[i] })
	return edits[:min(count, len(edits))]
}

// roughToken cuts source about as finely as a language model's tokenizer does.
var roughToken = regexp.MustCompile(` ?[a-zA-Z]{1,6}|\s+| ?.`)

func roughTokens(text []byte) (tokens []sdk.Token) {
	for i, at := range roughToken.FindAllIndex(text, -1) {
		tokens = append(tokens, sdk.Token{Span: sdk.Span{Start: at[0], End: at[1]}, Score: float64(i%97) / 7})
	}
	return tokens
}

type corpusTally struct {
	files, withErrors, lines, functions, edits, parsing int
	outlining, aggregating                              time.Duration
}

// TestCorpus tries every file under the folder that BUGMAP_TEST_CORPUS names, and logs the figures of docs/plugins.md.
func TestCorpus(t *testing.T) {
	root := os.Getenv("BUGMAP_TEST_CORPUS")
	if root == "" {
		t.Skip("set BUGMAP_TEST_CORPUS to a folder of source code")
	}
	tallies := map[*plugins.Plugin]*corpusTally{}
	check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		plugin := builtin.ForFile(path)
		if err != nil || plugin == nil || !entry.Type().IsRegular() {
			return err
		}
		if tallies[plugin] == nil {
			tallies[plugin] = new(corpusTally)
			must(plugin.Outline(t.Context(), nil)) // so that compiling is not timed
		}
		if err := tallies[plugin].add(t, plugin, normalised(must(os.ReadFile(path)))); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		return nil
	}))
	if len(tallies) == 0 {
		t.Error("no plugin takes any file there")
	}
	for plugin, n := range tallies {
		perThousand := func(spent time.Duration) float64 { return spent.Seconds() * 1e6 / float64(n.lines) }
		t.Logf("%s: %d files (%d with parse errors), %d lines, %d functions; %d of %d edits parse; "+
			"ms for 1,000 lines: outline %.1f, aggregate %.1f", plugin.Manifest().Name, n.files, n.withErrors, n.lines,
			n.functions, n.parsing, n.edits, perThousand(n.outlining), perThousand(n.aggregating))
		if 100*n.parsing < 95*n.edits {
			t.Errorf("%s: want 95%% of edits to parse", plugin.Manifest().Name)
		}
	}
}

func (n *corpusTally) add(t *testing.T, plugin *plugins.Plugin, text []byte) error {
	tokens := roughTokens(text)
	began := time.Now()
	outline, err := plugin.Outline(t.Context(), text)
	if err != nil {
		return err
	}
	outlined := time.Now()
	if _, err := plugin.Aggregate(t.Context(), text, outline, tokens, sdk.ByLine, sdk.Sum); err != nil {
		return err
	}
	n.outlining += outlined.Sub(began)
	n.aggregating += time.Since(outlined)
	n.files++
	n.lines += bytes.Count(text, []byte("\n"))
	n.functions += len(outline.Functions)
	if len(outline.Errors) > 0 {
		n.withErrors++
		return nil
	}
	for _, edit := range sampleEdits(t, plugin, text, 3) {
		edited, err := plugin.Outline(t.Context(), edit.Apply(text))
		if err != nil {
			return err
		}
		if n.edits++; len(edited.Errors) == 0 {
			n.parsing++
		}
	}
	return nil
}

// BenchmarkStart times opening a host, starting its child, loading a module and outlining a few lines.
func BenchmarkStart(b *testing.B) {
	for _, plugin := range builtin.Plugins() {
		manifest := plugin.Manifest()
		must(plugin.Outline(b.Context(), nil))
		for _, cache := range []struct{ name, dir string }{{"cached", cacheDir}, {"uncached", ""}} {
			b.Run(manifest.Name+"/"+cache.name, func(b *testing.B) {
				for b.Loop() {
					host := must(plugins.Open(plugins.Options{CacheDir: cache.dir}))
					must(host.Named(manifest.Name).Outline(b.Context(), []byte(manifest.Example)))
					host.Close()
				}
			})
		}
	}
}

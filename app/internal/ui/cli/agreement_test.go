package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"bugmap/app/internal/core"
	"bugmap/app/internal/source"
	"bugmap/app/internal/ui/lsp"
	"bugmap/app/internal/ui/web"
)

// scores has the score of each finding, by PATH:LINE.
type scores map[string]float64

func (s scores) add(path string, line int, score float64) { s[fmt.Sprint(path, ":", line)] = score }

// asHovered has the digits that an editor shows.
func (s scores) asHovered() map[string]string {
	shown := map[string]string{}
	for place, score := range s {
		shown[place] = fmt.Sprintf("%.3g", score)
	}
	return shown
}

func TestEveryFrontEndGivesTheSameScoresAndFindings(t *testing.T) {
	const config = ".bugmap/config.toml"
	two := func(rate int) string { return priced(rate) + "\n\ndef half(value):\n    return value / 2 + 1\n" }
	enterRepository(t, map[string]string{
		"a.py": code + "\n\ndef top(rows):\n    return sorted(rows)[0]\n", "z.py": two(0), "ignored.py": code,
		"tests/test_z.py": "def test_total():\n    assert total([]) == 0\n",
		".bugmap/ignore":  "ignored.py\n", config: "top = 0\nunit = 'statement'\ncontext = 'file'\n",
	})
	for rate := 1; rate <= 3; rate++ {
		save(t, map[string]string{"z.py": two(rate)})
		commitAll(t)
	}
	all := slices.Sorted(maps.Values(scoresOfScan(t)))
	save(t, map[string]string{config: fmt.Sprintf("%smin-score = %.12f\n", readText(t, config), (all[0]+all[1])/2)})

	withHistory := scoresOfScan(t)
	without := scoresOfScan(t, "--no-history")
	if len(withHistory) != len(all)-1 || len(withHistory) < 3 || maps.Equal(withHistory, without) {
		t.Fatalf(
			"min-score and history should both count: %v, and %v without history, of %v",
			withHistory,
			without,
			all,
		)
	}
	for noHistory, want := range map[bool]scores{false: withHistory, true: without} {
		options := core.Options{Home: t.TempDir(), Engine: core.EngineOptions{Model: tiny}, NoHistory: noHistory}
		options.NoCache = true // or they would only repeat the scan
		listed, inSource := scoresOfApp(t, options)
		if !maps.EqualFunc(listed, want, isClose) || !maps.EqualFunc(inSource, want, isClose) {
			t.Errorf("the app lists %v, its source view has %v, and a scan %v", listed, inSource, want)
		}
		hovered := scoresOfEditor(t, options, "a.py", "z.py", "tests/test_z.py", "ignored.py")
		if !maps.Equal(hovered, want.asHovered()) {
			t.Errorf("the editor has %v, and a scan %v", hovered, want.asHovered())
		}
	}
}

// isClose allows for the rounding of another batch.
func isClose(a, b float64) bool { return max(a, b)-min(a, b) < 1e-6 }

func scoresOfScan(t *testing.T, args ...string) scores {
	t.Helper()
	found := scores{}
	for _, f := range audited(t, append(args, "--probe", "portable")...).Findings {
		found.add(f.Path, f.Line.Line, f.Score)
	}
	return found
}

func scoresOfApp(t *testing.T, options core.Options) (listed, inSource scores) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	c := must(core.New(options))
	defer c.Close()
	app := must(web.New(c, core.Workspace{}))
	defer app.Close()
	if err := app.Open(ctx, "."); err != nil {
		t.Fatal(err)
	}
	var update web.Update
	for update.Project == nil || update.Project.Phase != "done" {
		update = must(app.Watch(ctx, update.Cursor))
		if update.Project.Error != "" {
			t.Fatal(update.Project.Error)
		}
	}
	listed = scores{}
	inSource = scores{}
	for _, file := range must(app.Watch(ctx, web.Cursor{})).Files {
		for _, f := range file.Findings {
			listed.add(file.Path, f.Line, f.Score)
			units := must(app.Inspect(ctx, web.Subject{Path: file.Path})).Units.Statement
			units = slices.DeleteFunc(units, func(u web.Unit) bool { return u.Line != f.Line })
			best := slices.MaxFunc(units, func(a, b web.Unit) int { return cmp.Compare(a.Score, b.Score) })
			inSource.add(file.Path, f.Line, best.Score)
		}
	}
	return listed, inSource
}

var hoveredScore = regexp.MustCompile(`Its score is (\S+)\.\n`)

func scoresOfEditor(t *testing.T, options core.Options, paths ...string) map[string]string {
	t.Helper()
	type object = map[string]any
	type hints struct {
		Diagnostics []struct{ Range source.Range }
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	c := must(core.New(options))
	defer c.Close()
	serverEnd, editorEnd := net.Pipe()
	served := make(chan error)
	go func() { served <- lsp.New(c, lsp.Options{}).Serve(ctx, serverEnd, serverEnd) }()
	published := make(chan hints, len(paths))
	hear := func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		if request.Method != "textDocument/publishDiagnostics" {
			return nil, nil
		}
		var h hints
		err := json.Unmarshal(*request.Params, &h)
		published <- h
		return nil, err
	}
	stream := jsonrpc2.NewBufferedStream(editorEnd, jsonrpc2.VSCodeObjectCodec{})
	editor := jsonrpc2.NewConn(ctx, stream, jsonrpc2.HandlerWithError(hear))
	defer func() {
		editor.Close()
		<-served
	}()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	uriOf := func(path string) string {
		path = strings.TrimPrefix(filepath.ToSlash(must(filepath.Abs(path))), "/")
		return (&url.URL{Scheme: "file", Path: "/" + path}).String()
	}

	check(editor.Call(ctx, "initialize", object{"rootUri": uriOf(".")}, nil))
	hovered := map[string]string{}
	for _, path := range paths {
		document := object{"uri": uriOf(path), "version": 1, "text": readText(t, path)}
		check(editor.Notify(ctx, "textDocument/didOpen", object{"textDocument": document}))
		var h hints
		select {
		case h = <-published:
		case <-ctx.Done():
			t.Fatalf("no hints came for %s", path)
		}
		for _, hint := range h.Diagnostics {
			var hover struct{ Contents struct{ Value string } }
			at := object{"textDocument": document, "position": hint.Range.Start}
			check(editor.Call(ctx, "textDocument/hover", at, &hover))
			place := fmt.Sprint(path, ":", hint.Range.Start.Line+1)
			hovered[place] = hoveredScore.FindStringSubmatch(hover.Contents.Value)[1]
		}
	}
	return hovered
}

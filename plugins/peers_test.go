package plugins_test

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/plugins/sdk"
)

// The tests in this file compare with a language's own parser on its standard library. They take every 24th file,
// or all of them when BUGMAP_TEST_ALL is set.

// peerFunction is what both parsers must agree on. A lambda's name is left out.
type peerFunction struct {
	Name       string
	Start, End int
}

// peerResult is what a peer makes of one text. Functions is empty unless it parses.
type peerResult struct {
	Parses    bool
	Functions []peerFunction
}

type peer func(texts [][]byte) []peerResult

func goSources() string {
	return filepath.Join(strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output()))), "src")
}

func TestAgreesWithGoAST(t *testing.T) { compareWithPeer(t, goSources(), ".go", goAST) }

func TestAgreesWithPythonAST(t *testing.T) {
	root, err := exec.Command("python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))").Output()
	if err != nil {
		t.Skip("python3 is needed to compare with its ast module:", err)
	}
	compareWithPeer(t, strings.TrimSpace(string(root)), ".py", pythonAST)
}

func goAST(texts [][]byte) []peerResult {
	results := make([]peerResult, len(texts))
	for i, text := range texts {
		file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		if results[i].Parses = err == nil; err != nil {
			continue
		}
		for node := range ast.Preorder(file) {
			function := peerFunction{Start: int(node.Pos() - file.FileStart), End: int(node.End() - file.FileStart)}
			if declaration, ok := node.(*ast.FuncDecl); ok && declaration.Body != nil {
				function.Name = declaration.Name.Name
			} else if _, ok := node.(*ast.FuncLit); !ok {
				continue
			}
			results[i].Functions = append(results[i].Functions, function)
		}
	}
	return results
}

func pythonAST(texts [][]byte) (results []peerResult) {
	python := exec.Command("python3", "-W", "ignore", filepath.Join("testdata", "peer.py"))
	python.Stdin, python.Stderr = bytes.NewReader(must(json.Marshal(texts))), os.Stderr
	check(json.Unmarshal(must(python.Output()), &results))
	return results
}

func standardLibrary(root, extension string) (texts [][]byte) {
	seen := 0
	check(filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains([]string{"testdata", "cmd", "site-packages"}, entry.Name()) && entry.IsDir() {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && filepath.Ext(path) == extension {
			if seen++; seen%24 == 0 || os.Getenv("BUGMAP_TEST_ALL") != "" {
				texts = append(texts, normalised(must(os.ReadFile(path))))
			}
		}
		return err
	}))
	return texts
}

func normalised(content []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
}

func compareWithPeer(t *testing.T, root, extension string, parse peer) {
	t.Parallel()
	plugin, texts := builtin.ForFile(extension), standardLibrary(root, extension)
	var files, agreed, either, parsing, edited int
	var mutants [][]byte
	for i, theirs := range parse(texts) {
		if !theirs.Parses {
			continue
		}
		files++
		outline := must(plugin.Outline(t.Context(), texts[i]))
		same := countAgreed(outline.Functions, theirs.Functions)
		agreed += same
		either += len(outline.Functions) + len(theirs.Functions) - same
		if len(texts[i]) < 20_000 {
			for _, edit := range sampleEdits(t, plugin, texts[i], 10) {
				mutants = append(mutants, edit.Apply(texts[i]))
			}
		}
	}
	for _, result := range parse(mutants) {
		if edited++; result.Parses {
			parsing++
		}
	}
	t.Logf("%d files: %d of %d functions agree; %d of %d edits parse", files, agreed, either, parsing, edited)
	if either < 200 || 100*agreed < 99*either {
		t.Error("want 99% of at least 200 functions to agree")
	}
	if edited < 100 || 100*parsing < 95*edited {
		t.Error("want 95% of at least 100 edits to parse")
	}
}

func countAgreed(ours []sdk.Function, theirs []peerFunction) (agreed int) {
	for _, function := range ours {
		if function.Kind == sdk.Lambda {
			function.Name = ""
		}
		if slices.Contains(theirs, peerFunction{function.Name, function.Start, function.End}) {
			agreed++
		}
	}
	return agreed
}

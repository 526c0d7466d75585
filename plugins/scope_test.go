package plugins_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"bugmap/plugins/sdk"
)

func TestSwappedVariablesAreInScopeForGoTypes(t *testing.T) {
	t.Parallel()
	plugin, swaps := builtin.ForFile("a.go"), 0
	for _, text := range standardLibrary(goSources(), ".go") {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
		if err != nil || len(text) > 20_000 {
			continue
		}
		// One file with no imports has many type errors, and still has its scopes.
		info := &types.Info{Scopes: map[ast.Node]*types.Scope{}}
		_, _ = (&types.Config{Error: func(error) {}, FakeImportC: true}).Check("p", files, []*ast.File{file}, info)
		edits, _, err := plugin.Edits(t.Context(), text, whole(text), 0)
		check(err)
		for _, edit := range edits {
			at := file.FileStart + token.Pos(edit.Start)
			scope := info.Scopes[file].Innermost(at)
			if edit.Kind != sdk.SwapVariable || scope == nil || !checkedAt(file, info, at) {
				continue
			}
			swaps++
			if _, object := scope.LookupParent(string(edit.Replacement), at); object == nil {
				t.Errorf("%s is not in scope after %q", edit.Replacement, text[max(0, edit.Start-80):edit.Start])
			}
		}
	}
	if t.Logf("%d swaps", swaps); swaps < 10_000 {
		t.Error("want at least 10,000 swaps")
	}
}

// checkedAt is false in the blocks that go/types gave up on, and so made no scopes for.
func checkedAt(file *ast.File, info *types.Info, at token.Pos) bool {
	checked := true
	ast.Inspect(file, func(node ast.Node) bool {
		if node == nil || at < node.Pos() || at >= node.End() {
			return false
		}
		switch node := node.(type) {
		case *ast.FuncLit:
			scope := info.Scopes[node.Type]
			checked = checked && scope != nil && scope.Contains(at)
		case *ast.CaseClause, *ast.CommClause:
			checked = checked && info.Scopes[node] != nil
		}
		return true
	})
	return checked
}

package vk

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestLayoutsAndConstantsMatchTheCHeader turns every struct and constant of this package into static
// assertions, and has the C compiler check them.
func TestLayoutsAndConstantsMatchTheCHeader(t *testing.T) {
	include := os.Getenv("BUGMAP_TEST_VULKAN_INCLUDE")
	if include == "" {
		t.Skip("set BUGMAP_TEST_VULKAN_INCLUDE to a folder with vulkan/vulkan_core.h, of 1.3.255 or later")
	}
	files, positions := []*ast.File{}, token.NewFileSet()
	for _, name := range []string{"constants.go", "queries.go", "infos.go"} {
		file, err := parser.ParseFile(positions, name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	rest, _ := parser.ParseFile(positions, "", "package vk; type Handle uintptr; type Result int32", 0)
	checked, err := (&types.Config{Importer: importer.Default()}).Check("vk", positions, append(files, rest), nil)
	if err != nil {
		t.Fatal(err)
	}

	program := []string{"#include <stddef.h>", "#include <vulkan/vulkan_core.h>"}
	assert := func(expression string, want any) {
		program = append(program, fmt.Sprintf("_Static_assert((%s) == %v, %q);", expression, want, expression))
	}
	ast.Inspect(files[0], func(node ast.Node) bool {
		if spec, ok := node.(*ast.ValueSpec); ok {
			assert(
				strings.TrimSpace(spec.Comment.Text()),
				checked.Scope().Lookup(spec.Names[0].Name).(*types.Const).Val(),
			)
		}
		return true
	})
	sizes := types.SizesFor("gc", "amd64")
	for _, name := range checked.Scope().Names() {
		layout, isStruct := checked.Scope().Lookup(name).Type().Underlying().(*types.Struct)
		if !isStruct || name == "Header" {
			continue
		}
		assert("sizeof(Vk"+name+")", sizes.Sizeof(layout))
		var fields []*types.Var
		for field := range layout.Fields() {
			fields = append(fields, field)
		}
		for i, offset := range sizes.Offsetsof(fields) {
			if field := fields[i]; field.Embedded() {
				assert("offsetof(Vk"+name+", pNext)", offset+8)
			} else if field.Name() != "_" {
				assert(fmt.Sprintf("offsetof(Vk%s, %s)", name, cName(name, field.Name())), offset)
				assert(
					fmt.Sprintf("sizeof(((Vk%s*)0)->%s)", name, cName(name, field.Name())),
					sizes.Sizeof(field.Type()),
				)
			}
		}
	}

	path := filepath.Join(t.TempDir(), "layout.c")
	if err := os.WriteFile(path, []byte(strings.Join(program, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command("cc", "-fsyntax-only", "-I", include, path).
		CombinedOutput(); err != nil ||
		len(program) < 300 {
		t.Errorf("of %d assertions: %v\n%s", len(program), err, output)
	}
}

func cName(owner, field string) string {
	switch {
	case field == "APIVersion":
		return "apiVersion"
	case owner == "CooperativeMatrixPropertiesKHR" && (strings.HasSuffix(field, "Size") || strings.HasSuffix(field, "Type")):
		return field
	}
	return strings.ToLower(field[:1]) + field[1:]
}

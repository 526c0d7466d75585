package cli

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/evaluate"
	"bugmap/app/internal/lab/evaluate/hindsight"
	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/lab/study"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/report"
	"bugmap/app/internal/teach/exercise"
	"bugmap/app/internal/trace"
	"bugmap/plugins/sdk"
)

var (
	update        = flag.Bool("update", false, "record new promises, and write docs/commands.md")
	repository, _ = filepath.Abs("../../../..")
)

// keep fails if a recorded promise is gone, or one is made and not recorded. -update only ever adds.
func keep(t *testing.T, name string, offered []string) {
	t.Helper()
	path := filepath.Join("testdata/promises", name+".txt")
	content, _ := os.ReadFile(path) // with none, every promise is unrecorded
	promised := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })
	for _, promise := range promised {
		if !slices.Contains(offered, promise) {
			t.Errorf("a promise is broken: %s", promise)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, offered))))
	switch {
	case len(all) == 0:
		t.Error("nothing was found")
	case len(all) > len(promised) && *update:
		writeAll(t, map[string]string{path: strings.Join(all, "\n") + "\n"})
	case len(all) > len(promised):
		t.Errorf(
			"if these are to last for good, record them with -update: %q",
			slices.DeleteFunc(all, func(p string) bool { return slices.Contains(promised, p) }),
		)
	}
}

func eachCommand(command *cobra.Command, visit func(*cobra.Command)) {
	visit(command)
	for _, inner := range command.Commands() {
		eachCommand(inner, visit)
	}
}

func TestPromisedCommandsAndFlags(t *testing.T) {
	var offered []string
	eachCommand(newRoot(newConsole(t.Output())), func(command *cobra.Command) {
		offered = append(offered, command.CommandPath())
		command.Flags().VisitAll(func(f *pflag.Flag) {
			for _, kind := range strings.Split(f.Value.Type(), "|") {
				offered = append(offered, fmt.Sprintf("%s --%s %s", command.CommandPath(), f.Name, kind))
			}
			if f.Shorthand != "" {
				offered = append(offered, fmt.Sprintf("%s -%s is --%s", command.CommandPath(), f.Shorthand, f.Name))
			}
		})
	})
	keep(t, "commands", offered)
}

// userDocs is the manual without its pages for contributors. Only what it shows is promised.
func userDocs(t *testing.T) string {
	t.Helper()
	var text strings.Builder
	for _, page := range must(filepath.Glob(filepath.Join(repository, "docs/*.md"))) {
		if !slices.Contains(
			[]string{"architecture.md", "contributing.md", "engine.md", "internals.md"},
			filepath.Base(page),
		) {
			text.WriteString(readText(t, page))
		}
	}
	return text.String()
}

func TestPromisedEditorCommandsAndVariables(t *testing.T) {
	var offered []string
	docs := userDocs(t)
	const variable = `"(BUGMAP_[A-Z_]+)"`
	for _, place := range []struct{ kind, files, pattern string }{
		{"editor command", "app/internal/ui/lsp/*.go", `= "(bugmap\.\w+)"`},
		{"variable", "*/internal/*/*.go", variable},
		{"variable", "app/internal/*/*/*.go", variable},
		{"variable", "gpu/*.go", variable},
	} {
		for _, name := range sourceFiles(place.files) {
			for _, match := range regexp.MustCompile(place.pattern).FindAllStringSubmatch(readText(t, name), -1) {
				if strings.Contains(docs, match[1]) {
					offered = append(offered, place.kind+" "+match[1])
				}
			}
		}
	}
	keep(t, "names", offered)
}

func sourceFiles(pattern string) []string {
	return slices.DeleteFunc(
		must(filepath.Glob(filepath.Join(repository, pattern))),
		func(name string) bool { return strings.HasSuffix(name, "_test.go") },
	)
}

func TestPromisedJSON(t *testing.T) {
	var offered []string
	for name, format := range map[string]any{
		"scan": report.Report{}, "fix": repair.Proposal{}, "debug": trace.Trace{}, "study": study.Report{}, "bench": core.BenchResult{},
		"eval": evaluate.Result{}, "eval-tests": tested.Result{}, "eval-audit": hindsight.Result{}, "bug": corpus.Bug{}, "key": exercise.Key{},
	} {
		offered = append(offered, fieldsOf(name, reflect.TypeOf(format))...)
	}
	words := map[string]bool{"*": true}
	for _, quoted := range regexp.MustCompile("`[^`\n]+`|\"\\w+\":").FindAllString(userDocs(t), -1) {
		for _, word := range regexp.MustCompile(`\w+`).FindAllString(quoted, -1) {
			words[word] = true
		}
	}
	offered = slices.DeleteFunc(offered, func(field string) bool {
		path, _, _ := strings.Cut(strings.ReplaceAll(field, "[]", ""), " ")
		return slices.ContainsFunc(strings.Split(path, ".")[1:], func(key string) bool { return !words[key] })
	})
	// For the plugin contract, the manual points to the SDK.
	for name, message := range map[string]any{
		"manifest": sdk.Manifest{}, "request": sdk.Request{}, "reply": sdk.Reply{}, "job": sdk.Job{}, "call": sdk.Call{}, "answer": sdk.Answer{},
	} {
		offered = append(offered, fieldsOf(name, reflect.TypeOf(message))...)
	}
	keep(t, "json", offered)
}

// fieldsOf gives the path and the kind of every value, as encoding/json would write it.
func fieldsOf(path string, of reflect.Type) (fields []string) {
	switch kind := of.Kind(); {
	case kind == reflect.Pointer:
		return fieldsOf(path, of.Elem())
	case kind == reflect.Slice && of.Elem().Kind() == reflect.Uint8:
		return []string{path + " base64"}
	case kind == reflect.Slice || kind == reflect.Array:
		return fieldsOf(path+"[]", of.Elem())
	case kind == reflect.Map:
		return fieldsOf(path+".*", of.Elem())
	case kind == reflect.Bool || kind == reflect.String || kind == reflect.Interface:
		return []string{path + " " + kind.String()}
	case kind != reflect.Struct:
		return []string{path + " number"}
	}
	for field := range of.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous:
			fields = append(fields, fieldsOf(path, field.Type)...)
		case name == "" && field.IsExported():
			fields = append(fields, fieldsOf(path+"."+field.Name, field.Type)...)
		case name != "-" && field.IsExported():
			fields = append(fields, fieldsOf(path+"."+name, field.Type)...)
		}
	}
	return fields
}

// The SDK for plugins is the only Go package that the manual shows.
func TestPromisedSDKNames(t *testing.T) {
	var offered []string
	for _, name := range sourceFiles("plugins/sdk/*.go") {
		file := must(parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution))
		for _, declaration := range file.Decls {
			offered = append(offered, promisesOf(declaration)...)
		}
	}
	keep(t, "sdk", offered)
}

// spelt gives a type without the names of its parameters, which no caller depends on.
func spelt(expression ast.Expr) string {
	if expression == nil {
		return ""
	}
	ast.Inspect(expression, func(node ast.Node) bool {
		if function, isFunction := node.(*ast.FuncType); isFunction {
			for _, list := range []*ast.FieldList{function.Params, function.Results} {
				if list == nil {
					continue
				}
				var unnamed []*ast.Field
				for _, field := range list.List {
					unnamed = append(
						unnamed,
						slices.Repeat([]*ast.Field{{Type: field.Type}}, max(len(field.Names), 1))...)
				}
				list.List = unnamed
			}
		}
		return true
	})
	return " " + types.ExprString(expression)
}

func promisesOf(declaration ast.Decl) (promises []string) {
	add := func(name *ast.Ident, format string, values ...any) {
		if name.IsExported() {
			promises = append(promises, fmt.Sprintf(format, values...))
		}
	}
	if function, isFunction := declaration.(*ast.FuncDecl); isFunction {
		if function.Recv == nil {
			add(function.Name, "%s%s", function.Name, spelt(function.Type))
		} else if owner := types.ExprString(function.Recv.List[0].Type); token.IsExported(strings.TrimPrefix(owner, "*")) {
			add(function.Name, "(%s).%s%s", owner, function.Name, spelt(function.Type))
		}
		return promises
	}
	for _, spec := range declaration.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				value := "" // a word with a type of its own is one that goes over a wire
				if i < len(spec.Values) && spec.Type != nil {
					if word, isWord := spec.Values[i].(*ast.BasicLit); isWord {
						value = " = " + word.Value
					}
				}
				add(name, "%s %s%s%s", declaration.(*ast.GenDecl).Tok, name, spelt(spec.Type), value)
			}
		case *ast.TypeSpec:
			structure, isStruct := spec.Type.(*ast.StructType)
			if !isStruct { // an interface is one promise, as a method more would break those who implement it
				add(spec.Name, "type %s%s", spec.Name, spelt(spec.Type))
				continue
			}
			add(spec.Name, "type %s struct", spec.Name)
			for _, field := range structure.Fields.List {
				if len(field.Names) == 0 {
					add(spec.Name, "%s embeds%s", spec.Name, spelt(field.Type))
				}
				for _, name := range field.Names {
					if name.IsExported() {
						add(spec.Name, "%s.%s%s", spec.Name, name, spelt(field.Type))
					}
				}
			}
		}
	}
	return promises
}

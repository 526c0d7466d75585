// Command typescript prints a JSON Schema of the calls of package web. `npm run types` in frontend turns that into
// the page's TypeScript types.
//
// A pointer field may be null, unless it has omitempty. A string type with constants is the union of those, and of ""
// too in a field with the tag `ts:"or-empty"`.
package main

import (
	"encoding/json"
	"fmt"
	"go/constant"
	"go/types"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"
	"golang.org/x/tools/go/packages"

	"bugmap/app/internal/core"
	"bugmap/app/internal/score"
	"bugmap/app/internal/teach/lesson"
	"bugmap/app/internal/ui/web"
)

// renamed has the types whose names are unclear, or taken, without their packages' names.
var renamed = map[reflect.Type]string{
	reflect.TypeFor[core.Decision]():               "StoredDecision",
	reflect.TypeFor[core.DecisionKey]():            "DecisionKey",
	reflect.TypeFor[core.PatchCheck]():             "PatchCheck",
	reflect.TypeFor[core.PatchLabel]():             "PatchLabel",
	reflect.TypeFor[core.Sandbox]():                "Sandbox",
	reflect.TypeFor[web.Sides[string]]():           "PatchTexts",
	reflect.TypeFor[web.Sides[[]web.ScoredLine]](): "PatchScores",
	reflect.TypeOf(core.TracedExit{}.How):          "TraceEvent",
	reflect.TypeOf(score.Line{}.Shares):            "ByMethod",
	reflect.TypeOf(core.Trace{}.Test):              "TracedTest",
}

// lessons is the package whose types get a prefix. Its string types also take other packages' constants.
var lessons = reflect.TypeFor[lesson.Course]().PkgPath()

type generator struct {
	// named has the types that the schema defines, by their names in it.
	named    map[string]reflect.Type
	packages map[string]*types.Package
}

func main() {
	loaded, err := packages.Load(
		&packages.Config{Mode: packages.NeedName | packages.NeedTypes | packages.NeedSyntax},
		"bugmap/app/...", "bugmap/plugins/sdk",
	)
	if err != nil {
		log.Fatal(err)
	}
	g := generator{named: map[string]reflect.Type{}, packages: map[string]*types.Package{}}
	for _, p := range loaded {
		g.packages[p.PkgPath] = p.Types
	}

	reflector := jsonschema.Reflector{Anonymous: true, Namer: g.name, Mapper: g.mapType}
	schema := reflector.ReflectFromType(callsType())
	schema.Title = "Calls"
	for name, t := range g.named {
		if t.Kind() == reflect.String {
			schema.Definitions[name] = &jsonschema.Schema{Enum: g.constants(t)}
		} else {
			widenFields(t, schema.Definitions[name])
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(schema); err != nil {
		log.Fatal(err)
	}
}

// callsType makes a struct with a field for each call, which holds its request and its reply.
func callsType() reflect.Type {
	calls := web.Calls()
	var fields []reflect.StructField
	for _, name := range slices.Sorted(maps.Keys(calls)) {
		pair := reflect.StructOf([]reflect.StructField{
			field("request", calls[name].Request), field("reply", calls[name].Reply),
		})
		fields = append(fields, field(name, pair))
	}
	return reflect.StructOf(fields)
}

func field(name string, t reflect.Type) reflect.StructField {
	return reflect.StructField{Name: "X" + name, Type: t, Tag: reflect.StructTag(fmt.Sprintf("json:%q", name))}
}

// name gives "" for a type that is written out wherever it is used.
func (g generator) name(t reflect.Type) string {
	if t.Name() == "" || t.Kind() != reflect.Struct && len(g.constants(t)) == 0 {
		return ""
	}
	name, isRenamed := renamed[t]
	if !isRenamed {
		name = t.Name()
	}
	if t.PkgPath() == lessons {
		name = "Lesson" + name
	}
	if other := g.named[name]; other != nil && other != t {
		log.Fatalf("%s and %s are both called %s: add one to renamed", other, t, name)
	}
	g.named[name] = t
	return name
}

// mapType gives nil for a type that needs no special schema.
func (g generator) mapType(t reflect.Type) *jsonschema.Schema {
	switch {
	case t == reflect.TypeFor[struct{}]() || t.Kind() == reflect.Interface:
		return &jsonschema.Schema{Type: "null"}
	case len(g.constants(t)) > 0:
		return &jsonschema.Schema{Ref: "#/$defs/" + g.name(t)}
	}
	return nil
}

// constants gives the values that a string type's package declares.
func (g generator) constants(t reflect.Type) (values []any) {
	p := g.packages[t.PkgPath()]
	if t.Kind() != reflect.String || p == nil || t.PkgPath() == lessons {
		return nil
	}
	declared := p.Scope().Lookup(t.Name()).Type()
	for _, name := range p.Scope().Names() {
		c, isConstant := p.Scope().Lookup(name).(*types.Const)
		if isConstant && c.Type() == declared {
			values = append(values, constant.StringVal(c.Val()))
		}
	}
	return values
}

// widenFields adds null and "" to the fields of a struct that can have them.
func widenFields(t reflect.Type, schema *jsonschema.Schema) {
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		property, found := schema.Properties.Get(name)
		if !found {
			continue
		}
		var also *jsonschema.Schema
		switch {
		case f.Tag.Get("ts") == "or-empty":
			also = &jsonschema.Schema{Enum: []any{""}}
		case f.Type.Kind() == reflect.Pointer && options != "omitempty":
			also = &jsonschema.Schema{Type: "null"}
		default:
			continue
		}
		schema.Properties.Set(name, &jsonschema.Schema{AnyOf: []*jsonschema.Schema{property, also}})
	}
}

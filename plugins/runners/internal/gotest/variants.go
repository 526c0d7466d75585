package gotest

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// The numbers that choose among variants. Those of edits follow.
const (
	// unedited chooses a plain copy of every function that has variants.
	unedited = 1
	// firstEdit is the number of the first edit.
	firstEdit = 2
)

// variedFile is a source file in which functions have edited copies, and call the one that is chosen.
type variedFile struct {
	name    string // absolute
	number  int    // keeps the names of its variants from those of another file
	source  []byte
	syntax  *ast.File
	places  *token.File
	imports string
	// uses counts each name that comes before a dot, as a package's does.
	uses      map[string]int
	functions []*variedFunction
}

type variedFunction struct {
	*ast.FuncDecl
	start, body, end int // offsets; body is that of the brace
	uses             map[string]int
	variants         []variant
}

// variant is a function's body with one edit.
type variant struct {
	number int
	body   string
}

// newVariedFile gives nil for a file whose functions cannot have variants.
func newVariedFile(name string, number int, source []byte) *variedFile {
	files := token.NewFileSet()
	syntax, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
	if err != nil || !strings.HasSuffix(name, ".go") || bytes.Contains(source, []byte("//line ")) {
		return nil
	}
	f := &variedFile{
		name:   name,
		number: number,
		source: source,
		syntax: syntax,
		places: files.File(syntax.Pos()),
		uses:   qualifiers(syntax),
	}
	for _, spec := range syntax.Imports {
		if spec.Path.Value == `"C"` || spec.Name != nil && spec.Name.Name == "." {
			return nil
		}
		f.imports += strings.ToLower(f.text(spec))
	}
	for _, declaration := range syntax.Decls {
		if d, ok := declaration.(*ast.FuncDecl); ok && d.Body != nil {
			f.functions = append(
				f.functions,
				&variedFunction{
					FuncDecl: d,
					start:    f.offset(d.Pos()),
					body:     f.offset(d.Body.Lbrace),
					end:      f.offset(d.End()),
				},
			)
		}
	}
	return f
}

func (f *variedFile) offset(pos token.Pos) int { return f.places.Offset(pos) }

func (f *variedFile) text(node ast.Node) string {
	return string(f.source[f.offset(node.Pos()):f.offset(node.End())])
}

func qualifiers(root ast.Node) map[string]int {
	uses := map[string]int{}
	ast.Inspect(root, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok {
				uses[name.Name]++
			}
		}
		return true
	})
	return uses
}

// recovers reports whether a body calls recover itself, which works only in the very function that was deferred.
func recovers(body *ast.BlockStmt) (found bool) {
	ast.Inspect(body, func(node ast.Node) bool {
		name, isName := node.(*ast.Ident)
		found = found || isName && name.Name == "recover"
		_, isLiteral := node.(*ast.FuncLit)
		return !isLiteral
	})
	return found
}

// add makes a variant of an edit, if that would build and run just as the edited file would.
func (f *variedFile) add(number int, edit sdk.Splice) bool {
	i := slices.IndexFunc(f.functions, func(d *variedFunction) bool { return d.body < edit.Start && edit.End < d.end })
	if i < 0 {
		return false
	}
	d := f.functions[i]
	body := string(f.source[d.body:edit.Start]) + string(edit.Replacement) + string(f.source[edit.End:d.end])
	parsed, err := parser.ParseExprFrom(token.NewFileSet(), "", "func()"+body, parser.SkipObjectResolution)
	literal, ok := parsed.(*ast.FuncLit)
	if err != nil || !ok || recovers(literal.Body) || recovers(d.Body) {
		return false
	}
	if d.uses == nil {
		d.uses = qualifiers(d.Body)
	}
	// An import that only the other copies use would be an error in the edited file.
	left := qualifiers(literal.Body)
	for name, count := range d.uses {
		if left[name] == 0 && f.uses[name] == count && strings.Contains(f.imports, strings.ToLower(name)) {
			return false
		}
	}
	if d.variants == nil {
		d.variants = []variant{{unedited, f.text(d.Body)}}
	}
	d.variants = append(d.variants, variant{number, body})
	return true
}

func (f *variedFile) drop(numbers map[int]string) {
	for _, d := range f.functions {
		d.variants = slices.DeleteFunc(d.variants, func(v variant) bool { return numbers[v.number] != "" })
	}
}

// render gives the file with its variants, and for each of its lines, from 1, the number of the variant there, or 0.
// The file's own code stays on its lines, and that of a variant says that it is on them too.
func (f *variedFile) render() (content []byte, owners []int) {
	var own bytes.Buffer
	var copies []variant
	done := 0
	for index, d := range f.functions {
		if len(d.variants) == 0 {
			continue
		}
		s := f.signatureOf(d)
		own.Write(f.source[done:d.start])
		fmt.Fprintf(&own, "%s%s%s{switch bugmapChosen {", s.before, d.Name.Name, s.after)
		for _, v := range d.variants {
			name := fmt.Sprintf("bugmap%d_%d_%d", f.number, index, v.number)
			fmt.Fprintf(&own, "case %d: %s;", v.number, fmt.Sprintf(s.call, name))
			copies = append(
				copies,
				variant{
					v.number,
					fmt.Sprintf(
						"\n//line %s:%d\n%s%s%s%s",
						f.name,
						f.places.Line(d.Pos()),
						s.before,
						name,
						s.after,
						v.body,
					),
				},
			)
		}
		own.WriteString("};")
		done = d.body + 1
	}
	own.Write(f.source[done:])
	owners = make([]int, bytes.Count(own.Bytes(), []byte("\n"))+2)
	for _, v := range copies {
		own.WriteString(v.body)
		owners = append(owners, slices.Repeat([]int{v.number}, strings.Count(v.body, "\n"))...)
	}
	return own.Bytes(), owners
}

// signature is the text before and after a function's name, in which every parameter has a name, and the format of
// a statement that hands them all to a function of another name.
type signature struct{ before, after, call string }

func (f *variedFile) signatureOf(d *variedFunction) (s signature) {
	done, callee := d.start, "%s"
	// named gives the text up to the end of a list, and the names in the list.
	named := func(list *ast.FieldList, prefix string) (text string, names []string) {
		for _, field := range list.List {
			if len(field.Names) == 0 {
				names = append(names, fmt.Sprint(prefix, len(names)))
				text += string(f.source[done:f.offset(field.Pos())]) + names[len(names)-1] + " "
				done = f.offset(field.Pos())
			}
			for _, name := range field.Names {
				if names = append(names, name.Name); name.Name == "_" {
					names[len(names)-1] = fmt.Sprint(prefix, len(names)-1)
					text += string(f.source[done:f.offset(name.Pos())]) + names[len(names)-1]
					done = f.offset(name.End())
				}
			}
			if _, variadic := field.Type.(*ast.Ellipsis); variadic {
				names[len(names)-1] += "..."
			}
		}
		return text, names
	}
	if d.Recv != nil {
		var names []string
		s.before, names = named(d.Recv, "bugmapReceiver")
		callee = strings.Join(names, "") + "." + callee
	}
	s.before += string(f.source[done:f.offset(d.Name.Pos())])
	done = f.offset(d.Name.End())
	if d.Type.TypeParams != nil {
		var names []string
		s.after, names = named(d.Type.TypeParams, "bugmapType")
		callee += "[" + strings.Join(names, ", ") + "]"
	}
	text, arguments := named(d.Type.Params, "bugmapArgument")
	s.after += text + string(f.source[done:d.body])
	if s.call = callee + "(" + strings.Join(arguments, ", ") + ")"; d.Type.Results.NumFields() > 0 {
		s.call = "return " + s.call
	} else {
		s.call += "; return"
	}
	return s
}

package gotest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// testPackage is a package that has test files.
type testPackage struct {
	importPath, name string
	folder           string // absolute
	testFiles        []string
	number           int

	// declared is read when it is first needed.
	declared []declaration
	// splits has the subtests that stand in for a failing test.
	splits map[string][]string
	// unbuildable is whether it did not build before any edit.
	unbuildable bool
	// binaries are those of the code as it is now, by whether they take coverage.
	binaries map[bool]*binary
	// traceable is its binary for the package in traceableFolder, which was the last to be traced.
	traceable       *binary
	traceableFolder string
	// startSeconds is the longest that its binary has taken outside tests, or zero before it has run.
	startSeconds float64
}

// A test's ID is its package's import path, a space and its name. The import path alone stands for building it.
func (p *testPackage) id(name string) string { return strings.TrimSpace(p.importPath + " " + name) }

const problemTemplate = `{{with .Error}}{{printf "%q" .Err}}{{end}}`

// findPackages lists the packages, and adds to needs what their dependencies call for.
func (r *Runner) findPackages(needs sdk.Needs) (_ sdk.Needs, err error) {
	whole := []string{path.Join(r.setup.Root, r.setup.Suite.Options["module"], "...")}
	if r.setup.Suite.Options["module"] == "" {
		modules, err := r.goList(needs.Env, []string{"{{.Dir}}"}, "-m")
		if err != nil {
			return needs, err
		}
		whole = nil
		for _, module := range modules {
			whole = append(whole, path.Join(paths.Slashed(module[0]), "..."))
		}
	}
	rows, err := r.goList(
		needs.Env,
		[]string{
			"{{with .Module}}{{with .Replace}}{{.Dir}}{{else}}{{if .Main}}{{.Dir}}{{end}}{{end}}{{end}}",
			problemTemplate,
		},
		slices.Concat([]string{"-deps", "-test"}, r.patterns())...)
	if isUndownloaded(fmt.Sprint(rows, err)) {
		return missing("a module that the tests need", "go mod download"), nil
	} else if err != nil {
		return needs, err
	}
	for _, row := range rows {
		if module := paths.Slashed(
			row[0],
		); module != "" && !r.isInProject(module) &&
			!slices.Contains(needs.Show, module) {
			needs.Show = append(needs.Show, module)
		}
	}
	r.packages = map[string]*testPackage{}
	if r.selected, err = r.addPackages(needs.Env, r.patterns()); err != nil {
		return needs, err
	}
	r.everything, err = r.addPackages(needs.Env, slices.Concat(whole, r.patterns()))
	if err == nil && len(r.selected) == 0 {
		err = r.explainTags()
	}
	return needs, err
}

func isUndownloaded(problems string) bool {
	return strings.Contains(problems, "GOPROXY=off") || strings.Contains(problems, "could not create module cache") ||
		strings.Contains(problems, "cache/download") && strings.Contains(problems, "read-only file system")
}

// patterns are the packages that the command names.
func (r *Runner) patterns() []string {
	if len(r.asked.packages) == 0 {
		return []string{"."}
	}
	return r.asked.packages
}

func (r *Runner) addPackages(env, patterns []string) (importPaths []string, err error) {
	files := `{{join .TestGoFiles "/"}}/{{join .XTestGoFiles "/"}}`
	rows, err := r.goList(
		env,
		[]string{"{{.ImportPath}}", "{{.Name}}", "{{.Dir}}", files, problemTemplate},
		patterns...)
	for _, row := range rows {
		p := &testPackage{
			importPath: row[0], name: row[1], folder: paths.Slashed(row[2]), number: len(r.packages),
			testFiles: strings.FieldsFunc(row[3], func(c rune) bool { return c == '/' }),
			splits:    map[string][]string{}, binaries: map[bool]*binary{},
		}
		if p.folder == "" {
			return nil, fmt.Errorf("go list cannot find %s: %s", p.importPath, row[4])
		}
		if !r.isInProject(p.folder) {
			continue
		}
		if len(p.testFiles) == 0 {
			// One that go list has a problem with, such as a folder with no Go files, did not build before either.
			if row[4] == "" && !slices.Contains(r.untested, p.importPath) {
				r.untested = append(r.untested, p.importPath)
			}
			continue
		}
		if r.packages[p.importPath] == nil {
			r.packages[p.importPath] = p
		}
		importPaths = append(importPaths, p.importPath)
	}
	return importPaths, err
}

// List implements [sdk.Runner]. It reads the test files, since asking each binary would mean building them all.
func (r *Runner) List(machine sdk.Machine) (tests []sdk.Test, err error) {
	r.machine = machine
	for _, importPath := range r.everything {
		p := r.packages[importPath]
		if p.unbuildable {
			tests = append(tests, sdk.Test{ID: importPath})
			continue
		}
		if err := r.readDeclarations(p); err != nil {
			return nil, err
		}
		for _, d := range p.declared {
			names := p.splits[d.name]
			if names == nil {
				names = []string{d.name}
			}
			for _, name := range names {
				tests = append(tests, sdk.Test{ID: p.id(name), File: d.file})
			}
		}
	}
	return tests, nil
}

func (r *Runner) readDeclarations(p *testPackage) error {
	if p.declared != nil {
		return nil
	}
	declared := []declaration{}
	for _, name := range p.testFiles {
		file := path.Join(p.folder, name)
		source, err := r.machine.Read(file)
		if err != nil {
			return err
		}
		declared = append(declared, declarations(file, source)...)
	}
	p.declared = declared
	return nil
}

// declarationOf finds where a test, or the test that a subtest is in, is written.
func (p *testPackage) declarationOf(name string) declaration {
	name = topLevel(name)
	if i := slices.IndexFunc(p.declared, func(d declaration) bool { return d.name == name }); i >= 0 {
		return p.declared[i]
	}
	return declaration{}
}

func topLevel(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

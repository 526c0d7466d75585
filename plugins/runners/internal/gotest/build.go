package gotest

import (
	"bugmap/plugins/runners/internal/paths"

	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// binary is a package's test binary, or the reason why there is none.
type binary struct {
	file, broken string
	// covered has the folder of each package that it takes coverage of, by import path.
	covered map[string]string
	// traced is the import path of the package that it was built to trace.
	traced string
}

// forget drops all that was made of the code, if any file has changed.
func (r *Runner) forget(changed []string) {
	if len(changed) == 0 {
		return
	}
	r.edited = true
	clear(r.layouts)
	for _, p := range r.packages {
		clear(p.binaries)
		p.traceable = nil
	}
}

func (r *Runner) newBinary(p *testPackage, variant any) *binary {
	// Some programs know that they are under test by the ending of their name.
	b := &binary{file: path.Join(r.setup.Scratch, fmt.Sprint(p.number, "-", variant), path.Base(p.importPath)+".test")}
	if r.setup.System == "windows" {
		b.file += ".exe"
	}
	return b
}

// build gives the binary of the code as it is now.
func (r *Runner) build(p *testPackage, coverage bool) (*binary, error) {
	if built := p.binaries[coverage]; built != nil {
		return built, nil
	}
	b := r.newBinary(p, coverage)
	flags := []string{"-ldflags=" + r.linkFlags}
	if coverage {
		var err error
		if flags, err = r.coverageFlags(p, b); err != nil {
			return nil, err
		}
	}
	if err := r.compile(p, b, flags); err != nil {
		return nil, err
	}
	p.binaries[coverage] = b
	return b, nil
}

// buildForTracing turns optimisation off in a folder's package. It does so too in those that import it, which are
// rebuilt anyway, and which compile their own copies of its generic functions.
func (r *Runner) buildForTracing(p *testPackage, folder string) (*binary, error) {
	if p.traceable != nil && p.traceableFolder == folder {
		return p.traceable, nil
	}
	rows, err := r.goList(
		nil,
		[]string{"{{.ImportPath}}", "{{.Dir}}", `{{join .Imports ","}}`},
		"-deps",
		"-test",
		p.importPath,
	)
	if err != nil {
		return nil, err
	}
	b := r.newBinary(p, "trace")
	flags := []string{"-ldflags=" + r.linkFlags + " -s=false -w=false -compressdwarf=false"}
	// A package comes after those that it imports.
	plain := map[string]bool{}
	for _, row := range rows {
		importPath, _, _ := strings.Cut(row[0], " ")
		if paths.Slashed(row[1]) == folder && b.traced == "" {
			b.traced = importPath
		}
		if importPath == b.traced ||
			slices.ContainsFunc(strings.Split(row[2], ","), func(imported string) bool { return plain[imported] }) {
			plain[row[0]], flags = true, append(flags, "-gcflags="+importPath+"=-N -l")
		}
	}
	// External tests take the flags of their package, which need not import the traced one itself.
	if err := r.compile(p, b, append(flags, "-gcflags="+p.importPath+"=-N -l")); err != nil {
		return nil, err
	}
	p.traceable = b
	p.traceableFolder = folder
	return b, nil
}

// compile writes the binary's file, or says in it why it could not.
func (r *Runner) compile(p *testPackage, b *binary, flags []string) error {
	// The compiler and the linker are short-lived, and spend much of that time collecting garbage.
	args := slices.Concat(
		[]string{"test", "-c", "-vet=off", "-buildvcs=false", "-o", b.file},
		r.asked.buildFlags,
		flags,
		[]string{p.importPath},
	)
	ending, err := r.goCommand([]string{"GOGC=400"}, args...)
	if err != nil {
		return err
	}
	if ending.Code != 0 {
		b.broken = strings.TrimSpace(string(ending.Stderr) + string(ending.Stdout))
		if b.broken == "" || ending.TimedOut || ending.Capped != "" {
			b.broken += fmt.Sprintf("\nthe build was ended, with status %d", ending.Code)
		}
	}
	return nil
}

// coverageFlags cover the project's packages that the tests import, and add the helper that outlives a panic.
func (r *Runner) coverageFlags(p *testPackage, b *binary) ([]string, error) {
	rows, err := r.goList(
		nil,
		[]string{"{{.ImportPath}}", "{{.Dir}}", "{{with .Module}}{{.Dir}}{{end}}"},
		"-deps",
		"-test",
		p.importPath,
	)
	if err != nil {
		return nil, err
	}
	b.covered = map[string]string{p.importPath: p.folder}
	for _, row := range rows {
		importPath, _, _ := strings.Cut(row[0], " ")
		isGenerated := importPath == p.importPath+".test" || importPath == p.importPath+"_test"
		// A vendored module has no folder of its own.
		if !isGenerated && r.isInProject(paths.Slashed(row[1])) && r.isInProject(paths.Slashed(row[2])) {
			b.covered[importPath] = paths.Slashed(row[1])
		}
	}

	helper, overlay := path.Join(path.Dir(b.file), "flush.go"), path.Join(path.Dir(b.file), "overlay.json")
	_, body, _ := strings.Cut(r.setup.Helpers["flush/flush.go"], "\npackage flush")
	if err := r.machine.Write(helper, []byte("package "+p.name+"_test"+body)); err != nil {
		return nil, err
	}
	replacements, err := json.Marshal(
		map[string]map[string]string{"Replace": {path.Join(p.folder, "bugmap_flush_test.go"): helper}},
	)
	if err != nil {
		return nil, err
	}
	flags := []string{
		"-ldflags=" + r.linkFlags,
		"-overlay=" + overlay,
		"-coverpkg=" + strings.Join(slices.Sorted(maps.Keys(b.covered)), ","),
	}
	if r.guardsLinknames {
		flags[0] += " -checklinkname=0"
	}
	// Counts tell which cases were tried and which blocks were left half done. Atomic ones also suit -race.
	return append(flags, "-covermode=atomic"), r.machine.Write(overlay, replacements)
}

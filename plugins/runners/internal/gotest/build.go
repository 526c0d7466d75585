package gotest

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

//go:embed flush/flush.go
var flushSource string

// binary is a package's test binary, or the reason why there is none.
type binary struct {
	file, broken string
	// covered has the folder of each package that it takes coverage of, by import path.
	covered map[string]string
}

// build gives the binary of the code as it is now.
func (r *Runner) build(p *testPackage, coverage bool) (*binary, error) {
	if built := p.binaries[coverage]; built != nil {
		return built, nil
	}
	// Some programs know that they are under test by the ending of their name.
	b := &binary{file: path.Join(r.setup.Scratch, fmt.Sprint(p.number, "-", coverage), path.Base(p.importPath)+".test")}
	if r.setup.System == "windows" {
		b.file += ".exe"
	}
	flags := []string{"-ldflags=" + r.linkFlags}
	if coverage {
		var err error
		if flags, err = r.coverageFlags(p, b); err != nil {
			return nil, err
		}
	}
	// The compiler and the linker are short-lived, and spend much of that time collecting garbage.
	args := slices.Concat([]string{"test", "-c", "-vet=off", "-buildvcs=false", "-o", b.file}, r.asked.buildFlags, flags, []string{p.importPath})
	ending, err := r.goCommand([]string{"GOGC=400"}, args...)
	if err != nil {
		return nil, err
	}
	if ending.Code != 0 {
		b.broken = strings.TrimSpace(string(ending.Stderr) + string(ending.Stdout))
		if b.broken == "" || ending.TimedOut || ending.Capped != "" {
			b.broken += fmt.Sprintf("\nthe build was ended, with status %d", ending.Code)
		}
	}
	p.binaries[coverage] = b
	return b, nil
}

// coverageFlags cover the project's packages that the tests import, and add the helper that outlives a panic.
func (r *Runner) coverageFlags(p *testPackage, b *binary) ([]string, error) {
	rows, err := r.goList(nil, []string{"{{.ImportPath}}", "{{.Dir}}", "{{with .Module}}{{.Dir}}{{end}}"}, "-deps", "-test", p.importPath)
	if err != nil {
		return nil, err
	}
	b.covered = map[string]string{p.importPath: p.folder}
	for _, row := range rows {
		importPath, _, _ := strings.Cut(row[0], " ")
		isGenerated := importPath == p.importPath+".test" || importPath == p.importPath+"_test"
		// A vendored module has no folder of its own.
		if !isGenerated && r.isInProject(slashed(row[1])) && r.isInProject(slashed(row[2])) {
			b.covered[importPath] = slashed(row[1])
		}
	}

	helper, overlay := path.Join(path.Dir(b.file), "flush.go"), path.Join(path.Dir(b.file), "overlay.json")
	_, body, _ := strings.Cut(flushSource, "\npackage flush")
	if err := r.machine.Write(helper, []byte("package "+p.name+"_test"+body)); err != nil {
		return nil, err
	}
	replacements, err := json.Marshal(map[string]map[string]string{"Replace": {path.Join(p.folder, "bugmap_flush_test.go"): helper}})
	if err != nil {
		return nil, err
	}
	flags := []string{"-ldflags=" + r.linkFlags, "-overlay=" + overlay, "-coverpkg=" + strings.Join(slices.Sorted(maps.Keys(b.covered)), ",")}
	if r.guardsLinknames {
		flags[0] += " -checklinkname=0"
	}
	// Counts tell which cases were tried and which blocks were left half done. Atomic ones also suit -race.
	return append(flags, "-covermode=atomic"), r.machine.Write(overlay, replacements)
}

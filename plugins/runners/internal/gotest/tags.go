package gotest

import (
	"fmt"
	"go/build/constraint"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
)

// impliedTags are set by the system or by the toolchain, so -tags does not help with them.
var impliedTags = strings.Fields(
	`ignore unix linux darwin windows freebsd openbsd netbsd plan9 solaris aix android ios js
	wasip1 wasm amd64 arm64 arm 386 cgo gc gccgo race`,
)

// explainTags is for a command that selects no test. It fails if build tags are why.
func (r *Runner) explainTags() error {
	files, err := r.machine.Glob(path.Join(paths.Escape(r.setup.Suite.Folder), "**/*_test.go"))
	if err != nil {
		return err
	}
	var tags []string
	for _, file := range slices.DeleteFunc(files, isIgnoredByGo) {
		source, _ := r.machine.Read(file) // one that cannot be read has no tags to name
		for line := range strings.Lines(string(source)) {
			if constraint.IsGoBuild(line) {
				expression, _ := constraint.Parse(line) // go list has complained of one that is malformed
				tags = append(tags, wantedTags(expression)...)
			}
		}
	}
	if len(tags) == 0 || len(r.everything) > 0 {
		return nil
	}
	list := strings.Join(slices.Compact(slices.Sorted(slices.Values(tags))), ",")
	return fmt.Errorf("its tests all have build tags: choose among them, as in `-- go test -tags %s ./...`", list)
}

// wantedTags gives those that an expression, which may be nil, asks the user to set.
func wantedTags(expression constraint.Expr) []string {
	switch e := expression.(type) {
	case *constraint.AndExpr:
		return append(wantedTags(e.X), wantedTags(e.Y)...)
	case *constraint.OrExpr:
		return append(wantedTags(e.X), wantedTags(e.Y)...)
	case *constraint.TagExpr:
		if !slices.Contains(impliedTags, e.Tag) && !strings.HasPrefix(e.Tag, "go1.") {
			return []string{e.Tag}
		}
	}
	return nil
}

package exercise

import (
	"path"
	"path/filepath"
	"strings"

	"bugmap/app/internal/testrun"
)

// scope is the folder that is handed out, as a path of the tests' project, which may be a whole repository around it.
type scope string

// scopeOf holds what the lecturer named, and its suites.
func scopeOf(target testrun.Target) scope {
	s := scope(target.Folder)
	for _, suite := range target.Suites {
		for s != "." && !strings.HasPrefix(suite.Folder+"/", string(s)+"/") {
			s = scope(path.Dir(string(s)))
		}
	}
	return s
}

// inner turns a path of the project into one of a handout.
func (s scope) inner(file string) (name string, isInside bool) {
	if s == "." {
		return file, true
	}
	return strings.CutPrefix(file, string(s)+"/")
}

// outer turns it back.
func (s scope) outer(name string) string { return path.Join(string(s), name) }

func (s scope) folder(target testrun.Target) string { return filepath.Join(target.Root, string(s)) }

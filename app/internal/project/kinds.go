package project

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// A walk enters every folder but these. go-enry's list of vendored paths would also skip users' own cache/, env/ and
// external/.
var (
	dependencyFolders = strings.Fields("node_modules bower_components vendor site-packages .venv venv .tox")
	toolFolders       = strings.Fields(
		".git .hg .svn .idea .vscode .bugmap __pycache__ .mypy_cache .pytest_cache .ruff_cache .hypothesis",
	)
)

// reasonToSkip says why a walk leaves an entry out, or "" if it does not.
func (w *walker) reasonToSkip(entry fs.DirEntry) source.Reason {
	name := strings.ToLower(entry.Name())
	switch {
	case entry.Type()&fs.ModeSymlink != 0:
		return source.Symlink
	case entry.IsDir() && slices.Contains(dependencyFolders, name):
		return source.Dependency
	case entry.IsDir() && slices.Contains(toolFolders, name):
		return source.NotSource
	case entry.IsDir():
		return ""
	case !entry.Type().IsRegular():
		return source.Special
	case !w.isSource(name):
		return source.NotSource
	}
	return ""
}

func anyName(string) bool { return true }

// testPath does not match a file that is called just spec.go or fixtures.py, which may well be the product's own code.
// So may task_spec.py or spec_parser.go: a file's name marks it as a spec only in JavaScript, TypeScript and Ruby.
var testPath = regexp.MustCompile(`(?i:(^|[/_.-])(_*tests?_*|testdata)[/_.-]|` +
	`(^|/)fixtures?[/_-]|[_.-]fixtures?[/_.-]|(^|/)specs?/|` +
	`((^|/)specs?[_-][^/]*|[_.-]specs?([_.-][^/]*)?)\.([cm]?[jt]sx?|rb)$)|Tests?\.\w+$`)

// IsInDependency reports whether a path lies in a folder that a walk skips as a dependency.
func IsInDependency(path string) bool {
	folders := strings.Split(strings.ToLower(path), "/")
	return slices.ContainsFunc(
		folders[:len(folders)-1],
		func(name string) bool { return slices.Contains(dependencyFolders, name) },
	)
}

// LooksLikeTestCode goes by the usual names, for when there is no suite to ask.
func LooksLikeTestCode(path string) bool { return testPath.MatchString(path) }

// IsProse reports whether a file's name is that of a document.
func IsProse(name string) bool {
	return slices.Contains([]string{".md", ".rst", ".adoc"}, strings.ToLower(filepath.Ext(name)))
}

// IsToolFolder reports whether a folder of this name holds only a tool's own state, such as a cache or git's objects.
func IsToolFolder(name string) bool { return slices.Contains(toolFolders, strings.ToLower(name)) }

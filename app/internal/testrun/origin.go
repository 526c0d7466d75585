package testrun

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/plugins/sdk"
)

// origins finds the project's file that a path of a pasted trace came from. The program may have run on another
// machine, in a container, or as an installed library.
type origins struct {
	files        matcher
	folder       string
	libraries    project.LibraryFolders
	packageFiles []string
	// installedCopy matches the start of an import path, up to the end of a library that has the name of the project's folder.
	installedCopy *regexp.Regexp
}

func (p Project) origins(conventions sdk.Conventions) origins {
	name := regexp.QuoteMeta(strings.ToValidUTF8(filepath.Base(p.Root), ""))
	first := `(?:@[^/]+/)?` + name
	withVersion := `(?:.*/)?` + name + `(?:/v\d+)?[@-]v?\d+\.\d[^/]*`
	return origins{
		files: newMatcher(p.Files), folder: p.Folder, packageFiles: conventions.PackageFiles,
		libraries:     project.NewLibraryFolders(conventions.LibraryFolders),
		installedCopy: regexp.MustCompile(`(?i)^(?:` + first + `|` + withVersion + `)/`),
	}
}

func (o origins) of(name string) (file string, found bool) {
	name = slashed(name)
	file, found = o.files.byEnding(name, o.folder)
	imported := o.libraries.ImportPath(name)
	switch {
	case found && (imported == "" || endsWithPath(file, imported)):
		return file, true
	case imported != "":
		return o.ofInstalled(imported)
	}
	return o.onlyFile(name, func(file string) bool { return endsWithPath(name, o.pathFromPackage(file)) })
}

// ofInstalled does not take a library's app.py for the project's.
func (o origins) ofInstalled(imported string) (file string, found bool) {
	file, found = o.onlyFile(imported, func(file string) bool {
		return strings.EqualFold(o.pathFromPackage(file), imported)
	})
	if found {
		return file, true
	}
	inCopy := o.installedCopy.ReplaceAllString(imported, "")
	return inCopy, o.files.has(inCopy)
}

// onlyFile gives the one file with the same base name that fits, if there is just one.
func (o origins) onlyFile(name string, fits func(file string) bool) (file string, found bool) {
	count := 0
	for _, candidate := range o.files.withBaseName(name) {
		if fits(candidate) {
			file = candidate
			count++
		}
	}
	return file, count == 1
}

// pathFromPackage is a file's path from its outermost package on, as shop/cart.py is of src/shop/cart.py. That is the
// part that installing it keeps. It is all of the path if the file is in no package.
func (o origins) pathFromPackage(file string) string {
	kept := file
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		marks := func(name string) bool { return o.files.has(path.Join(folder, name)) }
		if slices.ContainsFunc(o.packageFiles, marks) {
			kept = strings.TrimPrefix(file, path.Dir(folder)+"/")
		}
	}
	return kept
}

func endsWithPath(name, end string) bool {
	return strings.HasSuffix(strings.ToLower("/"+name), strings.ToLower("/"+end))
}

package testrun

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/project"
	"bugmap/plugins/sdk"
)

// origins finds the project's file that a path of a pasted trace came from. The program may have run on another
// machine, in a container or a browser, or as an installed library.
type origins struct {
	files        matcher
	folder       string
	libraries    project.LibraryFolders
	packageFiles []string
	// installedCopy matches the start of an import path, up to the end of a library with the name of the project's folder.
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

// of gives the one file that a path fits.
func (o origins) of(name string) (file string, found bool) {
	return onlyOne(o.candidates(name))
}

// rootedPath matches one that starts at the top of a disk or a server. The start of such a path differs from machine to
// machine, and that of java/util/Objects.java does not.
var rootedPath = regexp.MustCompile(`^(/|~/|[\w-]+:/)`)

// candidates gives the files that fit a path best, and of those the ones in the folder, if any are.
func (o origins) candidates(name string) []string {
	name = slashed(name)
	files := o.files.allByEnding(name, o.folder)
	imported := o.libraries.ImportPath(name)
	if imported != "" {
		files = slices.DeleteFunc(files, func(file string) bool { return !endsWithPath(file, imported) })
	}
	switch {
	case len(files) > 0:
	case imported != "":
		files = o.installedAs(imported)
	case rootedPath.MatchString(name):
		files = o.sharingFolders(name)
	}
	isElsewhere := func(file string) bool { return !strings.HasPrefix(file, o.folder+"/") }
	if inFolder := slices.DeleteFunc(slices.Clone(files), isElsewhere); len(inFolder) > 0 {
		return inFolder
	}
	return files
}

// installedAs does not take a library's app.py for the project's.
func (o origins) installedAs(imported string) (files []string) {
	inCopy := o.installedCopy.ReplaceAllString(imported, "")
	for _, file := range o.files.withBaseName(imported) {
		if strings.EqualFold(o.pathFromPackage(file), imported) || file == inCopy {
			files = append(files, file)
		}
	}
	return files
}

// sharingFolders gives the files whose paths end in the most parts that a name ends in, if that is a folder or more.
func (o origins) sharingFolders(name string) []string {
	const fewestParts = 2
	return o.files.bestFitting(name, fewestParts, func(file string) int {
		parts := strings.Split(file, "/")
		shared := 1
		for shared < len(parts) && endsWithPath(name, path.Join(parts[len(parts)-shared-1:]...)) {
			shared++
		}
		return shared
	})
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

// ambiguity tells of the first frame that fits several files, or is "".
func (o origins) ambiguity(frames []sdk.Frame) string {
	const mostNamed = 3
	for _, frame := range frames {
		files := o.candidates(frame.File)
		if len(files) < 2 {
			continue
		}
		if len(files) > mostNamed {
			files = append(files[:mostNamed:mostNamed], fmt.Sprint(len(files)-mostNamed, " more"))
		}
		return fmt.Sprintf("the trace's %s is left out, as it fits %s: name the folder that the program came from",
			frame.File, english.WordSeries(files, "and"))
	}
	return ""
}

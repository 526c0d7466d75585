package search

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/project"
)

// fileNames finds the files that a path or a module's name may mean.
type fileNames struct {
	// byStem has files by their names without the extension.
	byStem    map[string][]*document
	libraries project.LibraryFolders
}

// qualifiedName is a path, or the name of a module.
var qualifiedName = regexp.MustCompile(`[\w-]+(?:(?:[./\\@]+|::)[\w-]+)+`)

func (s *search) fileNames(files []*document) fileNames {
	names := fileNames{
		byStem:    map[string][]*document{},
		libraries: project.NewLibraryFolders(s.host.Conventions().LibraryFolders),
	}
	for _, d := range files {
		name := strings.TrimSuffix(path.Base(d.Path), path.Ext(d.Path))
		names.byStem[name] = append(names.byStem[name], d)
	}
	return names
}

// namedIn gives each file that some lines name 1 over the number of files that its name may mean.
func (n fileNames) namedIn(lines []string) map[*document]float64 {
	named := map[*document]float64{}
	names := qualifiedName.FindAllString(strings.Join(lines, "\n"), -1)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		files := n.meantBy(name)
		for _, d := range files {
			named[d] = max(named[d], 1/float64(len(files)))
		}
	}
	return named
}

// meantBy gives the files whose paths agree with the most parts of a name in a row, if that is two or more. A
// path in an installed library must agree from that library's name on.
func (n fileNames) meantBy(name string) (files []*document) {
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(`./\:`, r) })
	imported := n.libraries.ImportPath("/" + strings.ReplaceAll(name, `\`, "/"))
	most := 2
	for last, part := range parts {
		for _, d := range n.byStem[part] {
			if imported != "" && !strings.HasSuffix("/"+d.Path, "/"+imported) {
				continue
			}
			agreeing := agreement(d.Path, parts, last)
			if agreeing > most {
				most = agreeing
				files = nil
			}
			if agreeing == most {
				files = append(files, d)
			}
		}
	}
	return files
}

// agreement counts the parts that agree with a path, if that at an index is the file's name.
func agreement(file string, parts []string, index int) (count int) {
	extension := path.Ext(file)
	own := strings.Split(strings.TrimSuffix(file, extension), "/")
	for count <= index && count < len(own) && parts[index-count] == own[len(own)-1-count] {
		count++
	}
	if index+1 < len(parts) && "."+parts[index+1] == extension {
		count++
	}
	return count
}

// noteNamedTests tells of the files that the prose names and that count as tests, which they may not be.
func (s *search) noteNamedTests() {
	const mostNotes = 3
	named := s.fileNames(s.tests).namedIn(slices.Concat(s.issue.title, s.issue.prose))
	var notes []string
	for _, d := range s.tests {
		if named[d] == 1 {
			notes = append(
				notes,
				fmt.Sprintf("%s, which the report names, is named like a test and so is not ranked.", d.Path),
			)
		}
	}
	s.result.Notes = append(s.result.Notes, notes[:min(mostNotes, len(notes))]...)
}

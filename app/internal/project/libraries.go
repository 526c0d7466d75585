package project

import "regexp"

// LibraryFolders each match a path up to the end of its last folder of installed libraries.
type LibraryFolders []*regexp.Regexp

// NewLibraryFolders takes the expressions of plugins' manifests, which have been checked.
func NewLibraryFolders(expressions []string) (folders LibraryFolders) {
	for _, expression := range expressions {
		folders = append(folders, regexp.MustCompile(`(?i)^.*/(?:`+expression+`)/`))
	}
	return folders
}

// ImportPath gives the rest of a path after the innermost folder of libraries, or "" if it is in none.
func (folders LibraryFolders) ImportPath(name string) string {
	start := 0
	for _, folder := range folders {
		start = max(start, len(folder.FindString(name)))
	}
	if start == 0 {
		return ""
	}
	return name[start:]
}

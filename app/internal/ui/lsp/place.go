package lsp

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/source"
)

// place is a file's position in its project.
type place struct {
	// root is the top of its project, and name leads from there, with slashes.
	root, name string
	// folder is the editor's open folder that holds it, or else the root.
	folder string
	// isOutside means that the editor has folders open, and none holds it.
	isOutside bool
}

func (s *Server) changeFolders(added, removed []workspaceFolder) {
	for _, folder := range removed {
		s.folders = slices.DeleteFunc(
			s.folders,
			func(open string) bool { return open == realFolder(folder.URI.path()) },
		)
	}
	for _, folder := range added {
		if path := folder.URI.path(); path != "" {
			s.folders = append(s.folders, realFolder(path))
		}
	}
}

// realFolder leaves a folder that does not exist yet as it is.
func realFolder(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func isInside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// placeOf takes the nearest folder with .bugmap or .git for the project, as a scan does.
func (s *Server) placeOf(path string) (at place) {
	for _, folder := range s.folders {
		if isInside(folder, path) && len(folder) > len(at.folder) {
			at.folder = folder
		}
	}
	at.isOutside = at.folder == "" && len(s.folders) > 0
	for folder := filepath.Dir(path); at.root == "" && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if exists(filepath.Join(folder, ".git")) ||
			!s.options.Workspace.Disregard && exists(filepath.Join(folder, ".bugmap")) {
			at.root = folder
		}
	}
	at.root = cmp.Or(at.root, at.folder, filepath.Dir(path))
	if !isInside(at.root, at.folder) {
		at.folder = at.root
	}
	at.name = core.NameIn(at.root, path)
	return at
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// isOnDisk reports whether the file on the disk has this text. It reads none outside the open folders, where a link may
// have led.
func (at place) isOnDisk(file *source.File) bool {
	if at.isOutside {
		return false
	}
	content, err := source.Location{Root: at.root, Name: at.name}.Bytes()
	return err == nil && source.New(at.name, content).Text == file.Text
}

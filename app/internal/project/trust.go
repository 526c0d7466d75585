package project

import (
	"os"
	"slices"
)

// Trust is the user's list of the projects whose tests may be run. It is kept in their own folder, Home, so that no
// project can mark itself as trusted.
type Trust struct{ Home string }

type trustFile struct {
	Version  int      `json:"version"`
	Projects []string `json:"projects"`
}

func (t Trust) stored() Stored { return Stored{Root: t.Home, Name: "trusted.json", Version: 1} }

// Has reports whether the project at root is trusted.
func (t Trust) Has(root string) (bool, error) {
	var file trustFile
	err := t.stored().Read(&file)
	return slices.Contains(file.Projects, root), err
}

// Set trusts a project, or takes that back.
func (t Trust) Set(root string, trusted bool) error {
	if err := os.MkdirAll(t.Home, 0o700); err != nil {
		return err
	}
	file := trustFile{Version: 1}
	if err := t.stored().Read(&file); err != nil {
		return err
	}
	file.Projects = slices.DeleteFunc(file.Projects, func(other string) bool { return other == root })
	if trusted {
		file.Projects = append(file.Projects, root)
	}
	return t.stored().Write(file)
}

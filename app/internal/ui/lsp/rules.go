package lsp

import (
	"fmt"

	"bugmap/app/internal/core"
	"bugmap/app/internal/source"
)

// rules are what people have decided about one file's project.
type rules struct {
	place
	decisions []core.Decision
	project   *core.Project
}

// rulesAt reads them afresh, and the caller closes their project. Its error is core.Skipped for a file that is to have
// no hints.
func (s *Server) rulesAt(at place) (r rules, err error) {
	r.place = at
	workspace := s.workspaceAt(at)
	if at.isOutside {
		return r, core.Skipped{Skip: source.Skip{Path: at.name, Detail: "it is outside the open folders"}}
	}
	if err := s.core.CheckScanned(workspace, at.name); err != nil {
		return r, err
	}
	r.project, err = s.core.OpenProject(workspace)
	if err != nil {
		return r, err
	}
	r.decisions, _, err = workspace.Decided(s.Notify)
	if err != nil {
		s.Notify(fmt.Sprintf("hints go on without a file of decisions: %v", err))
	}
	return r, nil
}

func (s *Server) workspaceAt(at place) core.Workspace {
	workspace := s.options.Workspace
	workspace.Root = at.root
	return workspace
}

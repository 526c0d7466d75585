package lsp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bugmap/app/internal/locate"
	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// rules are what people have decided about one file's project.
type rules struct {
	place
	decisions []project.Decision
	minScore  float64
	unit      sdk.Unit
	context   locate.Context
}

// rulesAt reads them afresh. Its error is locate.Skipped for a file that is to have no hints.
func (s *Server) rulesAt(at place) (rules, error) {
	r, workspace := rules{place: at, unit: sdk.ByLine, context: locate.FunctionContext}, s.workspaceAt(at)
	if at.isOutside {
		return r, locate.Skipped{Skip: source.Skip{Path: at.name, Detail: "it is outside the open folders"}}
	}
	skip, err := workspace.PassesOver(at.name, func(name string) bool { return s.options.Plugins.ForFile(name) != nil }, s.Notify)
	if err != nil {
		return r, err
	} else if skip.Reason != "" {
		return r, locate.Skipped{Skip: source.Skip{Path: at.name, Detail: fmt.Sprintf("a scan passes over %s (%s)", skip.Path, skip.Note())}}
	}
	settings, err := workspace.Config(s.Notify)
	if err != nil {
		return r, err
	}
	for _, setting := range settings {
		if !r.set(setting.Name, strings.ToLower(setting.Value)) {
			return r, fmt.Errorf("%s cannot set %s to %s", setting.File, setting.Name, setting.Value)
		}
	}
	if r.decisions, _, err = workspace.Decided(s.Notify); err != nil {
		s.Notify(fmt.Sprintf("hints go on without a file of decisions: %v", err))
	}
	return r, nil
}

func (s *Server) workspaceAt(at place) project.Workspace {
	workspace := s.options.Workspace
	workspace.Root = at.root
	return workspace
}

// set passes over top and fail-on, which are about a whole scan's list.
func (r *rules) set(name, value string) (isValid bool) {
	switch name {
	case "min-score":
		var err error
		r.minScore, err = strconv.ParseFloat(value, 64)
		return err == nil && r.minScore >= 0 && r.minScore <= 1
	case "unit":
		r.unit = sdk.Unit(value)
		return slices.Contains([]sdk.Unit{sdk.ByLine, sdk.ByStatement, sdk.ByBlock, sdk.ByFunction}, r.unit)
	case "context":
		r.context = locate.Context(value)
		return r.context == locate.FunctionContext || r.context == locate.FileContext
	}
	return true
}

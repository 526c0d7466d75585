package web

import (
	"context"

	"bugmap/app/internal/core"
)

// Copy is a finding that has near-copies.
type Copy struct {
	Path        string `json:"path"`
	Line        int    `json:"line"`
	Fingerprint string `json:"fingerprint"`
}

// Families gives the groups of the model's findings that are near-copies of each other, each with its best first.
func (a *App) Families(context.Context, struct{}) ([][]Copy, error) {
	p, err := a.current()
	if err != nil {
		return nil, err
	}
	byPath := locked(a, func() map[string][]core.Finding {
		byPath := map[string][]core.Finding{}
		for path, e := range p.files {
			for _, f := range e.Findings {
				byPath[path] = append(byPath[path], *f.placed)
			}
		}
		return byPath
	})
	families := [][]Copy{}
	for _, family := range core.Families(byPath) {
		copies := make([]Copy, len(family))
		for i, f := range family {
			copies[i] = Copy{f.Path, f.Line.Line, f.Fingerprint}
		}
		families = append(families, copies)
	}
	return families, nil
}

package testrun

import (
	"path"
	"slices"
	"strings"

	"bugmap/app/internal/project"
)

// isKeptBetweenRuns matches the files and folders in which a run may leave what it likes: tools' own, and all in the
// folder of a suite that builds there.
func (h *Harness) isKeptBetweenRuns(name string) bool {
	base := path.Base(name)
	return project.IsToolFolder(base) || base == "node_modules" || slices.ContainsFunc(h.Drivers, func(d *Driver) bool {
		folder := path.Clean(d.Folder)
		return !d.buildsElsewhere && (folder == "." || name == folder || strings.HasPrefix(name, folder+"/"))
	})
}

// reset undoes what the last run wrote into the copy.
func (h *Harness) reset() error {
	removed, restored, err := h.box.Reset()
	h.hasLeftovers = h.hasLeftovers || len(removed)+len(restored) > 0
	for _, name := range restored {
		h.markChanged(name)
	}
	return err
}

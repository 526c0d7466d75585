package corpus

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// Original is source that is taken to be right.
type Original struct {
	// Location is read only if a mutant is made of it.
	Location source.Location
	Plugin   *plugins.Plugin
	// Project and Group pass to its mutants.
	Project, Group string
}

// Originals gives the fixed texts of a bug set, or the source files under any other path, tests aside. It
// also counts what it skipped. Each file is a group, so that a split keeps its mutants together.
func Originals(ctx context.Context, path string, host *plugins.Host) (originals []Original, skipped int, err error) {
	add := func(name string, original Original) {
		original.Plugin = host.ForFile(name)
		if original.Plugin != nil && !project.LooksLikeTestCode(name) {
			originals = append(originals, original)
		} else {
			skipped++
		}
	}
	if strings.HasSuffix(strings.TrimSuffix(strings.ToLower(path), ".zst"), ".jsonl") {
		bugs, err := ReadSet(path)
		for _, bug := range bugs {
			if bug.Fixed == "" {
				skipped++
				continue
			}
			add(
				FileName(bug.Language, host),
				Original{
					Location: source.Location{Path: bug.ID, Text: bug.Fixed},
					Project:  bug.Project,
					Group:    bug.Group,
				},
			)
		}
		return originals, skipped, err
	}
	listing, err := project.List(ctx, []string{path}, func(name string) bool { return host.ForFile(name) != nil })
	for _, location := range listing.Files {
		// The folders above path are not the project's, so their names say nothing of its tests.
		add(
			cmp.Or(filepath.ToSlash(location.Name), filepath.Base(path)),
			Original{Location: location, Project: projectOf(path), Group: location.Path},
		)
	}
	return originals, skipped + len(listing.Skipped), err
}

package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/source"
)

// indexes say what git tracks. A repository's index is read when a walk first meets something there that a rule
// ignores, or an empty folder.
type indexes struct {
	// project is the top of the project, or "" to take the folder that the user named for it.
	project string
	byTop   map[string]vcs.Tracked
	// folders hold the indexes that were read, and notes describe those that could not be.
	folders, notes []string
}

// tracks reports whether the repository at top, which may be "", tracks a file, or anything in a folder.
func (x *indexes) tracks(ctx context.Context, top string, at source.Location) bool {
	return top != "" && x.indexOf(ctx, top, at).Has(NameIn(top, realPath(at)))
}

// isSubmodule is for a folder, which the index lists only if it is one.
func (x *indexes) isSubmodule(ctx context.Context, top string, folder source.Location) bool {
	_, err := os.Lstat(filepath.Join(top, ".gitmodules"))
	return top != "" && err == nil && x.indexOf(ctx, top, folder).Lists(NameIn(top, realPath(folder)))
}

func (x *indexes) indexOf(ctx context.Context, top string, at source.Location) vcs.Tracked {
	if _, isRead := x.byTop[top]; !isRead {
		x.read(ctx, top, cmp.Or(x.project, at.Root))
	}
	return x.byTop[top]
}

func (x *indexes) read(ctx context.Context, top, project string) {
	if x.byTop == nil {
		x.byTop = map[string]vcs.Tracked{}
	}
	tracked, err := vcs.ReadTracked(ctx, top, project)
	x.byTop[top] = tracked
	switch {
	case err == nil:
		x.folders = append(x.folders, tracked.Folder)
	case !errors.Is(err, vcs.ErrNoRepository): // a stray .git tracks nothing
		x.notes = append(
			x.notes,
			fmt.Sprintf("files that match a .gitignore are left out even if git tracks them: %v", err),
		)
	}
}

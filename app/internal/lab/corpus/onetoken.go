package corpus

import (
	"context"

	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair/slips"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// mostOneTokenFiles leaves out the commits that rename something everywhere.
const mostOneTokenFiles = 3

// OneTokenFixes mines a whole history for the files in which a fix changes one word or symbol of a function's logic,
// and nothing else. Each bug is a whole file.
func OneTokenFixes(
	ctx context.Context,
	folder string,
	host *plugins.Host,
	notice func(message string),
) (bugs []Bug, err error) {
	seen := map[string]bool{}
	err = vcs.Walk(ctx, folder, func(commit vcs.Commit) (bool, error) {
		changes, _, err := ChangesOfFix(ctx, commit, host)
		if err != nil || len(changes) > mostOneTokenFiles {
			return true, err
		}
		for _, change := range changes {
			before, after, err := change.Contents(minedFileLimit)
			if err != nil {
				return false, err
			}
			p := pairOf(before, after)
			plugin := host.ForFile(change.Path)
			line, err := OneTokenLine(ctx, plugin, p.before, p.after)
			if err != nil {
				return true, skipFailure(err, commit, notice)
			}
			if line == 0 || seen[p.before.Line(line)] {
				continue
			}
			seen[p.before.Line(line)] = true
			bugs = append(bugs, Bug{
				ID: commit.ID + ":" + change.Path, Language: plugin.Manifest().Language, Project: projectOf(folder),
				Unit: "file", Buggy: p.before.Text, Fixed: p.after.Text, FaultyLines: []int{line},
			})
		}
		return true, nil
	})
	return bugs, err
}

// OneTokenLine gives the line where a fix changes one word or symbol of a function's logic, or 0 if it is another kind.
func OneTokenLine(ctx context.Context, plugin *plugins.Plugin, buggy, fixed *source.File) (int, error) {
	at, isOneToken := slips.OneTokenChange(buggy.Text, fixed.Text)
	if !isOneToken {
		return 0, nil
	}
	outline, err := plugin.Outline(ctx, []byte(buggy.Text))
	if err != nil || !slips.NewCode(buggy, outline).IsInLogic(at) {
		return 0, err
	}
	return buggy.LineAt(at.Start), nil
}

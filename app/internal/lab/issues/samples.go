package issues

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// WithSamples is [FromHistory] for fixes of one file that come with a test. Their reports have the form of many real
// ones: a title, which is the fix's subject, and a code sample, which is what it adds to the tests.
func WithSamples(ctx context.Context, clone string, host *plugins.Host, most int) (cases []Case, err error) {
	const mostPatchBytes, fewestLines, mostLines = 3500, 2, 40
	err = eachFix(ctx, clone, host, func(c Case, changes []vcs.Change) (bool, error) {
		if len(changes) != 1 || len(c.Patch) > mostPatchBytes {
			return true, nil
		}
		sample, err := addedTestLines(ctx, c.fix, host)
		if len(sample) >= fewestLines {
			sample = sample[:min(len(sample), mostLines)]
			c.ID += "-sample"
			c.Report = c.fix.Subject + "\n```\n" + strings.Join(sample, "\n") + "\n```\n"
			cases = append(cases, c)
		}
		return len(cases) < most, err
	})
	return cases, err
}

// notInSample matches a blank line, a comment, a decorator or a test's header, which says more than a reporter knows.
var notInSample = regexp.MustCompile(`^\s*($|#|//|@|def test|func Test)`)

func addedTestLines(ctx context.Context, fix vcs.Commit, host *plugins.Host) (added []string, err error) {
	changes, err := fix.Changes(ctx)
	if err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, func(change vcs.Change) bool {
		return !project.LooksLikeTestCode(change.Path) || host.ForFile(change.Path) == nil
	})
	for _, change := range changes {
		before, after, err := change.Contents(source.SizeLimit)
		if err != nil {
			return nil, err
		}
		unmatched := map[string]int{}
		for line := range strings.SplitSeq(before, "\n") {
			unmatched[line]++
		}
		for line := range strings.SplitSeq(after, "\n") {
			unmatched[line]--
			if unmatched[line] < 0 && !notInSample.MatchString(line) {
				added = append(added, line)
			}
		}
	}
	return added, nil
}

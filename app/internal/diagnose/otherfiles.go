package diagnose

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/project"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// Where no change of source makes the tests fail, a change of another file may: of data, of a template or of a test.
// This file puts such files back whole, and runs the failing tests. A deleted file is not put back, as a build may keep
// its copy of it afterwards.

// mostOtherFiles is how many files of each kind are put back. More are a sign of generated files.
const mostOtherFiles = 200

// formerFiles has the contents of some files at a commit, by path.
type formerFiles map[string][]byte

// otherChanges are the files of a commit that changedFiles leaves out.
type otherChanges struct {
	// data has the changed files that are neither source nor tests.
	data formerFiles
	// tests has those that lose or change a line. One that only gains lines asks for nothing that the old one forbids.
	tests formerFiles
	// deleted has those that a failure's message names, with no contents.
	deleted formerFiles
}

// addOtherChanges reports whether it found files that make a test fail. The lines of those that are text become suspects.
func (c *collector) addOtherChanges(ctx context.Context, base Base) (isFound bool, err error) {
	changes, err := c.otherChangesSince(base.Snapshot)
	if err != nil {
		return false, err
	}
	if len(changes.deleted) > 0 {
		c.facts.Doubts.Add("%s delete or move %s, which a failure names.", base.Changes, changes.deleted.names())
		return true, nil
	}
	breaking, err := c.findBreakingFiles(ctx, changes.data, base.Changes)
	if err != nil {
		return false, err
	}
	if len(breaking) > 0 {
		return true, c.addBreakingFiles(ctx, breaking, base.Changes)
	}
	breaking, err = c.findBreakingFiles(ctx, changes.tests, base.Changes)
	if len(breaking) > 0 {
		c.facts.Caveats.Add(
			"%s rewrite %s, and a failing test passes with the old text. The new text is taken to be right.",
			base.Changes,
			breaking.names(),
		)
	}
	return len(breaking) > 0, err
}

func (f formerFiles) names() string {
	const most = 3
	names := slices.Sorted(maps.Keys(f))
	if len(names) > most {
		names = append(names[:most], english.Plural(len(f)-most, "other file", ""))
	}
	return english.WordSeries(names, "and")
}

func (c *collector) otherChangesSince(commit *vcs.Snapshot) (otherChanges, error) {
	defer commit.Close()
	changes := otherChanges{formerFiles{}, formerFiles{}, formerFiles{}}
	for _, name := range commit.Files() {
		if project.IsInDependency(name) {
			continue
		}
		isTest := c.facts.isTestFile(name) || !c.isSource(name) && project.LooksLikeTestCode(name)
		now, err := c.content(name)
		if errors.Is(err, fs.ErrNotExist) && c.isNamedAsMissing(name) {
			changes.deleted[name] = nil
		}
		if err != nil || !isTest && (c.isSource(name) || c.isUnreadProse(name)) {
			continue
		}
		before, same, err := commit.Before(name, now)
		switch {
		case err != nil:
			return changes, err
		case same || len(before) == 0 || hasSameText(before, now): // a file that is too large gives nothing
		case !isTest:
			changes.data[name] = before
		case losesLines(before, now):
			changes.tests[name] = before
		}
	}
	return changes, nil
}

// isNamedAsMissing reports whether a failure tells of something missing that is called as a file is.
func (c *collector) isNamedAsMissing(name string) bool {
	called := path.Base(name)
	if c.isSource(name) {
		called = source.Stem(name)
	}
	return slices.ContainsFunc(c.facts.TestsAt(c.facts.Failing), func(t *Test) bool {
		message := firstLine(t.Message)
		isMissing := c.tellsOfSomethingMissing(message) || strings.Contains(strings.ToLower(message), "no such file")
		return isMissing && regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(called)+`($|[^\w/\\])`).MatchString(message)
	})
}

// isUnreadProse is for a document that no suspect file names. A run without its changes would cost a build for nothing.
func (c *collector) isUnreadProse(name string) bool {
	if !project.IsProse(name) {
		return false
	}
	for _, f := range c.facts.Files {
		if strings.Contains(f.Text, path.Base(name)) {
			return false
		}
	}
	return true
}

// hasSameText is true of a checkout that differs from its commit in line ends alone.
func hasSameText(a, b []byte) bool { return source.New("", a).Text == source.New("", b).Text }

func losesLines(before, now []byte) bool {
	hunks, _ := patch.Hunks(source.New("", before), source.New("", now))
	return slices.ContainsFunc(hunks, func(h patch.Hunk) bool { return h.Deleted > 0 })
}

// findBreakingFiles gives none unless a failing test passes with all the files as they were. It then leaves out each
// that is not needed for that, while there is time.
func (c *collector) findBreakingFiles(ctx context.Context, files formerFiles, name string) (_ formerFiles, err error) {
	if len(files) == 0 {
		return nil, nil
	}
	if len(files) > mostOtherFiles {
		c.notes.Add("%s alter %d data or test files, which are too many to try without.", name, len(files))
		return nil, nil
	}
	started := c.Now()
	ends := c.endOfNarrowing()
	defer func() {
		c.facts.Spent += c.Now().Sub(started)
		err = cmp.Or(err, c.runner.Edit(nil))
	}()
	c.ShowProgress("Running the failing tests with other files as they were", 0, 0)
	broken, err := c.passingWith(ctx, files, c.facts.TestsAt(c.facts.Failing))
	if len(broken) == 0 || err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if len(files) == 1 {
			break
		}
		if c.Now().After(ends) {
			c.notes.Add(
				"%s were not narrowed down to the fewest files in time. A larger --budget may leave fewer.",
				name,
			)
			break
		}
		rest := maps.Clone(files)
		delete(rest, file)
		passing, err := c.passingWith(ctx, rest, broken)
		if err != nil {
			return nil, err
		}
		if len(passing) == len(broken) {
			files = rest
		}
	}
	return files, nil
}

func (c *collector) passingWith(ctx context.Context, files formerFiles, tests []*Test) (passing []*Test, err error) {
	err = c.runEdited(ctx, files, tests, func(test *Test, result sdk.Result) {
		if result.Outcome == sdk.Passed {
			passing = append(passing, test)
		}
	})
	return passing, err
}

// addBreakingFiles narrows the files down to hunks if they may all be suspects, and else names them.
func (c *collector) addBreakingFiles(ctx context.Context, files formerFiles, name string) error {
	var changed []*changedFile
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if f := c.open(ctx, file); f != nil {
			changed = append(changed, c.compare(ctx, f, files[file]))
		}
	}
	var breaking []hunk
	if len(changed) == len(files) {
		var err error
		breaking, err = c.findBreakingHunks(ctx, changed, name)
		if err != nil {
			return err
		}
	}
	if len(breaking) == 0 || !c.addChangedFiles(changed, breaking) {
		c.facts.Doubts.Add("%s alter %s, and a failing test passes when that is undone.", name, files.names())
	}
	return nil
}

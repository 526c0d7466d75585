package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// narrowingShare is the part of the budget that the search among changes may take.
const narrowingShare = 1.0 / 3

// hunk is one change of a file.
type hunk struct {
	file *changedFile
	patch.Hunk
}

// narrowing searches for the fewest hunks that make tests fail, by delta debugging (Zeller, 1999).
type narrowing struct {
	*collector
	all []hunk
	// broken are the failing tests that pass without any of the hunks.
	broken []*Test
	ends   time.Time
}

func (c *collector) endOfNarrowing() time.Time {
	return c.Now().Add(time.Duration(narrowingShare*float64(c.Budget)) - c.facts.Spent)
}

// findBreakingHunks gives none unless a failing test passes without all the changes, whose name is for the notes.
func (c *collector) findBreakingHunks(ctx context.Context, files []*changedFile, name string) (_ []hunk, err error) {
	started := c.Now()
	n := narrowing{collector: c, ends: c.endOfNarrowing()}
	for _, f := range files {
		for _, h := range f.hunks {
			if !f.touchesTests(h) {
				n.all = append(n.all, hunk{f, h})
			}
		}
	}
	if len(n.all) == 0 {
		return nil, nil
	}
	defer func() {
		c.facts.Spent += c.Now().Sub(started)
		err = cmp.Or(err, c.runner.Edit(nil))
	}()
	c.ShowProgress("Running the failing tests without the recent changes", 0, 0)
	err = n.runWith(ctx, nil, c.facts.TestsAt(c.facts.Failing), func(test *Test, result sdk.Result) {
		if result.Outcome == sdk.Passed {
			n.broken = append(n.broken, test)
		}
	})
	if err != nil {
		return nil, err
	}
	if len(n.broken) == 0 {
		return nil, nil
	}
	breaking, isFewest, err := n.narrowAll(ctx)
	note := fmt.Sprintf("%s make %s fail.", name, english.Plural(len(n.broken), "test", ""))
	if len(n.all) > 1 {
		note += fmt.Sprintf(" That takes %d of their %d hunks.", len(breaking), len(n.all))
	}
	c.notes.Add("%s", note)
	if !isFewest && err == nil {
		c.notes.Add("Time ran out while narrowing down the hunks. A larger --budget may leave fewer.")
	}
	return breaking, err
}

// narrowAll goes on among the other hunks for as long as they break the tests too, as two faults may each do alone.
func (n *narrowing) narrowAll(ctx context.Context) (breaking []hunk, isFewest bool, err error) {
	for left := n.all; ; {
		found, isFewest, err := n.narrow(ctx, left)
		breaking = append(breaking, found...)
		left = slices.DeleteFunc(slices.Clone(left), func(h hunk) bool { return slices.Contains(found, h) })
		if err != nil || !isFewest || len(left) == 0 || n.Now().After(n.ends) {
			return breaking, isFewest, err
		}
		stillBreaks, err := n.breaks(ctx, left)
		if err != nil || !stillBreaks {
			return breaking, true, err
		}
	}
}

// narrow drops ever smaller parts of some hunks, as long as the tests fail in the same way without them.
func (n *narrowing) narrow(ctx context.Context, hunks []hunk) (breaking []hunk, isFewest bool, err error) {
	breaking = hunks
	for size := len(breaking); size > 1; {
		size = (min(size, len(breaking)) + 1) / 2
		// From the end, so that a use of a new name goes before its definition.
		for end := len(breaking); end > 0 && len(breaking) > 1; end -= size {
			if n.Now().After(n.ends) {
				return breaking, false, nil
			}
			rest := slices.Concat(breaking[:max(end-size, 0)], breaking[end:])
			if len(rest) == 0 {
				continue
			}
			stillBreaks, err := n.breaks(ctx, rest)
			if err != nil {
				return nil, false, err
			}
			if stillBreaks {
				breaking = rest
			}
		}
	}
	return breaking, true, nil
}

// breaks reports whether the broken tests all fail as they do now, with only some of the hunks. Another failure is no
// proof, as a hunk may need one that was left out.
func (n *narrowing) breaks(ctx context.Context, kept []hunk) (bool, error) {
	same := 0
	err := n.runWith(ctx, kept, n.broken, func(test *Test, result sdk.Result) {
		if result.Outcome == test.Outcome && (!test.Steady || sameButForPlaces(result, test.Result)) {
			same++
		}
	})
	return same == len(n.broken), err
}

var lineNumber = regexp.MustCompile(`\.\w+(:\d+)+|line \d+`)

// sameButForPlaces compares two failures. Taking a hunk back moves the lines that a message may name.
func sameButForPlaces(a, b sdk.Result) bool {
	return lineNumber.ReplaceAllString(testrun.Symptom(a), "") == lineNumber.ReplaceAllString(testrun.Symptom(b), "")
}

// runWith runs tests with all but some hunks taken back.
func (n *narrowing) runWith(ctx context.Context, kept []hunk, tests []*Test, take func(*Test, sdk.Result)) error {
	edits := map[*changedFile][]source.Edit{}
	for _, h := range n.all {
		if !slices.Contains(kept, h) {
			edits[h.file] = append(edits[h.file], h.Revert(h.file.before, h.file.File.File))
		}
	}
	contents := map[string][]byte{}
	for f, own := range edits {
		contents[f.Path] = f.Splice(own...)
	}
	return n.runEdited(ctx, contents, tests, take)
}

// runEdited runs tests with other contents in some files.
func (c *collector) runEdited(
	ctx context.Context,
	contents map[string][]byte,
	tests []*Test,
	take func(*Test, sdk.Result),
) error {
	if err := c.runner.Edit(contents); err != nil {
		return err
	}
	// What a runner has to say of this code does not hold for the user's.
	runner := TestRunner{Runner: c.runner, Hidden: c.Hidden, Notes: new(Notes)}
	planFor := func(own []*Test) sdk.Plan { return sdk.Plan{TestSeconds: CoveredTimeout(own, c.TestTimeout)} }
	return runner.RunTests(ctx, c.facts.Suites, tests, planFor, take)
}

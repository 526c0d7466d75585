package exercise

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// needs finds, by running the tests, which further files a handout must have.
type needs struct {
	*selection
	tested  *TestedProject
	sandbox testrun.Authorization
}

// complete adds those files. When it succeeds, the tests that are handed out have passed with no others.
func (n needs) complete(ctx context.Context) error {
	if err := n.addWhatIsRead(ctx); err != nil {
		return err
	}
	return n.addWhatIsMissed(ctx, n.leftOut())
}

// leftOut gives what a student will not have. They install the dependencies themselves.
func (n needs) leftOut() []string {
	return slices.DeleteFunc(n.contents.with(reasonsToLeaveOut...), func(name string) bool {
		return n.contents[name] == dependency || n.isLinkedTo(name)
	})
}

// isLinkedTo reports whether a link that is handed out leads to a file.
func (n needs) isLinkedTo(name string) bool {
	for link, target := range n.links {
		if target == name && n.contents[link].isHandedOut() {
			return true
		}
	}
	return false
}

// invalidContent is valid in no format of data. It is text, so that prose which is only searched for doctests does not
// count as needed.
var invalidContent = []byte("{[< this is not the data\n")

// addWhatIsRead corrupts files to see which the tests read. Taking them away would not do: a test that goes through
// a folder passes when that is empty, and a missing snapshot is written again.
func (n needs) addWhatIsRead(ctx context.Context) error {
	var candidates, absent []string
	for _, name := range n.leftOut() {
		info, err := os.Stat(filepath.Join(n.folder, name))
		if n.contents[name] == unneeded && err == nil && info.Size() <= handoutLimit {
			candidates = append(candidates, name)
		} else if n.contents[name] != unneeded {
			absent = append(absent, name)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	failure, err := n.try(ctx, absent, candidates)
	if err != nil || failure == "" {
		return err
	}
	if err := n.addWhatIsMissed(ctx, absent); err != nil {
		return err
	}
	absent = slices.DeleteFunc(absent, func(name string) bool { return n.contents[name].isHandedOut() })
	read, err := bisect(n.groups(candidates), func(names []string) (string, error) { return n.try(ctx, absent, names) })
	if err != nil {
		return err
	}
	for _, name := range read {
		if err := n.take(name, neededByTest); err != nil {
			return err
		}
	}
	return nil
}

// addWhatIsMissed runs the tests without some files, and adds those that they cannot do without.
func (n needs) addWhatIsMissed(ctx context.Context, absent []string) error {
	failure, err := n.try(ctx, absent, nil)
	if err != nil || failure == "" {
		return err
	}
	missed, err := bisect(n.groups(absent), func(names []string) (string, error) { return n.try(ctx, names, nil) })
	if err != nil {
		return err
	}
	if len(missed) == 0 {
		return fmt.Errorf("the handout's tests do not pass, and no one file that is left out is the "+
			"cause: add what they need with --include\n%s", failure)
	}
	for _, name := range missed {
		mayBeTaken := slices.Contains([]reason{unneeded, generated, sourceCopy, backup, hiddenHelper}, n.contents[name])
		if mayBeTaken && n.isFile(name) {
			if err := n.take(name, neededByTest); err != nil {
				return err
			}
		}
	}
	if err := n.refuseWithout(missed, failure); err != nil {
		return err
	}
	return n.addWhatIsMissed(
		ctx,
		slices.DeleteFunc(slices.Clone(absent), func(name string) bool { return slices.Contains(missed, name) }),
	)
}

// refuseWithout gives an error if the tests need a file that only the lecturer may add.
func (n needs) refuseWithout(missed []string, failure string) error {
	var withheld, flags []string
	for _, name := range missed {
		switch r := n.contents[name]; {
		case r == hiddenTests:
			return fmt.Errorf("the handout's tests do not run without %s, which is hidden: "+
				"let neither the build, the test command nor another test name it\n%s", name, failure)
		case !r.isHandedOut():
			withheld = append(withheld, fmt.Sprintf("%s (%s)", name, r))
			flags = append(flags, fmt.Sprintf("--include %q", name))
		}
	}
	if len(withheld) == 0 {
		return nil
	}
	return fmt.Errorf(
		"the handout's tests need %s: if students may have that, add %s",
		some(withheld),
		strings.Join(flags, " "),
	)
}

// groups joins the many files of one kind in one folder, or each would cost runs of its own. A file that may be there
// for the hidden tests stays alone, as does one that is left out for what it holds.
func (n needs) groups(names []string) (groups [][]string) {
	const maxTriedAlone = 16
	var kinds []string
	byKind := map[string][]string{}
	for _, name := range names {
		kind := path.Dir(name) + "/*" + path.Ext(name)
		if path.Dir(name) == "." || n.contents[name] != unneeded || n.isForHiddenTests(name) {
			kind = name
		}
		if byKind[kind] == nil {
			kinds = append(kinds, kind)
		}
		byKind[kind] = append(byKind[kind], name)
	}
	for _, kind := range kinds {
		if len(byKind[kind]) > maxTriedAlone {
			groups = append(groups, byKind[kind])
		} else {
			groups = slices.AppendSeq(groups, slices.Chunk(byKind[kind], 1))
		}
	}
	return groups
}

// isForHiddenTests reports whether the hidden tests name a file, or it is named after them.
func (n needs) isForHiddenTests(name string) bool {
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	for hidden, functions := range n.hiddenTexts {
		isNamed := slices.ContainsFunc(functions, func(text string) bool { return strings.Contains(text, stem(name)) })
		if isNamed || strings.Contains(name, stem(hidden)) {
			return true
		}
	}
	return false
}

// bisect gives the files of each group that causes a failure when it is tried alone.
func bisect(groups [][]string, try func(names []string) (failure string, err error)) ([]string, error) {
	if len(groups) == 0 {
		return nil, nil
	}
	failure, err := try(slices.Concat(groups...))
	if err != nil || failure == "" {
		return nil, err
	}
	if len(groups) == 1 {
		return groups[0], nil
	}
	first, err := bisect(groups[:len(groups)/2], try)
	if err != nil {
		return nil, err
	}
	second, err := bisect(groups[len(groups)/2:], try)
	return slices.Concat(first, second), err
}

// try runs the tests that are handed out, in a new copy that lacks some files and has others corrupted. The failure is
// "" if they all pass.
func (n needs) try(ctx context.Context, absent, corrupted []string) (failure string, err error) {
	harness, err := n.openWithout(ctx, absent)
	if err != nil {
		return err.Error(), ctx.Err()
	}
	defer func() { err = errors.Join(err, harness.Close()) }()
	contents := map[string][]byte{}
	for _, name := range corrupted {
		contents[n.scope.outer(name)] = invalidContent
	}
	results, err := harness.RunWith(
		ctx,
		contents,
		nil,
		sdk.Plan{StopAtFailure: true, TestSeconds: n.tested.testSeconds},
	)
	if err != nil {
		return err.Error(), ctx.Err()
	}
	if results.Broken != "" {
		return results.Broken, nil
	}
	if failures := results.Failures(); len(failures) > 0 {
		return failures[0].ID + ": " + failures[0].Message, nil
	}
	for _, test := range n.tested.shown(n.tested.tests) {
		if !results.Passed(test) {
			return test.ID + " did not run", nil
		}
	}
	return "", nil
}

// openWithout copies the project, but for some files and folders. What is handed out of such a folder stays.
func (n needs) openWithout(ctx context.Context, absent []string) (*testrun.Harness, error) {
	isAbsent := map[string]bool{}
	for _, name := range absent {
		isAbsent[name] = true
	}
	isOnTheWay := map[string]bool{}
	for _, name := range n.contents.with(reasonsToHandOut...) {
		for ; name != "."; name = path.Dir(name) {
			isOnTheWay[name] = true
		}
	}
	options := n.sandbox
	options.Notify = nil // the first copy has said it all
	options.Omit = func(file string) bool {
		name, isInside := n.scope.inner(file)
		if !isInside || isOnTheWay[name] {
			return false
		}
		for ; name != "."; name = path.Dir(name) {
			if isAbsent[name] {
				return true
			}
		}
		return false
	}
	return testrun.Open(ctx, n.target.Project, n.target.Suites, options)
}

package cargo

import (
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// test is a test of a program, or a doc test.
type test struct {
	sdk.Test
	// name is what the harness calls it.
	name string
	// target is nil for a doc test.
	target *target
}

// An ID is the source of a test's program, then :: and its name. The source alone is a program with no harness.
func (t *target) test(name string) test {
	found := test{Test: sdk.Test{ID: strings.TrimSuffix(t.source+"::"+name, "::")}, name: name, target: t}
	if t.isIntegration {
		found.File = t.source
	}
	return found
}

// selected gives the tests of the user's command.
func (r *Runner) selected() ([]test, error) { return r.find(r.asked.targets, r.asked.filters) }

// everything gives the usual tests of the command's packages, and any other that it selects.
func (r *Runner) everything() ([]test, error) {
	all, err := r.find(nil, nil)
	if err != nil || r.asked.targets == nil {
		return all, err
	}
	selected, err := r.selected()
	for _, t := range selected {
		if !slices.ContainsFunc(all, func(other test) bool { return other.ID == t.ID }) {
			all = append(all, t)
		}
	}
	return all, err
}

func (r *Runner) find(targetFlags, filters []string) (tests []test, err error) {
	wantsOnlyDocs := targetFlags != nil && r.asked.isOnlyDocs()
	if wantsOnlyDocs {
		targetFlags = []string{"--lib"}
	}
	targets, err := r.build(targetFlags)
	if err != nil || r.broken != "" {
		return nil, err
	}
	if wantsOnlyDocs {
		return r.findDocs(filters)
	}
	for _, t := range targets {
		own, err := r.testsOf(t, filters)
		if err != nil {
			return nil, err
		}
		tests = append(tests, own...)
	}
	if targetFlags != nil {
		return tests, nil
	}
	docs, err := r.findDocs(filters)
	return append(tests, docs...), err
}

func (r *Runner) testsOf(t *target, filters []string) (tests []test, err error) {
	if !t.hasHarness {
		return []test{t.test("")}, nil
	}
	command := t.with([]string{"--list"}, r.asked.harness, filters)
	command.Seconds = 60
	ending, err := r.machine.Run(command)
	for _, name := range parseListing(string(ending.Stdout)) {
		tests = append(tests, t.test(name))
	}
	if tests == nil && !strings.Contains(string(ending.Stdout), "0 tests, ") {
		t.hasHarness = false
		tests = []test{t.test("")}
	}
	return tests, err
}

// named gives the tests with some IDs, and builds only their programs.
func (r *Runner) named(ids []string) (tests []test, err error) {
	if !r.hasTouched {
		if _, err := r.everything(); err != nil {
			return nil, err
		}
	}
	var stale []*target
	for _, id := range ids {
		source, _, _ := strings.Cut(id, "::")
		if t := r.targets[source]; t != nil && !t.isBuilt {
			stale = append(stale, t)
		}
	}
	if stale != nil && r.broken == "" {
		if _, err := r.build(flagsOf(stale)); err != nil {
			return nil, err
		}
	}
	for _, id := range ids {
		source, name, _ := strings.Cut(id, "::")
		if t := r.targets[source]; t != nil {
			tests = append(tests, t.test(name))
			continue
		}
		docs, err := r.allDocs()
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(docs, func(d docTest) bool { return d.id == id }); i >= 0 {
			tests = append(tests, docs[i].test())
		}
	}
	return tests, nil
}

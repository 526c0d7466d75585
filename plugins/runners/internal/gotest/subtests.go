package gotest

import (
	"fmt"
	"slices"

	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

// Each subtest that stands alone costs a process, for coverage and after every edit. Past these the test stays whole.
const (
	subtestLimit        = 300
	failingSubtestLimit = 30
)

// reportWhole reports a top-level test that was not asked for by name. Where it fails in only some of its subtests,
// they take its place, so that the lines of the failing ones can be told from those of the rest.
func (j *job) reportWhole(p *testPackage, b *binary, t *transcript, name string) error {
	whole, found := t.result(p, name)
	if !found {
		return nil
	}
	names, fails := p.splits[name], whole.Outcome == sdk.Failed || whole.Outcome == sdk.Crashed
	results := []sdk.Result{whole}
	if names != nil {
		if parts := t.results(
			p,
			names,
		); len(parts) == len(names) &&
			slices.ContainsFunc(parts, isFailing) == isFailing(whole) {
			results = parts
		}
	} else if fails && !j.edited && !j.plan.StopAtFailure && len(t.parts(name)) > 0 {
		parts, err := j.split(p, b, t, name)
		if err != nil {
			return err
		}
		if parts != nil {
			results = parts
		}
	}
	for _, result := range results {
		j.report(result)
	}
	return nil
}

// split gives the results of a test's subtests, or none if they cannot stand for it.
func (j *job) split(p *testPackage, b *binary, t *transcript, name string) (results []sdk.Result, err error) {
	var names []string
	failing := 0
	for {
		parts := slices.DeleteFunc(t.parts(name), func(part string) bool { return slices.Contains(names, part) })
		for _, result := range t.results(p, parts) {
			if results = append(results, result); isFailing(result) {
				failing++
			}
		}
		if names = append(names, parts...); len(names) > subtestLimit || failing > failingSubtestLimit {
			j.note(
				fmt.Sprintf(
					"%s counts as one test: it has over %d subtests, or over %d that fail.",
					p.id(name),
					subtestLimit,
					failingSubtestLimit,
				),
			)
			return nil, nil
		}
		if len(parts) == 0 || t.timedOut() || !t.wasCutShort(t.byName[name]) {
			break
		}
		// A panic kept the later subtests from running.
		if t, err = j.launch(
			p,
			b,
			[]string{
				"-test.run=" + narrowed(j.asked.run, name),
				"-test.skip=" + either(j.asked.skip, exactly(names...)),
			},
		); err != nil {
			return nil, err
		}
	}
	if failing == 0 || len(names) < 2 {
		return nil, nil
	}
	// Subtests that build on each other, or whose names change, show in the failing ones or in the last.
	for i, result := range results {
		if !isFailing(result) && i < len(results)-1 {
			continue
		}
		if t, err = j.launch(p, b, []string{"-test.run=" + exactly(names[i])}); err != nil {
			return nil, err
		}
		if alone, found := t.result(
			p,
			names[i],
		); !found || alone.Outcome != result.Outcome ||
			alone.Message != result.Message {
			j.note(p.id(name) + " counts as one test: its subtests do not go the same way when run alone.")
			return nil, nil
		}
	}
	p.splits[name] = names
	return results, nil
}

// parts are the subtests of a test, with each that has a failing subtest of its own replaced by its parts in turn.
func (t *transcript) parts(name string) (parts []string) {
	var children []*record
	for _, test := range t.tests {
		if test.name != name && isWithin(test.name, name) &&
			!slices.ContainsFunc(children, func(child *record) bool { return isWithin(test.name, child.name) }) {
			if children = append(children, test); len(children) > subtestLimit {
				break
			}
		}
	}
	for _, child := range children {
		var inner []string
		if child.outcome == sdk.Failed {
			inner = t.parts(child.name)
		}
		if !slices.ContainsFunc(inner, func(part string) bool { return t.byName[part].outcome == sdk.Failed }) {
			inner = []string{child.name}
		}
		parts = append(parts, inner...)
	}
	return parts
}

// results are of those of the names that ran.
func (t *transcript) results(p *testPackage, names []string) (results []sdk.Result) {
	for _, name := range names {
		if t.byName[name] != nil {
			result, _ := t.result(p, name)
			results = append(results, result)
		}
	}
	return results
}

func isFailing(result sdk.Result) bool { return runs.IsFailure(result.Outcome) }

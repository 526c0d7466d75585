package gotest

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// batchSize keeps a pattern of names within the shortest limit on a command line, which is Windows's.
const batchSize = 200

// exactly is a pattern for -test.run or -test.skip that matches these tests or subtests, and no others.
func exactly(names ...string) string {
	patterns := make([]string, len(names))
	for i, name := range names {
		patterns[i] = "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
	}
	return strings.Join(patterns, "|")
}

// runSome runs the first of the names, with as many of the next as can share its process, and says how many that was.
func (j *job) runSome(p *testPackage, b *binary, names []string) (count int, err error) {
	report := func(t *transcript, name string) error {
		if result, found := t.result(p, name); found {
			j.report(result)
		}
		return nil
	}
	for count < min(len(names), batchSize) && names[count] != "" && names[count] == topLevel(names[count]) {
		count++
	}
	if count > 1 {
		return count, j.runTogether(p, b, exactly(names[:count]...), "", names[:count], report)
	}
	t, err := j.launch(p, b, []string{"-test.run=" + exactly(names[0])})
	if err != nil {
		return 0, err
	}
	return 1, report(t, names[0])
}

// runTogether runs what the patterns select in one process, and in another whenever a test takes that down. It hands
// each top-level test to take. The expected tests, if they are known, fail when the binary cannot start.
func (j *job) runTogether(
	p *testPackage,
	b *binary,
	run, skip string,
	expected []string,
	take func(*transcript, string) error,
) error {
	var done []string
	for !j.isOver() {
		flags := []string{"-test.run=" + run, "-test.skip=" + either(skip, exactly(done...))}
		if j.plan.StopAtFailure {
			flags = append(flags, "-test.failfast")
		}
		t, err := j.launch(p, b, flags)
		if err != nil {
			return err
		}
		var started, suspects []string
		for _, test := range t.tests {
			if test.name != topLevel(test.name) || slices.Contains(done, test.name) {
				continue
			}
			if started = append(started, test.name); t.wasCutShort(test) {
				suspects = append(suspects, test.name)
			} else if err := take(t, test.name); err != nil {
				return err
			}
		}
		for _, name := range suspects {
			alone := t
			// The alarm is for the whole process, so a test that it cuts short may only have started late.
			if len(suspects) > 1 || t.timedOut() && len(started) > 1 {
				if j.isOver() {
					return nil
				}
				if alone, err = j.launch(
					p,
					b,
					[]string{"-test.run=" + narrowed(run, name), "-test.skip=" + skip},
				); err != nil {
					return err
				}
			}
			if err := take(alone, name); err != nil {
				return err
			}
		}
		if done = append(done, started...); len(done) == 0 && t.ending.Code != 0 {
			return j.failAtStart(p, t, run, expected, take)
		}
		if t.complete && t.ending.Code != 0 &&
			!slices.ContainsFunc(t.tests, func(r *record) bool { return r.outcome == sdk.Failed }) {
			j.note(
				"The tests of " + p.importPath + " passed, but their process then failed: " + summarise(
					slices.Concat(t.stray, strings.Split(string(t.ending.Stderr), "\n")),
				),
			)
		}
		if t.complete || len(started) == 0 || len(done) == len(expected) {
			break
		}
	}
	return nil
}

// failAtStart fails the tests of a binary that ended in an init function or TestMain.
func (j *job) failAtStart(
	p *testPackage,
	t *transcript,
	run string,
	expected []string,
	take func(*transcript, string) error,
) error {
	if expected == nil {
		top, err := regexp.Compile(topLevel(run))
		for _, d := range p.declared {
			if err != nil || top.MatchString(d.name) {
				expected = append(expected, d.name)
			}
		}
	}
	for _, name := range expected {
		if j.isOver() {
			break
		}
		if err := take(t, name); err != nil {
			return err
		}
	}
	return nil
}

func either(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "|" + b
}

// narrowed selects one top-level test, and keeps what a pattern with no alternatives says of its subtests.
func narrowed(run, name string) string {
	if _, subtests, found := strings.Cut(run, "/"); found && !strings.Contains(run, "|") {
		return exactly(name) + "/" + subtests
	}
	return exactly(name)
}

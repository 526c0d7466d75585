package command

import (
	"fmt"
	"slices"

	"bugmap/plugins/sdk"
)

// runWhole runs the user's command, and reports the wanted tests, or all if none are named.
func (j *job) runWhole(wanted []string) error {
	a, err := j.launchFor(j.command, 1, j.usualSeconds == 0)
	if err != nil {
		return err
	}
	j.first.stabilize(a.cases)
	asOne := testCase{Result: a.resultByExit(sdk.Test{ID: j.wholeID()})}
	if slices.Contains(wanted, asOne.ID) {
		j.report(asOne.Result)
		if wanted = slices.DeleteFunc(
			slices.Clone(wanted),
			func(id string) bool { return id == asOne.ID },
		); len(
			wanted,
		) == 0 {
			return nil
		}
	}
	if j.plan.Coverage && (len(a.lines) == 0 || len(a.cases) > 0) {
		j.noteNoCoverage()
	}
	ran := map[string]sdk.Result{}
	for _, c := range a.cases {
		j.learn(c)
		if ran[c.ID] = c.Result; wanted == nil {
			j.report(c.Result)
		}
	}
	if wanted != nil {
		j.reportWanted(a, ran, wanted)
		return nil
	}
	switch {
	case a.wasCutShort() && !j.failed:
	case len(a.cases) > 0:
		if a.wasCutShort() {
			j.note("The command was cut short, so some tests may have no result: " + asOne.Message)
		} else if a.Code != 0 && !j.failed {
			j.note(fmt.Sprintf("No test failed, but the command ended with status %d: %s", a.Code, asOne.Message))
		}
		return nil
	case j.junit == "":
		j.note(
			"The whole command counts as one test. To tell its tests apart, name the JUnit XML that it writes, " +
				"with --junit.",
		)
	case a.Code != 0:
		j.summary.Broken = a.output() + "\nthe command failed, and wrote no JUnit XML to " + j.junit
		return nil
	default:
		j.note("The whole command counts as one test: it wrote no JUnit XML to " + j.junit + ".")
	}
	j.learn(asOne)
	j.report(asOne.Result)
	return nil
}

func (j *job) reportWanted(a attempt, ran map[string]sdk.Result, wanted []string) {
	found := 0
	for _, id := range wanted {
		if result, ok := ran[id]; ok {
			found++
			j.report(result)
		} else if a.wasCutShort() {
			found++
			result = a.resultByExit(sdk.Test{ID: id, File: j.known[id].File})
			result.Lines = nil
			j.report(result)
		}
	}
	if found == 0 && a.Code != 0 {
		j.summary.Broken = a.output() + fmt.Sprint("\nthe command ended with status ", a.Code)
	}
}

func (r *Runner) learn(c testCase) {
	if _, known := r.known[c.ID]; !known {
		r.order = append(r.order, c.ID)
		r.known[c.ID] = testCase{sdk.Result{Test: c.Test, Outcome: c.Outcome}, c.class, c.name}
	}
}

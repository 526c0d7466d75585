package cli

import (
	"context"
	"strings"
	"testing"
	"time"

	"bugmap/app/internal/core"
	"bugmap/app/internal/score"
	"bugmap/app/internal/ui/web"
)

// registerMarks adds a signal, as a file of its own and a line in each table of weights would.
func registerMarks(t *testing.T) {
	isMarked := func(facts *score.Facts, candidate int) bool {
		return strings.Contains(facts.Candidates[candidate].Code, "hack")
	}
	t.Cleanup(score.Register(&score.Signal{
		Name: "marks", Meaning: "Whether its author called it a hack", Order: 80, Features: []string{"hack"},
		Compute: func(facts *score.Facts) func(int, score.Setter) {
			return func(candidate int, set score.Setter) {
				if isMarked(facts, candidate) {
					set("hack", 1)
				}
			}
		},
		Reason: func(facts *score.Facts, candidate int) string {
			if isMarked(facts, candidate) {
				return "its author called it a hack"
			}
			return ""
		},
	}))
	for _, weights := range []score.Weights{score.TraceWeights, score.ProjectWeights} {
		weights["marks.hack"] = 12
		t.Cleanup(func() { delete(weights, "marks.hack") })
	}
}

func TestANewSignalReachesEveryFrontEnd(t *testing.T) {
	const trace = "Traceback (most recent call last):\n  File \"a.py\", line 2, in mean\nValueError\n"
	enter(t, map[string]string{
		"a.py":      "def mean(values):\n    total = sum(value for value in values if value)\n    hack = 1\n    return total / 2\n",
		"b.py":      "def hack():\n    pass\n",
		"crash.log": trace,
	})
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	if before := scanTested(t, "--trace", "crash.log").Findings[0]; before.Line.Line == 3 ||
		scanTested(t).Findings[0].Path == "b.py" {
		t.Fatalf("the marked code is first without the signal: %+v", before)
	}
	registerMarks(t)

	r := scanTested(t, "--trace", "crash.log")
	if first := r.Findings[0]; first.Line.Line != 3 || first.Tests.Weights["marks"] <= 0 ||
		r.Tests.Signals["marks"] == "" {
		t.Errorf("the JSON has %+v first, with %+v", first, first.Tests)
	}
	if o := run(
		t,
		"scan",
		"--model",
		tiny,
		"--trace",
		"crash.log",
	); !strings.Contains(
		o.stdout,
		"; its author called it a hack",
	) {
		t.Errorf("the terminal has %+v", o)
	}
	if first := scanTested(t).Findings[0]; first.Path != "b.py" ||
		first.ProjectWeight.Why != "its author called it a hack" {
		t.Errorf("with no failure, %+v is first", first)
	}

	why, unfailed := whyInApp(t, trace, "a.py", "b.py")
	if line := unfailed.Lines[0]; line.ProjectWeight == nil || line.ProjectWeight.Why != "its author called it a hack" {
		t.Errorf("with no failure, the app has %+v", line)
	}
	for _, line := range why.Lines {
		isExplained := strings.Contains(line.Tests.Why, "called it a hack") && line.Tests.Weights["marks"] > 0
		if isMarked := line.Line.Line == 3; isExplained != isMarked || (line.Rank == 1) != isMarked {
			t.Errorf("the app has %+v, with %+v", line, line.Tests)
		}
	}
	if why.Signals["marks"] != "Whether its author called it a hack" || len(why.Lines) != 4 {
		t.Errorf("the app has %+v", why)
	}
}

// whyInApp gives what the app's Why panel is drawn from, in a file of the trace and in one outside it.
func whyInApp(t *testing.T, trace, path, other string) (*web.Suspects, *web.Heatmap) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	c := must(core.New(core.Options{Home: t.TempDir(), Engine: core.EngineOptions{Model: tiny}}))
	defer c.Close()
	app := must(web.New(c, core.Workspace{}))
	defer app.Close()
	check(t, app.Open(ctx, "."))
	must(app.Test(ctx, web.TestRequest{NoTests: true, Options: web.TestOptions{Trace: trace}}))
	var update web.Update
	for update.Project == nil || update.Project.Run == nil || update.Project.Run.Phase == "running" ||
		update.Project.Phase != "done" {
		update = must(app.Watch(ctx, update.Cursor))
	}
	return must(app.Suspects(ctx, path)), must(app.Inspect(ctx, web.Subject{Path: other}))
}

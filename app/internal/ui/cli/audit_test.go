package cli

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
)

// function has one line so long that even a random model finds it the hottest. Its signs spell a hash of the name,
// so that no two functions are near-copies.
func function(name string) string {
	signs := strings.NewReplacer("0", "+", "1", "-").Replace(fmt.Sprintf("%012b", crc32.ChecksumIEEE([]byte(name))>>20))
	return fmt.Sprintf(
		"def %s(v):\n    w = v\n    return sum(w) / (len(w) - 1) + max(w) * %smin(w) - len(%q)\n\n\n",
		name,
		signs,
		name,
	)
}

// enterAudited moves to a project of the given files. It keeps the user's cache of compiled plugins.
func enterAudited(t *testing.T, files map[string]string) {
	t.Helper()
	t.Setenv("BUGMAP_PLUGINS", t.TempDir())
	t.Setenv("BUGMAP_DISABLE", "vulkan,gl")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Chdir(t.TempDir())
	save(t, files)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, files map[string]string) {
	t.Helper()
	for name := range files {
		check(t, os.MkdirAll(filepath.Dir(name), 0o700))
	}
	writeAll(t, files)
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	check(t, err)
	return string(content)
}

func scanTiny(t *testing.T, args ...string) outcome {
	return run(t, append([]string{"scan", "--model", tiny, "--probe", "none"}, args...)...)
}

func audited(t *testing.T, args ...string) report.Report {
	t.Helper()
	return scanTiny(t, append(args, "--format", "json")...).report(t)
}

func (o outcome) want(t *testing.T, exit int, message string) {
	t.Helper()
	if o.exit != exit || !strings.Contains(o.stderr, message) {
		t.Errorf("want exit %d with %q, got %d with %q", exit, message, o.exit, o.stderr)
	}
}

// wantFunctions takes names in order, each with any status after a colon.
func wantFunctions(t *testing.T, findings []report.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, strings.TrimSuffix(f.Function+":"+string(f.Status), ":"))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("want %q, got %q", want, got)
	}
}

// triageOf gives the file that the app would write for verdicts by function.
func triageOf(t *testing.T, findings []report.Finding, verdicts map[string]project.Verdict, comment string) string {
	t.Helper()
	var decisions []project.Decision
	for _, f := range findings {
		if verdict := verdicts[f.Function]; verdict != "" {
			decisions = append(
				decisions,
				project.Decision{Fingerprint: f.Fingerprint, Path: f.Path, Verdict: verdict, Comment: comment},
			)
		}
	}
	content, err := json.Marshal(map[string]any{"version": 1, "decisions": decisions})
	check(t, err)
	return string(content)
}

func TestAProjectsSettingsYieldToFlagsAndCanBeDisregarded(t *testing.T) {
	enterAudited(t, map[string]string{
		"a.py": function(
			"a",
		) + function(
			"b",
		) + "# bugmap:ignore checked by hand\n" + function(
			"c",
		),
		"gen/d.py":            function("d"),
		".bugmap/config.toml": "\ufeffversion = 1\r\n\r\nTop = 1\r\nfail_on = \"ANY\"\r\n",
		".bugmap/ignore":      "\ufeff# generated\r\ngen/\r\n",
	})
	o := scanTiny(t, "--format", "json")
	o.want(t, exitUnmet, "--fail-on any is met by 1 of")
	r := o.report(t)
	if wantFunctions(t, r.Audit.Suppressed, "c"); r.Audit.Ranked != 2 ||
		r.Audit.Suppressed[0].Suppression != "checked by hand" {
		t.Errorf("%+v", r.Audit)
	}
	if !strings.Contains(fmt.Sprintf("%#v", r.Skipped), `Path:"gen", Reason:"ignored"`) {
		t.Errorf("the ignored folder is not told of: %v", r.Skipped)
	}
	o = scanTiny(t, "--format", "json", "--top", "0", "--fail-on", "none")
	o.want(t, exitDone, "")
	wantFunctions(t, o.report(t).Findings, "a", "b")
	scanTiny(t, "--min-score", "1").want(t, exitDone, "")

	o = scanTiny(t, "--format", "json", "--no-project-config")
	o.want(t, exitDone, "")
	wantFunctions(t, o.report(t).Findings, "a", "b", "c", "d")

	for want, config := range map[string]string{
		"line 1": "top = ", "top = -1: give a whole number": "top = -1", "only version 1": "version = 2", "16 KiB": strings.Repeat("[", 1<<20),
		"no baseline": `fail-on = "new"`,
	} {
		save(t, map[string]string{".bugmap/config.toml": config})
		scanTiny(t).want(t, exitFailed, want)
	}
}

func TestASuppressionNeedsAReasonAndAComment(t *testing.T) {
	enterAudited(t, map[string]string{
		"a.py": strings.Replace(function("inside"), "w = v", "w = v  # noqa: E501  # bugmap:ignore: fine", 1) +
			"# bugmap:ignore\n" + function("bare") +
			strings.Replace(function("quoted"), "w = v", "'# bugmap:ignore x'", 1) +
			"# Write bugmap:ignore to say so, or `# bugmap:ignore why`.\n" + function("told"),
	})
	r := audited(t)
	wantFunctions(t, r.Findings, "bare", "quoted", "told")
	if wantFunctions(t, r.Audit.Suppressed, "inside"); len(r.Notices) != 1 ||
		!strings.Contains(r.Notices[0], "a.py:6 suppresses nothing") {
		t.Errorf("%q", r.Notices)
	}
}

func TestABaselineSurvivesMovesAndRenames(t *testing.T) {
	enterAudited(
		t,
		map[string]string{
			"a.py":     function("moved") + function("fixed"),
			"b.py":     function("renamed"),
			"sub/c.py": function("same"),
		},
	)
	scanTiny(t, "--write-baseline").want(t, exitDone, "wrote the baseline")
	scanTiny(t, "--fail-on", "new").want(t, exitDone, "")

	check(t, os.Remove("b.py"))
	save(t, map[string]string{
		"a.py":    function("added") + "# a remark\n" + strings.ReplaceAll(function("moved"), " / ", "/"),
		"to/e.py": strings.ReplaceAll(function("renamed"), "\n", "\r\n"), "copy.py": function("same"),
	})
	o := scanTiny(t, "--fail-on", "new", "--format", "json")
	o.want(t, exitUnmet, "met by 2 of")
	r := o.report(t)
	wantFunctions(
		t,
		r.Findings,
		"added:new",
		"moved:still there",
		"renamed:still there",
		"same:new",
		"same:still there",
	)
	if b := r.Audit.Baseline; b.New != 2 || b.StillThere != 3 || len(b.Fixed) != 1 || b.Fixed[0].Function != "fixed" {
		t.Errorf("%+v", b)
	}
	wantFunctions(t, audited(t, "--only", "new").Findings, "added:new", "same:new")

	// A scan of one folder calls nothing elsewhere fixed, and its baseline loses nothing.
	t.Chdir("sub")
	if b := audited(t, "--write-baseline").Audit.Baseline; b.StillThere != 1 || len(b.Fixed) != 0 {
		t.Errorf("%+v", b)
	}
	if baseline := read(t, "../.bugmap/baseline.json"); !strings.Contains(baseline, `"fixed"`) ||
		!strings.Contains(baseline, `"sub/c.py"`) {
		t.Error(baseline)
	}
}

func TestAnAuditorsDecisionsStayOutsideTheProject(t *testing.T) {
	enterAudited(t, map[string]string{"a.py": function("bug") + function("alarm") + function("other")})
	findings, state := audited(t).Findings, t.TempDir()
	save(t, map[string]string{
		".bugmap/triage.json": triageOf(t, findings, map[string]project.Verdict{"other": project.FalseAlarm}, ""),
		state + "/triage.json": triageOf(
			t,
			findings,
			map[string]project.Verdict{"bug": project.Bug, "alarm": project.FalseAlarm},
			"Seen.",
		),
	})
	wantFunctions(t, audited(t).Findings, "alarm", "bug")
	wantFunctions(t, audited(t, "--state", state, "--no-project-config", "--write-baseline").Findings, "bug", "other")
	if entries, _ := os.ReadDir(".bugmap"); len(entries) != 1 ||
		!strings.Contains(read(t, state+"/baseline.json"), `"other"`) {
		t.Errorf("the project has %v", entries)
	}

	o := scanTiny(t, "--state", state, "--only", "confirmed", "--fail-on", "confirmed", "--format", "markdown")
	if o.want(
		t,
		exitUnmet,
		"met by 1 of",
	); !strings.Contains(o.stdout, "Seen.") || strings.Contains(o.stdout, "in alarm") ||
		strings.Contains(o.stdout, "in other") {
		t.Error(o.stdout)
	}
	scanTiny(t, "--no-project-config", "--write-baseline").want(t, exitFailed, "add --state")
	scanTiny(t, "--state", "a.py").want(t, exitFailed, "must be a folder")
}

func TestFlagsThatDoNotGoTogetherAreRefusedBeforeTheScan(t *testing.T) {
	enterAudited(t, map[string]string{"a.py": function("a")})
	for want, args := range map[string][]string{
		"not in a git repository":      {"--diff", "main"},
		"needs a revision":             {"--diff", ""},
		"cannot be used with --staged": {"--staged", "--diff", "main"},
		"needs whole files":            {"--diff", "main", "--write-baseline"},
		"it is for an audit":           {"--tests", "--fail-on", "any"},
		"write it as 2/8":              {"--shard", "0/8"},
		"needs one --output":           {"--shard", "1/8"},
		"give it to `bugmap merge`":    {"--shard", "1/8", "-o", "s.jsonl", "--top", "3"},
		"cannot tell the format":       {"-o", "report.pdf"},
		"cannot write nowhere/r.html":  {"-o", "nowhere/r.html"},
		"from 0 to 1":                  {"--min-score", "NaN"},
	} {
		run(t, append([]string{"scan", "--model", "unopened"}, args...)...).want(t, exitFailed, want)
	}
}

package cli

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/project"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/teach/exercise"
	"bugmap/app/internal/trace"
	"bugmap/app/internal/ui/web"
)

// These are what users have stored. A sample is never changed: a new version of a format gets a folder of its own.
var samples, _ = filepath.Abs("testdata/stored/1")

func enterSamples(t *testing.T) {
	t.Helper()
	enter(t, nil)
	if err := os.CopyFS(".", os.DirFS(samples)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	if err := os.CopyFS(filepath.Join(must(os.UserConfigDir()), "bugmap"), os.DirFS("home/bugmap")); err != nil {
		t.Fatal(err)
	}
}

// holdsAll reports whether every value of a stored JSON is in the other.
func holdsAll(got, stored any) bool {
	switch stored := stored.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range stored {
			if !holdsAll(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := got.([]any)
		return slices.EqualFunc(items, stored, holdsAll)
	}
	return reflect.DeepEqual(got, stored)
}

func wantWhole(t *testing.T, name string, opened any) {
	t.Helper()
	var got, stored any
	encoded := must(json.Marshal(opened))
	if json.Unmarshal(encoded, &got) != nil || json.Unmarshal([]byte(readText(t, name)), &stored) != nil ||
		!holdsAll(got, stored) {
		t.Errorf("%s opened as %s", name, encoded)
	}
}

// wantRecordWhole allows for the one migration: each suspect's list of signs has become features by name.
func wantRecordWhole(t *testing.T) {
	t.Helper()
	text := readText(t, "record.jsonl")
	var trial tested.Trial
	check(t, json.Unmarshal([]byte(text), &trial))
	features := trial.Lines[0].Named()
	for name, want := range map[string]float64{
		"model.line": 0.4295, "model.function_size": 0.6931, "spectrum.function": 0.0488, "names.file": 1,
		"edits.moved": 0.0714, "edits.tried": 1.7918, "edits.likely": 4,
	} {
		if features[name] != want || len(features) != 27 {
			t.Errorf("%s is not %v in %v", name, want, features)
		}
	}
	withoutSigns := filepath.Join(t.TempDir(), "record.jsonl")
	writeAll(t, map[string]string{withoutSigns: regexp.MustCompile(`"signs":\[[^]]*\],`).ReplaceAllString(text, "")})
	wantWhole(t, withoutSigns, trial)
}

func TestStoredResultsOpenWhole(t *testing.T) {
	enterSamples(t)
	for name, into := range map[string]any{"scan.json": &report.Report{}, "fix.json": &repair.Proposal{}, "trace.json": &trace.Trace{}} {
		if err := json.Unmarshal([]byte(readText(t, name)), into); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		wantWhole(t, name, into)
	}
	wantWhole(t, "class/key.json", must(exercise.ReadKey("class")))
	wantWhole(t, "bugs.jsonl", must(corpus.ReadSet("bugs.jsonl"))[0])
	wantRecordWhole(t)
	run(t, "eval", "--tests", "--record", "record.jsonl").want(t, exitDone, "")
	if o := run(t, "study", "--log", "study.jsonl"); o.exit != exitDone || !strings.Contains(o.stdout, "alpha-1") {
		t.Errorf("%+v", o)
	}
}

func TestAStoredModelProbeAndProjectScanAsTheyDid(t *testing.T) {
	enterSamples(t)
	run(t, "models", "import", "model.tar").want(t, exitDone, "")
	var stored report.Report
	if err := json.Unmarshal([]byte(readText(t, "scan.json")), &stored); err != nil {
		t.Fatal(err)
	}
	t.Chdir("project")
	o := run(
		t,
		"scan",
		"--model",
		"owner/tiny",
		"--probe",
		"../probe.safetensors",
		"--device",
		"reference",
		"--format",
		"json",
	)
	r := o.report(t)
	// The settings fail a scan on a confirmed finding, and the ignore file leaves one file of two.
	if o.exit != exitUnmet || len(r.Files) != 1 ||
		!slices.EqualFunc(r.Findings, stored.Findings, func(now, then report.Finding) bool {
			return now.Fingerprint == then.Fingerprint && now.Status == report.StillThere &&
				now.Verdict == then.Verdict &&
				now.Comment == then.Comment &&
				math.Abs(now.Evidence.Head-then.Evidence.Head) < 1e-3 &&
				math.Abs(now.Evidence.BAP-then.Evidence.BAP) < 1e-3
		}) ||
		r.Findings[0].Comment == "" {
		t.Errorf("%+v", o)
	}
}

func TestAStoredProbeWithAPriorScoresAsItDid(t *testing.T) {
	second := filepath.Join(samples, "..", "2")
	var stored report.Report
	check(t, json.Unmarshal([]byte(readText(t, filepath.Join(second, "scan.json"))), &stored))
	enter(t, map[string]string{"words.py": readText(t, filepath.Join(second, "words.py"))})
	probe := filepath.Join(second, "probe.safetensors")
	r := scanTiny(t, "--probe", probe, "--device", "reference", "--format", "json").report(t)
	if len(stored.Files[0].Lines) == 0 || !slices.EqualFunc(r.Files[0].Lines, stored.Files[0].Lines,
		func(now, then score.Line) bool { return math.Abs(now.Evidence.Head-then.Evidence.Head) < 1e-3 }) {
		t.Errorf("%+v", r.Files[0].Lines)
	}
}

func TestStoredSettingsTrustAndUndoStillHold(t *testing.T) {
	enterSamples(t)
	if trusted, err := (project.Trust{Home: filepath.Join(must(os.UserConfigDir()), "bugmap")}).Has(
		"/projects/grades",
	); !trusted {
		t.Errorf("the trust is lost: %v", err)
	}
	c := must(core.New(core.Options{}))
	defer c.Close()
	app := must(web.New(c, core.Workspace{}))
	update := must(app.Watch(t.Context(), web.Cursor{}))
	app.Close()
	wantWhole(t, "home/bugmap/settings.json", struct {
		web.Settings
		Version int      `json:"version"`
		Recent  []string `json:"recent"`
	}{update.Settings, 1, update.Recent})

	journal := readText(t, "undo.json")
	t.Chdir("project")
	before, root := readText(t, "grades.py"), must(filepath.EvalSymlinks(must(os.Getwd())))
	folder := filepath.Join(
		filepath.Join(must(os.UserConfigDir()), "bugmap"),
		"undo",
		fmt.Sprintf("%.12x", sha256.Sum256([]byte(root))),
	)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	writeAll(
		t,
		map[string]string{filepath.Join(folder, "1.json"): journal, "grades.py": strings.Replace(before, ">", ">=", 1)},
	)
	if o := run(t, "fix", "--undo"); o.exit != exitDone || readText(t, "grades.py") != before {
		t.Errorf("%+v", o)
	}
}

package web

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"bugmap/app/internal/core"
	"bugmap/app/internal/project"
)

func TestEveryFileIsScoredOrSaysWhyNot(t *testing.T) {
	p := openFiles(t, map[string]string{
		"src/a.py": function("f"), "crlf.PY": "\ufeff" + strings.ReplaceAll(function("f"), "\n", "\r\n"),
		"blob.py": "\x00", "notes.md": "text", "node_modules/x.js": "x()",
	})
	p.untilPhase("done")
	clean := p.files["src/a.py"].Findings
	if len(clean) != 1 || !slices.EqualFunc(clean, p.files["crlf.PY"].Findings, Finding.equalAsShown) {
		t.Errorf("%+v", p.files)
	}
	for path, why := range map[string]string{"blob.py": "binary", "notes.md": "not source", "node_modules": "dependency"} {
		if file := p.files[path]; file.State != skipped || !strings.HasPrefix(file.Notes[0], why) {
			t.Errorf("%s: %+v", path, file)
		}
	}
	if _, err := os.Stat(filepath.Join(p.folder, ".bugmap")); err == nil {
		t.Error("a scan wrote into the project")
	}
}

func TestSavesAreFollowed(t *testing.T) {
	p := openFiles(t, map[string]string{"a.py": function("before"), "b.py": function("kept")})
	p.untilPhase("done")
	kept := p.files["b.py"].Version

	p.save("a.py", function("after"))
	p.untilFunction("a.py", "after")
	p.save("new/deep/c.py", function("added"))
	p.untilFunction("new/deep/c.py", "added")
	p.save("new/deep/c.py", function("again"))
	p.untilFunction("new/deep/c.py", "again")
	must(t, os.Remove(filepath.Join(p.folder, "a.py")))
	p.until("a.py go", func() bool { return p.files["a.py"].State == gone })
	if p.files["b.py"].Version != kept {
		t.Error("a file that was not saved was scored again")
	}
}

func TestAnIgnoredFileIsFollowedOnceGitTracksIt(t *testing.T) {
	p := openFiles(t, map[string]string{"a.py": function("a")})
	if err := exec.Command("git", "init", p.folder).Run(); err != nil {
		t.Skip("needs git: ", err)
	}
	p.save(".gitignore", "lib/\n")
	p.save("lib/b.py", function("before"))
	p.until("lib ignored", func() bool { return p.files["lib"].State == skipped })
	must(t, exec.Command("git", "-C", p.folder, "add", "--force", "lib").Run())
	p.untilFunction("lib/b.py", "before")
	p.save("lib/b.py", function("after"))
	p.untilFunction("lib/b.py", "after")
}

func TestCancelEndsTheScanAndASaveDoesNotRestartIt(t *testing.T) {
	files := map[string]string{}
	for i := range filesPerUpdate + 200 {
		files[fmt.Sprintf("%04d.py", i)] = function(fmt.Sprint("f", i))
	}
	p := openFiles(t, files)
	p.untilFunction("0000.py", "f0")
	p.Cancel()
	p.untilPhase("stopped")
	if len(p.files) != len(files) || p.files["0000.py"].State != scored || p.files["1199.py"].State != notReached {
		t.Fatalf("%d files, from %+v to %+v", len(p.files), p.files["0000.py"], p.files["1199.py"])
	}

	p.save("1199.py", function("saved"))
	p.untilFunction("1199.py", "saved")
	if p.untilPhase("stopped"); p.files["1198.py"].State != notReached {
		t.Errorf("%+v", p.files["1198.py"])
	}

	_, err := p.Inspect(t.Context(), Subject{Path: "1190.py"})
	must(t, err)
	p.untilFunction("1190.py", "f1190")

	must(t, p.Resume(t.Context(), struct{}{}))
	p.until("the rest go on", func() bool { return p.files["1198.py"].State != notReached })
}

func TestGoingOnJoinsTheScanOfASavedFile(t *testing.T) {
	p := newPage(t, t.TempDir())
	p.save("a.py", function("a"))
	release := p.holdEngine() // so that no scan gets anywhere
	must(t, p.Open(t.Context(), p.folder))
	p.untilPhase("scanning")
	p.Cancel()
	p.untilPhase("stopped")
	p.save("b.py", function("b"))
	p.until("the scan of b.py", func() bool { return locked(p.App, func() bool { return p.project.scoring }) })
	time.Sleep(3 * settleTime) // for the last listing that the save causes
	must(t, p.Resume(t.Context(), struct{}{}))
	p.until("the listing", func() bool { return locked(p.App, func() bool { return !p.project.listing }) })
	release()
	if p.untilPhase("done"); p.files["a.py"].State != scored || p.files["b.py"].State != scored {
		t.Errorf("%+v", p.files)
	}
}

func TestAScanIsNotDoneWhileAFileWaits(t *testing.T) {
	p := openProject{
		listed: true,
		files:  map[string]*entry{"a.py": {File: File{State: waiting}}, "b.py": {File: File{State: notReached}}},
	}
	if phase := p.phase(); phase != "scanning" {
		t.Error(phase)
	}
}

func TestAFileIsLookedAtAgainWhenWhatKeptItOutChanges(t *testing.T) {
	p := openFiles(t, map[string]string{"a.py": function("f"), "notes.md": "text"})
	p.untilPhase("done")
	version := p.files["a.py"].Version
	must(t, os.Chmod(filepath.Join(p.folder, "a.py"), 0o400))
	p.save(".gitignore", "notes.md\n")
	p.until(
		"both anew",
		func() bool { return p.files["a.py"].Version != version && p.files["notes.md"].Notes[0] == "ignored" },
	)
}

func TestOnlyTheProjectsSourceIsRead(t *testing.T) {
	p := openFiles(t, map[string]string{"a.py": function("f"), ".env": "SECRET=1", "swapped.py": function("g")})
	outside := filepath.Join(t.TempDir(), "outside.py")
	must(t, os.WriteFile(outside, []byte(function("secret")), 0o600))
	p.untilPhase("done")
	must(t, os.Remove(filepath.Join(p.folder, "swapped.py")))
	must(t, os.Symlink(outside, filepath.Join(p.folder, "swapped.py")))
	relative, err := filepath.Rel(p.folder, outside)
	must(t, err)

	for _, path := range []string{"swapped.py", outside, relative, ".env", ""} {
		text, err := p.Read(t.Context(), path)
		heatmap, inspectErr := p.Inspect(t.Context(), Subject{Path: path})
		if err == nil || inspectErr == nil {
			t.Errorf("%q gave %q and %v", path, text, heatmap)
		}
	}
	if text, err := p.Read(t.Context(), "a.py"); text != function("f") {
		t.Errorf("%q, %v", text, err)
	}
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	p := newPage(t, t.TempDir())
	p.save("a.py", "x = 1")
	wantError(t, p.Open(t.Context(), filepath.Join(p.folder, "a.py")), "is a file")
	wantError(t, p.Open(t.Context(), filepath.Join(p.folder, "missing")), "cannot open")
	wantError(t, p.Try(t.Context(), "../.."), "no example")
}

func TestADecisionSurvivesARenameAndIsNotLentToACopy(t *testing.T) {
	p := openFiles(t, map[string]string{"a.py": function("f"), "b.py": function("f")})
	p.untilPhase("done")
	decision := Decision{Path: "b.py", Fingerprint: p.files["b.py"].Findings[0].Fingerprint, Verdict: project.Bug}
	placedAt := func(path string) {
		t.Helper()
		decision.Path = path
		p.until(
			"a decision on "+path,
			func() bool { return reflect.DeepEqual(p.last.Project.Decisions, []Decision{decision}) },
		)
	}
	_, err := p.Decide(t.Context(), mark(decision.Path, decision.Fingerprint, decision.Verdict))
	must(t, err)
	placedAt("b.py")

	must(t, os.Remove(filepath.Join(p.folder, "a.py")))
	must(t, os.Remove(filepath.Join(p.folder, "b.py")))
	p.until("a lapsed decision", func() bool { return len(p.last.Project.Lapsed) == 1 })
	p.save("moved.py", "# Moved.\n\n\n"+function("f"))
	placedAt("moved.py")

	decision.Verdict = project.Later
	_, err = p.Decide(t.Context(), mark(decision.Path, decision.Fingerprint, decision.Verdict))
	must(t, err)
	if kept, err := (project.Workspace{Root: p.folder}).Triage(); len(kept) != 1 || kept[0].Path != "moved.py" ||
		kept[0].Verdict != project.Later {
		t.Errorf("%+v, %v", kept, err)
	}
}

func TestAFolderOfAProjectSharesItsDecisionsAndItsIgnoreFile(t *testing.T) {
	p := newPage(t, t.TempDir())
	p.save(".bugmap/ignore", "/src/made.py\n")
	p.save("src/made.py", function("made"))
	p.save("src/a.py", function("f"))
	whole := project.Workspace{
		Root: p.folder,
	}
	elsewhere := project.Decision{
		Fingerprint: "1",
		Path:        "z.py",
		Verdict:     project.Later,
	}
	err := whole.UpdateTriage(func([]project.Decision) ([]project.Decision, error) {
		return []project.Decision{elsewhere}, nil
	})
	must(t, err)
	must(t, p.Open(t.Context(), filepath.Join(p.folder, "src")))
	if p.untilPhase("done"); p.files["made.py"].State != skipped {
		t.Errorf("%+v", p.files)
	}
	decision := Decision{Path: "a.py", Fingerprint: p.files["a.py"].Findings[0].Fingerprint, Verdict: project.Bug}
	_, err = p.Decide(t.Context(), mark(decision.Path, decision.Fingerprint, decision.Verdict))
	must(t, err)
	p.until("the decision", func() bool { return reflect.DeepEqual(p.last.Project.Decisions, []Decision{decision}) })
	if kept, err := whole.Triage(); len(kept) != 2 || kept[0].Path != "src/a.py" || kept[1] != elsewhere {
		t.Errorf("%+v, %v", kept, err)
	}

	loose := t.TempDir()
	t.Chdir(filepath.Dir(loose))
	if top := p.workspace.AroundFolder(loose).Root; top != loose {
		t.Errorf("a folder in no project has its top at %s", top)
	}
}

func TestEveryExampleOpensAsItIsInTheTree(t *testing.T) {
	p := newPage(t, t.TempDir())
	examples, err := p.Examples(t.Context(), struct{}{})
	must(t, err)
	folders, _ := filepath.Glob("../../../../examples/[a-z]*/[a-z]*")
	if len(examples) != len(folders) {
		t.Fatalf("%d examples for %d folders: run go generate", len(examples), len(folders))
	}
	must(t, p.Try(t.Context(), "go/pager"))
	p.untilPhase("done")
	text, err := p.Read(t.Context(), "pager.go")
	if want, _ := os.ReadFile("../../../../examples/go/pager/pager.go"); text != string(want) ||
		p.files["go.mod"].State != skipped {
		t.Errorf("%v, with %+v: run go generate", err, p.files)
	}
}

// holdEngine takes the turn at the engine until release is called.
func (p *page) holdEngine() (release func()) {
	held := make(chan error, 2)
	ctx, release := context.WithCancel(p.t.Context())
	go func() {
		held <- p.core.UseEngine(ctx, func(_ context.Context, _ *core.Engine, _ func()) error {
			held <- nil
			<-ctx.Done()
			return nil
		})
	}()
	must(p.t, <-held)
	return release
}

func TestAChangeOfTheConfigScoresTheProjectAgain(t *testing.T) {
	const config = ".bugmap/config.toml"
	p := openFiles(t, map[string]string{"a.py": "import os\n\n\n" + function("mean"), config: "unit = 'word'"})
	p.untilPhase("failed")
	if !strings.Contains(p.last.Project.Error, "has unit = word") {
		t.Errorf("%+v", p.last.Project)
	}
	p.save(config, "unit = 'function'")
	p.until("the function", func() bool { return len(p.files["a.py"].Findings) == 1 })
	finding := p.files["a.py"].Findings[0]
	heatmap, err := p.Inspect(t.Context(), Subject{Path: "a.py"})
	must(t, err)
	if last := heatmap.Lines[len(heatmap.Lines)-1]; finding.Line != 4 || last.Hottest != 4 {
		t.Errorf("%+v does not lead to %+v", last, finding)
	}

	_, err = p.Decide(t.Context(), DecisionChange{"a.py", finding.Fingerprint, new(core.Bug), nil})
	must(t, err)
	p.save(config, "unit = 'function'\nmin-score = 1")
	p.save("b.py", function("other"))
	p.until("b.py", func() bool { return p.files["b.py"].State == scored && p.last.Project.Phase == "done" })
	if len(p.files["a.py"].Findings) != 1 || len(p.files["b.py"].Findings) != 0 {
		t.Errorf("only the decided finding should be left: %+v", p.files)
	}
}

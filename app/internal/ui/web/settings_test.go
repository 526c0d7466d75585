package web

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (p *page) configure(settings Settings) error {
	_, err := p.Configure(p.t.Context(), settings)
	return err
}

func TestSettingsAreKeptButFlagsAreNot(t *testing.T) {
	home := filepath.Join(t.TempDir(), "new")
	p := newPage(t, home)
	must(t, p.Open(t.Context(), p.folder))
	must(t, p.configure(Settings{Device: "cpu", Reader: tiny, Theme: "dark", Editor: "ed {file}"}))
	wantError(t, p.configure(Settings{Theme: "pink"}), "no theme")

	next := newPage(t, home)
	next.until("the settings", func() bool { return true })
	content, _ := os.ReadFile(filepath.Join(home, "settings.json"))
	if next.last.Settings.Theme != "dark" || len(next.last.Recent) != 1 || strings.Contains(string(content), "tiny") {
		t.Errorf("%+v from %s", next.last, content)
	}
}

func TestAChangeOfOneSettingLeavesThoseOfAnotherWindow(t *testing.T) {
	home := t.TempDir()
	one, other := newPage(t, home), newPage(t, home)
	must(t, one.configure(Settings{Device: "cpu", Reader: tiny + " ", Editor: "ed {file}", Writer: "coder"}))
	must(t, other.configure(Settings{Device: "cpu", Reader: tiny, Theme: "dark"}))
	file, err := one.core.ReadSettings()
	must(t, err)
	if want := (Settings{Theme: "dark", Editor: "ed {file}", Writer: "coder"}); file.Settings != want {
		t.Errorf("%+v", file.Settings)
	}
}

func TestNewerSettingsAreLeftAlone(t *testing.T) {
	home, newer := t.TempDir(), `{"version": 2, "theme": {"name": "dark"}}`
	must(t, os.WriteFile(filepath.Join(home, "settings.json"), []byte(newer), 0o600))
	p := newPage(t, home)
	p.untilNotice("update bugmap")
	must(t, p.Open(t.Context(), p.folder))
	wantError(t, p.configure(Settings{Theme: "light"}), "update bugmap")
	if content, _ := os.ReadFile(filepath.Join(home, "settings.json")); string(content) != newer {
		t.Errorf("they became %s", content)
	}
}

func TestAnotherDeviceScoresTheProjectAgain(t *testing.T) {
	p := openFiles(t, map[string]string{"a.py": function("f")})
	p.untilPhase("done")
	must(t, p.configure(Settings{Device: "abacus", Reader: tiny}))
	if p.untilPhase("failed"); !strings.Contains(p.last.Project.Error, "abacus") || len(p.files["a.py"].Findings) > 0 {
		t.Errorf("%+v, %+v", p.last.Project, p.files)
	}
	must(t, p.configure(Settings{Device: "reference", Reader: tiny}))
	if p.untilFunction("a.py", "f"); p.last.Reader.Device != "reference" {
		t.Errorf("%+v", p.last.Reader)
	}
}

func TestAProjectCannotPlantAReader(t *testing.T) {
	p := newPage(t, t.TempDir())
	must(t, os.CopyFS(filepath.Join(p.folder, "owner/name"), os.DirFS(tiny)))
	t.Chdir(p.folder)
	must(t, p.configure(Settings{Device: "cpu", Reader: "owner/name"}))
	wantError(t, p.Fetch(t.Context(), struct{}{}), "give its full path")
}

func TestAFileNameIsOneArgumentOfTheEditor(t *testing.T) {
	const file = `/p/a b; "c" {line}.py`
	command, err := editorCommand(`'my editor' --goto {file}:{line}`, file, 7)
	if err != nil || !slices.Equal(command.Args, []string{"my editor", "--goto", file + ":7"}) {
		t.Errorf("%v, %v", command, err)
	}
	for template, want := range map[string]string{"{file}": "needs a program", "vim": "needs a program", "'vim {file}": "cannot be read", "code.CMD {file}": "batch file"} {
		_, err := editorCommand(template, file, 7)
		wantError(t, err, want)
	}
}

package desktop

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"bugmap/app/internal/project"
)

// TestTheWindowScansAnExample works the real window by keyboard. Only a page that has drawn, scanned
// with the real model and ranked can mark a finding, so the triage file proves all of that.
func TestTheWindowScansAnExample(t *testing.T) {
	program, home := installed(t)
	if said, _ := exec.Command(program, "app").CombinedOutput(); !strings.Contains(string(said), "no display") {
		t.Errorf("with no display: %s", said)
	}

	t.Setenv("DISPLAY", startDisplay(t))
	app := exec.CommandContext(t.Context(), program) // no arguments, as from a launcher
	app.Stderr = t.Output()
	if err := app.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "a window", func() bool { return titled("^bugmap$") })
	eventually(t, "the example open", func() bool {
		xdotool("key", "Escape", "ctrl+k", "sleep", "1", "type", "example python/invoice")
		xdotool("key", "Return")
		time.Sleep(2 * time.Second)
		return titled("^invoice ")
	})
	var decisions []project.Decision
	eventually(t, "a finding marked", func() bool {
		xdotool("key", "j", "b")
		decisions, _ = (project.Workspace{Root: filepath.Join(home, "bugmap/examples/python/invoice")}).Triage()
		return len(decisions) > 0
	})
	if d := decisions[0]; d.Verdict != project.Bug || !strings.HasSuffix(d.Path, "invoice.py") {
		t.Errorf("%+v", d)
	}

	t.Run("the folder dialog", useFolderDialog)
	t.Run("a dropped folder", dropFolder)
	t.Run("a saved picture", savePicture)

	if err := app.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := app.Wait(); err != nil {
		t.Errorf("after Ctrl-C: %v", err)
	}
}

// TestASignalClosesTheWindowAtAnyMoment covers GTK's start, in which a request to close is easily lost.
// It sends SIGTERM, as a background job starts with SIGINT ignored.
func TestASignalClosesTheWindowAtAnyMoment(t *testing.T) {
	program, _ := installed(t)
	t.Setenv("DISPLAY", startDisplay(t))
	for delay := 5 * time.Millisecond; delay < 2*time.Second; delay += delay / 4 {
		patience, cancel := context.WithTimeout(t.Context(), time.Minute)
		app := exec.CommandContext(patience, program)
		var said strings.Builder
		app.Stderr = &said
		if err := app.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(delay)
		err := errors.Join(app.Process.Signal(syscall.SIGTERM), app.Wait())
		cancel()
		tooEarlyToCatch := app.ProcessState.String() == "signal: terminated"
		if err != nil && !tooEarlyToCatch || strings.Contains(said.String(), "gtk_main_quit") {
			t.Fatalf("a signal after %v: %v\n%s", delay, err, &said)
		}
	}
}

// installed gives the build under test, and the empty folder that it takes for the user's. There is no display yet.
func installed(t *testing.T) (program, home string) {
	program = os.Getenv("BUGMAP_TEST_WINDOW")
	if program == "" {
		t.Skip("needs Xvfb, xdotool, and BUGMAP_TEST_WINDOW naming a build with a window")
	}
	home = t.TempDir()
	for name, value := range map[string]string{"DISPLAY": "", "WAYLAND_DISPLAY": "", "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home, "BUGMAP_CACHE": t.TempDir()} {
		t.Setenv(name, value)
	}
	return program, home
}

func startDisplay(t *testing.T) string {
	server := exec.Command("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Process.Signal(os.Interrupt), server.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return ":" + strings.TrimSpace(number)
}

// titled gives the keyboard to a window, if there is one.
func titled(title string) bool {
	return xdotool("search", "--onlyvisible", "--name", title, "windowfocus")
}

func xdotool(arguments ...string) bool { return exec.Command("xdotool", arguments...).Run() == nil }

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(500 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw %s", what)
		}
	}
}

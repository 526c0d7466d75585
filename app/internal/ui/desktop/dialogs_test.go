package desktop

import (
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func newProject(t *testing.T, name string) string {
	folder := filepath.Join(t.TempDir(), name)
	if err := os.CopyFS(folder, os.DirFS("../../../../examples/python/ratelimit")); err != nil {
		t.Fatal(err)
	}
	return folder
}

// answerDialog opens one of GTK's dialogs, and types a path into it.
func answerDialog(t *testing.T, title, path string, open func()) {
	eventually(t, "the dialog "+title, func() bool {
		if titled(title) {
			return true
		}
		titled("bugmap$")
		open()
		time.Sleep(3 * time.Second)
		return false
	})
	eventually(t, "the dialog closed", func() bool {
		if !titled(title) {
			return true
		}
		xdotool("key", "ctrl+l", "sleep", "0.5", "key", "ctrl+a", "type", path)
		xdotool("sleep", "0.5", "key", "Return", "sleep", "1")
		return false
	})
}

func useFolderDialog(t *testing.T) {
	answerDialog(t, "^Open a folder$", newProject(t, "chosen"), func() { xdotool("key", "ctrl+o") })
	eventually(t, "the folder open", func() bool { return titled("^chosen ") })
}

func dropFolder(t *testing.T) {
	flags, err := exec.Command("pkg-config", "--cflags", "--libs", "gtk+-3.0").Output()
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(t.TempDir(), "drag")
	arguments := append(
		[]string{"-Wall", "-Werror", "-o", program, "testdata/drag.c"},
		strings.Fields(string(flags))...)
	if output, err := exec.Command("cc", arguments...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	source := exec.Command(program, newProject(t, "dropped"))
	if err := source.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = source.Process.Kill(), source.Wait() }()
	eventually(t, "the window to drag from", func() bool { return titled("^drag$") })
	eventually(t, "the folder open", func() bool {
		xdotool("mousemove", "50", "50", "mousedown", "1")
		for _, place := range []string{"70", "120", "300", "400", "410"} {
			xdotool("sleep", "0.2", "mousemove", place, place)
		}
		xdotool("sleep", "0.3", "mouseup", "1", "sleep", "1")
		return titled("^dropped ")
	})
}

func savePicture(t *testing.T) {
	path := filepath.Join(t.TempDir(), "map.png")
	answerDialog(t, "^Save a picture$", path, func() {
		xdotool("key", "Escape", "ctrl+k", "sleep", "1", "type", "Save this view")
		xdotool("key", "Return")
	})
	eventually(t, "a picture of twice the window's width", func() bool {
		file, err := os.Open(path)
		if err != nil {
			return false
		}
		defer file.Close()
		picture, err := png.Decode(file)
		return err == nil && picture.Bounds().Dx() == 2*1280
	})
}

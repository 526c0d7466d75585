package patch

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"bugmap/app/internal/source"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func file(text string) *source.File { return source.New("", []byte(text)) }

func TestGitAppliesEveryDiff(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	random, folder, name := rand.New(rand.NewPCG(1, 2)), t.TempDir(), "a ü.txt"
	for range 40 {
		var before, after []byte
		for i := range 1 + random.IntN(30) {
			line := fmt.Sprint(i, []string{"\n", "\r\n", "\xe9\n"}[random.IntN(3)])
			before = append(before, line...)
			after = append(
				after,
				[]string{"", "new\n", line + "more\n", line, line, line, line, line, line, line}[random.IntN(10)]...)
		}
		if before, after = before[:len(before)-random.IntN(2)], append(
			after,
			"end\n"[:3+random.IntN(2)]...); random.IntN(2) == 0 {
			before, after = after, before
		}
		must(t, os.WriteFile(filepath.Join(folder, name), before, 0o600))
		apply := exec.Command("git", "apply", "--whitespace=nowarn")
		apply.Dir, apply.Stdin = folder, strings.NewReader(Unified(name, before, after))
		output, _ := apply.CombinedOutput()
		if got, _ := os.ReadFile(filepath.Join(folder, name)); !bytes.Equal(got, after) {
			t.Fatalf("got %q, want %q: %s\n%s", got, after, output, Unified(name, before, after))
		}
	}
}

func TestManyScatteredChangesStaySmall(t *testing.T) {
	var before, after strings.Builder
	for i := range 2000 {
		fmt.Fprintln(&before, i, false)
		fmt.Fprintln(&after, i, i%20 == 0)
	}
	hunks, changed := Hunks(file(before.String()), file(after.String()))
	if len(hunks) != 100 || changed != 200 {
		t.Errorf("%d hunks of %d lines", len(hunks), changed)
	}
}

func TestRevertLater(t *testing.T) {
	before, after := file("a\nbug\nc\ngone\nd\n"), file("a\nfix\nc\nd\n")
	for now, want := range map[string]string{
		"a\nfix\nc\nd\n":       before.Text,
		"0\n1\na\nfix\nc\nd\n": "0\n1\n" + before.Text,
		"a\nother\nc\nd\n":     "",
		"a\nfix\nc\nnew\nd\n":  "",
	} {
		if edits, ok := RevertLater(before, after, file(now)); ok != (want != "") ||
			ok && string(source.Splice([]byte(now), edits...)) != want {
			t.Errorf("in %q: %v, %t", now, edits, ok)
		}
	}
}

const original = "\xef\xbb\xbfx = 1\r\ny = '\xe9'\r\n"

var toTwo = []source.Edit{{Span: source.Span{Start: 4, End: 5}, Replacement: "2"}}

func newJournal(t *testing.T) (j Journal, path string) {
	j = Journal{Home: t.TempDir(), Root: t.TempDir()}
	path = filepath.Join(j.Root, "a.py")
	must(t, os.WriteFile(path, []byte(original), 0o750))
	return j, path
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	info, _ := os.Stat(path)
	if string(got) != want || runtime.GOOS != "windows" && info.Mode() != 0o750 {
		t.Fatalf("it holds %q with mode %v, want %q", got, info.Mode(), want)
	}
}

func TestApplyAndUndoRefuseToLoseChanges(t *testing.T) {
	j, path := newJournal(t)
	patched := strings.Replace(original, "1", "2", 1)
	must(t, j.Apply("a.py", file(original).Hash, toTwo))
	holds(t, path, patched)
	if err := j.Apply("a.py", file(original).Hash, toTwo); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("a stale patch gave %v", err)
	}
	must(t, os.WriteFile(path, []byte("mine"), 0))
	if _, err := j.Undo(); err == nil {
		t.Error("undo overwrote a later change")
	}
	holds(t, path, "mine")
	must(t, os.WriteFile(path, []byte(patched), 0))
	_, err := j.Undo()
	must(t, err)
	holds(t, path, original)
	if _, err := j.Undo(); !errors.Is(err, ErrNothingToUndo) {
		t.Errorf("a second undo gave %v", err)
	}
}

func TestAnUndoWhoseFileIsGoneSaysHowToGetPastIt(t *testing.T) {
	j, path := newJournal(t)
	must(t, j.Apply("a.py", file(original).Hash, toTwo))
	must(t, os.Remove(path))
	if _, err := j.Undo(); err == nil ||
		err.Error() != "a.py has been moved or deleted; to give up this undo, delete "+j.entryPath(1) {
		t.Error(err)
	}
}

func TestAKilledApplyLeavesTheFileOldOrNew(t *testing.T) {
	if root := os.Getenv("BUGMAP_TEST_ROOT"); root != "" {
		j := Journal{Home: os.Getenv("BUGMAP_TEST_HOME"), Root: root}
		for fmt.Println("ready"); ; {
			must(t, j.Apply("a.py", file(original).Hash, toTwo))
			_, err := j.Undo()
			must(t, err)
		}
	}
	j, path := newJournal(t)
	for round := range 60 {
		child := exec.Command(os.Args[0], "-test.run", t.Name())
		child.Env = append(os.Environ(), "BUGMAP_TEST_ROOT="+j.Root, "BUGMAP_TEST_HOME="+j.Home)
		output, err := child.StdoutPipe()
		must(t, errors.Join(err, child.Start()))
		_, err = bufio.NewReader(output).ReadString('\n')
		time.Sleep(time.Duration(round) * 173 * time.Microsecond)
		must(t, errors.Join(err, child.Process.Kill()))
		_ = child.Wait()

		if got, _ := os.ReadFile(path); string(got) != original {
			holds(t, path, strings.Replace(original, "1", "2", 1))
		}
		if _, err := j.Undo(); !errors.Is(err, ErrNothingToUndo) {
			must(t, err)
		}
		holds(t, path, original)
		if entries, _ := os.ReadDir(j.Root); len(entries) != 1 {
			t.Fatalf("left behind: %v", entries)
		}
	}
}

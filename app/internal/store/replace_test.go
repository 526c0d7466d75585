//go:build unix

package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withOldFile gives a folder that has only "a", which holds "old".
func withOldFile(t *testing.T) *os.Root {
	root, err := os.OpenRoot(t.TempDir())
	must(t, err)
	t.Cleanup(func() { root.Close() })
	must(t, root.WriteFile("a", []byte("old"), 0o600))
	return root
}

func holdsOnly(t *testing.T, root *os.Root, want string) fs.FileInfo {
	t.Helper()
	got, _ := root.ReadFile("a")
	entries, _ := os.ReadDir(root.Name())
	if string(got) != want || len(entries) != 1 {
		t.Fatalf("a holds %q, not %q, among %v", got, want, entries)
	}
	info, err := root.Lstat("a")
	must(t, err)
	return info
}

func TestModes(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	for options, want := range map[Options]fs.FileMode{
		{}: 0o600, {Mode: 0o666}: 0o644, {KeepMode: true}: 0o570, {KeepOwner: true}: 0o570 | fs.ModeSetuid,
	} {
		root := withOldFile(t)
		must(t, root.Chmod("a", 0o570|fs.ModeSetuid))
		must(t, Replace(root, "a", options, Bytes([]byte("new"))))
		if got := holdsOnly(t, root, "new").Mode(); got != want {
			t.Errorf("%+v gave %v, not %v", options, got, want)
		}
	}
}

func TestRootKeepsTheOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	root := withOldFile(t)
	must(t, root.Chown("a", 1234, 1234))
	must(t, Replace(root, "a", Options{KeepOwner: true}, Bytes([]byte("new"))))
	if owner := holdsOnly(t, root, "new").Sys().(*syscall.Stat_t).Uid; owner != 1234 {
		t.Errorf("the owner is %d", owner)
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	root := withOldFile(t)
	failure := errors.New("stopped")
	err := Replace(root, "a", Options{}, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return failure
	})
	if !errors.Is(err, failure) || IsFileError(err) {
		t.Error(err)
	}
	if err := Replace(root, "missing/a", Options{}, Bytes(nil)); !IsFileError(err) {
		t.Error(err)
	}
	must(t, CheckWritable(root, "a"))
	holdsOnly(t, root, "old")
}

func TestALeftoverDraftIsRemovedAndTheTimeIsSet(t *testing.T) {
	root := withOldFile(t)
	must(t, root.WriteFile("a.draft", []byte("half"), 0o600))
	options := Options{DraftSuffix: ".draft", Modified: time.Unix(1e9, 0)}
	must(t, Replace(Unconfined, filepath.Join(root.Name(), "a"), options, Bytes([]byte("new"))))
	if got := holdsOnly(t, root, "new").ModTime(); !got.Equal(options.Modified) {
		t.Errorf("it was modified at %v", got)
	}
}

func TestLinksAreNotFollowedOutOfARoot(t *testing.T) {
	root, outside := withOldFile(t), withOldFile(t)
	must(t, root.Symlink(outside.Name(), "folder"))
	must(t, root.Symlink(filepath.Join(outside.Name(), "a"), "file"))
	if Replace(root, "folder/a", Options{}, Bytes(nil)) == nil {
		t.Error("it wrote through a link to a folder")
	}
	must(t, Replace(root, "file", Options{}, Bytes(nil)))
	holdsOnly(t, outside, "old")
}

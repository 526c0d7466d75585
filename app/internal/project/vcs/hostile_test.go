//go:build unix

package vcs

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// saveProgram writes a program that leaves a file behind, and gives that file's path.
func saveProgram(t *testing.T, path string) string {
	t.Helper()
	ran := filepath.Join(t.TempDir(), "ran")
	save(t, path, fmt.Sprintf("#!/bin/sh\n: >%q\nexit 1\n", ran))
	check(t, os.Chmod(path, 0o700))
	return ran
}

func TestAProjectRunsNothing(t *testing.T) {
	enterRepository(t)
	top := enterClone(t, "--no-local", "--filter=blob:none")
	save(t, "src/a.py", "a = 4\n")
	save(t, ".gitattributes", "* filter=x diff=x\n")
	git(t, "add", ".")
	program := filepath.Join(top, "bin", "git")
	ran := saveProgram(t, program)
	for key := range strings.FieldsSeq(`core.fsmonitor core.pager core.alternateRefsCommand diff.external diff.x.textconv filter.x.clean
		filter.x.smudge filter.x.process remote.origin.uploadpack`) {
		git(t, "config", key, program)
	}
	check(t, os.MkdirAll(".git/hooks", 0o700))
	check(t, os.Symlink(program, ".git/hooks/post-index-change"))
	realGit, err := exec.LookPath("git")
	check(t, err)
	linked := t.TempDir()
	check(t, os.Symlink(program, filepath.Join(linked, "git")))
	t.Setenv("GIT", program)
	t.Setenv("GIT_EXTERNAL_DIFF", program)
	t.Setenv("GIT_CONFIG_PARAMETERS", fmt.Sprintf("'core.fsmonitor=%s'", program))
	t.Setenv("PATH", strings.Join([]string{"bin", filepath.Dir(program), linked, os.Getenv("PATH")}, ":"))

	r := open(t)
	if got := stagedTexts(t, r); got["src/a.py"] != "a = 4\n" {
		t.Errorf("staged: %q", got)
	}
	_, err = story(t, r)
	wantError(t, err, "partial clone")
	_, err = ReadTracked(t.Context(), top, top)
	check(t, err)
	check(t, exec.Command(realGit, "init", "inner").Run())
	inner, err := OpenRepository("inner")
	check(t, err)
	check(t, inner.Close())
	if exists(ran) {
		t.Fatal("the project's program ran")
	}
	_ = exec.Command(realGit, "status").Run() // it may well fail
	if !exists(ran) {
		t.Error("git itself does not run the program, so this shows nothing")
	}
	t.Setenv("PATH", filepath.Dir(program))
	_, err = OpenRepository(".")
	wantError(t, err, "is inside the project")
}

// readIndex opens the repository and reads its index.
func readIndex(t *testing.T) error {
	top, err := os.Getwd()
	check(t, err)
	_, err = ReadTracked(t.Context(), top, top)
	return err
}

func TestNoLinkOrPipeReachesGit(t *testing.T) {
	enterRepository(t)
	git(t, "gc")
	git(t, "update-index", "--split-index")
	git(t, "commit", "--allow-empty", "-m", "Loose")
	save(t, ".git/objects/info/alternates", "")
	save(t, ".git/shallow", "")
	for pattern := range strings.FieldsSeq(`. config HEAD index sharedindex.* shallow packed-refs refs refs/heads/main logs/HEAD objects
		objects/info objects/info/alternates objects/pack objects/pack/*.idx objects/?? objects/??/*`) {
		names, _ := filepath.Glob(filepath.Join(".git", pattern))
		name := names[0]
		moved := filepath.Join(t.TempDir(), "moved")
		check(t, os.Rename(name, moved))
		check(t, os.Symlink(moved, name))
		wantError(t, readIndex(t), name+" is a link or a special file")
		check(t, os.Remove(name))
		check(t, syscall.Mkfifo(name, 0o600))
		wantError(t, readIndex(t), name+" is a link or a special file")
		check(t, os.Remove(name))
		check(t, os.Rename(moved, name))
	}
	check(t, readIndex(t))
}

func TestAProjectCannotPassOffAnotherRepositoryAsItsOwn(t *testing.T) {
	users := enterRepository(t)
	git(t, "worktree", "add", t.TempDir())
	worktrees, _ := filepath.Glob(filepath.Join(users, ".git", "worktrees", "*"))
	for _, folder := range []string{filepath.Join(users, ".git"), worktrees[0]} {
		enterFolder(t)
		save(t, ".git", "gitdir: "+folder)
		save(t, "far/away.py", "far = 1\n")
		check(t, os.Symlink(filepath.Join(users, "src"), "src")) // these files do match the index
		wantError(t, readIndex(t), "does not know this working tree")
	}

	// This project was unpacked among a repository's worktrees, and says that it is one.
	unpacked := filepath.Join(users, ".git", "worktrees", "unpacked")
	for name, content := range map[string]string{".git": "gitdir: .", "gitdir": ".git", "commondir": "../..", "HEAD": "ref: refs/heads/main"} {
		save(t, filepath.Join(unpacked, name), content)
	}
	t.Chdir(unpacked)
	wantError(t, readIndex(t), "does not know this working tree")

	enterEmpty(t)
	save(t, ".git/commondir", filepath.Join(users, ".git"))
	wantError(t, readIndex(t), "names another repository")

	enterEmpty(t)
	save(t, ".git/reftable/tables.list", "../../other.ref\n")
	wantError(t, readIndex(t), "outside its folder")

	enterEmpty(t)
	for _, line := range []string{`"` + users + `/.git/objects"`, "link/../objects"} {
		save(t, ".git/objects/info/alternates", line)
		wantError(t, readIndex(t), "write it plainly")
	}
}

func TestBorrowedTextIsShownOnlyToAProjectThatHasIt(t *testing.T) {
	users := enterRepository(t)
	commit := git(t, "rev-parse", "HEAD")
	enterEmpty(t)
	save(t, ".git/objects/info/alternates", filepath.Join(users, ".git", "objects"))
	git(t, "update-ref", "HEAD", commit)
	git(t, "read-tree", "HEAD~")
	save(t, "src/a.py", "a guess\n")
	save(t, "own.py", "own = 1\n")
	git(t, "add", "own.py")
	if got := stagedTexts(t, open(t)); got["src/a.py"] != "src/a.py: unreadable" || got["own.py"] != "own = 1\n" {
		t.Errorf("staged: %q", got)
	}
	_, err := At(".", "HEAD")
	wantError(t, err, "their text is not read")
	wantError(t, Walk(t.Context(), ".", nil), "their text is not read")
	save(t, "src/a.py", "a = 2\r\n")
	if got := stagedTexts(t, open(t)); got["src/a.py"] != "a = 2\n" {
		t.Errorf("staged, and in the working tree: %q", got)
	}

	// A real shared clone that arrives as an archive has the files, but its index was not written for them.
	t.Chdir(users)
	clone := enterClone(t, "--shared")
	time.Sleep(20 * time.Millisecond) // a tick of the clock that stamps files
	copied := enterFolder(t)
	check(t, os.CopyFS(copied, os.DirFS(clone)))
	_, err = At(copied, "HEAD")
	wantError(t, err, "git repack -a -d")
	git(t, "repack", "-a", "-d")
	check(t, os.Remove(".git/objects/info/alternates"))
	_, err = At(copied, "HEAD")
	check(t, err)
}

// saveObject stores an object that says that it has some size, whatever its content.
func saveObject(t *testing.T, kind string, size int64, content string) string {
	t.Helper()
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	fmt.Fprintf(writer, "%s %d\x00%s", kind, size, content)
	check(t, writer.Close())
	id := settings{}.idOf(kind, packed.Bytes())
	save(t, filepath.Join(".git", "objects", id[:2], id[2:]), packed.String())
	return id
}

func TestAHugeObjectIsNotInflated(t *testing.T) {
	enterRepository(t)
	r := open(t)
	commit := saveObject(t, "commit", 5<<30, "tree")
	wantError(t, r.Walk(t.Context(), commit, nil), "over the limit of 256 MiB")
	_, err := r.Snapshot(saveObject(t, "tree", 5<<30, "100644 a"))
	wantError(t, err, "over the limit of 256 MiB")
	if text, err := r.Blob(saveObject(t, "blob", 5<<30, "a"), 100); text != "" || err != nil {
		t.Errorf("%q, %v", text, err)
	}
	if text, err := r.Blob(saveObject(t, "blob", 1, strings.Repeat("a", 1<<20)), 100); err == nil {
		t.Errorf("a blob that is longer than it says gives %q", text)
	}
	wantWholeStory(t, r)
}

// saveEndlessTree stores a few small trees that together list a million million files.
func saveEndlessTree(t *testing.T) string {
	entry := "100644 blob " + git(t, "rev-parse", "HEAD:src/a.py")
	var id string
	for range 12 {
		var listing strings.Builder
		for i := range 10 {
			fmt.Fprintf(&listing, "%s\t%0200d\n", entry, i)
		}
		id = gitWithInput(t, listing.String(), "mktree")
		entry = "040000 tree " + id
	}
	return id
}

func TestGitIsStoppedAtEachLimit(t *testing.T) {
	enterRepository(t)
	tree := saveEndlessTree(t)
	r := open(t)
	if _, err := r.Snapshot(tree); !errors.Is(err, errOutputLimit) {
		t.Errorf("an endless listing gives %v", err)
	}
	for want, lower := range map[string]limits{
		"more memory":      {time: time.Minute, memory: 32 << 20},
		"no answer within": {time: time.Millisecond, memory: 1 << 30},
	} {
		process, err := r.private.start(
			nil,
			[]string{"diff-tree", "-r", "HEAD", tree},
		) // it gathers all before it prints any
		check(t, err)
		process.limits = lower
		_, err = process.finish(t.Context(), "")
		wantError(t, err, want)
	}
}

func TestClosingLeavesNothingBehind(t *testing.T) {
	top := enterRepository(t)
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	r := open(t)
	wantWholeStory(t, r)
	running := r.private.running
	check(t, r.Close())
	old, err := At(top, "HEAD")
	check(t, err)
	_, _, err = old.Before("src/a.py", nil)
	check(t, errors.Join(err, old.Close()))
	if left, _ := os.ReadDir(temporary); len(left) > 0 || len(running) != 3 {
		t.Errorf("%v is left, of %d processes", left, len(running))
	}
	for command, process := range running {
		if process.command.ProcessState == nil {
			t.Errorf("git %s still runs", command)
		}
	}
	git(t, "fsck")
}

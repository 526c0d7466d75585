package cli

import (
	"bugmap/app/internal/source"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var guide, _ = filepath.Abs("../../../../docs/audit.md")

// enterRepository commits the files on main.
func enterRepository(t *testing.T, files map[string]string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	enterAudited(t, files)
	git(t, "init", "-b", "main")
	commitAll(t)
}

func commitAll(t *testing.T) {
	t.Helper()
	git(t, "add", "-A")
	git(t, "commit", "-m", "Change")
}

func edited(name string) string { return strings.Replace(function(name), "w = v", "w = v[1:]", 1) }

func TestDiffRanksTheFunctionsThatChangedSinceTheFork(t *testing.T) {
	enterRepository(
		t,
		map[string]string{
			"a.py": function("a") + function("b") + function("c") + function("d"),
			"e.py": function("e"),
			"f.py": function("f"),
		},
	)
	git(t, "branch", "work")
	save(t, map[string]string{"e.py": edited("e")})
	commitAll(t)
	git(t, "checkout", "work")
	scanTiny(t, "--diff", "main", "--fail-on", "any").want(t, exitDone, "")

	save(t, map[string]string{"a.py": edited("a") + function("b") + function("c") + function("d")})
	commitAll(t)
	git(t, "gc")
	save(t, map[string]string{
		"a.py": edited(
			"a",
		) + "\n" + function(
			"b",
		) + strings.Replace(
			function("c"),
			"    w = v\n",
			"",
			1,
		) + function(
			"d",
		),
		"f.py":     strings.ReplaceAll(function("f"), "\n", "\r\n"),
		"new/g.py": function("g"),
	})
	r := audited(t, "--diff", "main")
	if wantFunctions(
		t,
		r.Findings,
		"a",
		"c",
		"g",
	); len(r.Files) != 2 || r.Audit.Uncommitted != 2 || len(r.Audit.Commit) != 40 ||
		r.Audit.Base == r.Audit.Commit {
		t.Errorf("%d files, %+v", len(r.Files), r.Audit)
	}
	scanTiny(t, "--diff", "nowhere").want(t, exitFailed, `no commit "nowhere"`)

	here, linked, shallow := t.TempDir(), t.TempDir(), t.TempDir()
	git(t, "worktree", "add", linked, "main")
	git(t, "clone", "--bare", ".", here)
	git(t, "clone", "--depth", "1", "--no-single-branch", "file://"+here, shallow)
	wantFunctions(t, audited(t, "--diff", "main~1", linked).Findings, "e")
	scanTiny(t, "--diff", "origin/main", shallow).want(t, exitFailed, "shallow clone")
}

func TestASubmoduleHasItsOwnChanges(t *testing.T) {
	enterRepository(t, map[string]string{"a.py": function("a") + function("b")})
	library, err := os.Getwd()
	check(t, err)
	enterRepository(t, map[string]string{"c.py": function("c")})
	git(t, "-c", "protocol.file.allow=always", "submodule", "add", library, "library")
	commitAll(t)
	save(t, map[string]string{"library/a.py": function("a") + edited("b")})
	scanTiny(t, "--diff", "HEAD").want(t, exitDone, "submodules were not checked for changes: library/a.py")
	wantFunctions(t, audited(t, "--diff", "HEAD", "library").Findings, "b")
	git(t, "submodule", "deinit", "--force", "library")
	if skipped := audited(
		t,
	).Skipped; !slices.ContainsFunc(
		skipped,
		func(s source.Skip) bool { return s.Path == "library" },
	) {
		t.Errorf("a submodule that is not checked out is not among %v", skipped)
	}
}

func TestStagedReadsTheIndexAndNotTheWorkingTree(t *testing.T) {
	enterRepository(t, map[string]string{"a.py": function("a") + function("b"), "c.py": function("c")})
	scanTiny(t, "--staged", "--fail-on", "any").want(t, exitDone, "")
	save(t, map[string]string{"a.py": function("a") + edited("b"), "notes.md": "Notes."})
	git(t, "add", "a.py", "notes.md")
	save(
		t,
		map[string]string{
			"a.py":     "\n\n\n" + edited("a") + function("b"),
			"c.py":     edited("c"),
			"other.md": "Not staged.",
		},
	)
	r := audited(t, "--staged")
	if wantFunctions(t, r.Findings, "b"); r.Findings[0].Line.Line != 8 || len(r.Skipped) != 1 ||
		r.Skipped[0].Path != "notes.md" {
		t.Errorf("%+v, %v", r.Findings, r.Skipped)
	}
	check(t, os.Remove("a.py"))
	scanTiny(t, "--staged").want(t, exitIncomplete, "could not be read")
}

func TestATrackedFileIsSeenThoughItMatchesAnIgnoreRule(t *testing.T) {
	enterRepository(t, map[string]string{"lib/a.py": function("a")})
	save(t, map[string]string{".gitignore": "lib/\n", "lib/a.py": edited("a"), "lib/untracked.py": function("b")})
	git(t, "add", "-u")
	for _, args := range [][]string{{}, {"--staged"}, {"--diff", "HEAD"}} {
		wantFunctions(t, audited(t, args...).Findings, "a")
	}
}

func TestWithNoGitAScanSaysWhatItLeavesOut(t *testing.T) {
	enterRepository(t, map[string]string{"a.py": function("a"), "lib/b.py": function("b")})
	save(t, map[string]string{".gitignore": "lib/\n"})
	t.Setenv("PATH", t.TempDir())
	t.Setenv("GIT", "")
	o := scanTiny(t, "--format", "json")
	for _, leftOut := range []string{"even if git tracks them", "ranking without history", "what differs from it"} {
		o.want(t, exitDone, leftOut+": git was not found")
	}
	wantFunctions(t, o.report(t).Findings, "a")
	scanTiny(t, "--staged").want(t, exitFailed, "install it")
}

func TestASharedCloneHasItsChanges(t *testing.T) {
	enterRepository(t, map[string]string{"a.py": function("a") + function("b")})
	clone := t.TempDir()
	git(t, "clone", "--shared", ".", clone)
	t.Chdir(clone)
	save(t, map[string]string{"a.py": function("a") + edited("b")})
	wantFunctions(t, audited(t, "--diff", "origin/main").Findings, "b")
	git(t, "add", "a.py")
	wantFunctions(t, audited(t, "--staged").Findings, "b")
}

func TestChangedSettingsAreSkipped(t *testing.T) {
	enterRepository(t, map[string]string{"a.py": function("a")})
	const key = "password = 'FAKESECRET'\n"
	save(t, map[string]string{"a.py": edited("a"), "credentials": key, "prod.tfvars": key, "secrets.py": key})
	git(t, "add", ".")
	wantSkipped := func(flags ...string) {
		t.Helper()
		r := audited(t, flags...)
		wantFunctions(t, r.Findings, "a")
		var skipped []string
		for _, skip := range r.Skipped {
			skipped = append(skipped, skip.Path)
		}
		for _, name := range []string{"credentials", "prod.tfvars", "secrets.py"} {
			if !slices.Contains(skipped, name) {
				t.Errorf("%v skips only %v", flags, skipped)
			}
		}
	}
	wantSkipped("--diff", "HEAD")
	// The staged text is what counts.
	save(t, map[string]string{"secrets.py": function("load")})
	wantSkipped("--staged")
}

func TestTheGuidesHookStopsACommit(t *testing.T) {
	enterRepository(t, map[string]string{"a.py": function("a")})
	self, err := os.Executable()
	check(t, err)
	programs := t.TempDir()
	hook := regexp.MustCompile("(?s)```sh\n(#!/bin/sh\n.*?)```").FindStringSubmatch(read(t, guide))[1]
	wrapper := fmt.Sprintf("#!/bin/sh\nBUGMAP_TEST_CHILD=1 exec %q \"$@\" --model %q --min-score 0\n", self, tiny)
	check(t, os.MkdirAll(".git/hooks", 0o700))
	for name, script := range map[string]string{".git/hooks/pre-commit": hook, programs + "/bugmap": wrapper} {
		check(t, os.WriteFile(name, []byte(script), 0o700))
	}
	t.Setenv("PATH", programs+string(os.PathListSeparator)+os.Getenv("PATH"))

	// With -a or a path, git hands the hook an index of its own.
	save(t, map[string]string{"a.py": edited("a")})
	for _, chosen := range []string{"-a", "a.py"} {
		output, err := exec.Command("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Change", chosen).
			CombinedOutput()
		if err == nil || !strings.Contains(string(output), "a.py:3 in a") {
			t.Errorf("with %s, %v: %s", chosen, err, output)
		}
	}
	save(t, map[string]string{"a.py": "# bugmap:ignore the first is a heading\n" + edited("a")})
	git(t, "commit", "-am", "Change")
}

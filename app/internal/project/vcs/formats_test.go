package vcs

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryKindOfRepositoryReadsAsGitReadsIt(t *testing.T) {
	then := func(commands ...string) func(*testing.T) {
		return func(t *testing.T) {
			for _, command := range commands {
				git(t, strings.Fields(command)...)
			}
		}
	}
	clone := func(options ...string) func(*testing.T) {
		return func(t *testing.T) { enterClone(t, options...) }
	}
	worktree := func(options ...string) func(*testing.T) {
		return func(t *testing.T) {
			linked := t.TempDir()
			git(t, append([]string{"worktree", "add", "-b", "linked", linked}, options...)...)
			git(t, "reset", "--hard", "HEAD~2")
			t.Chdir(linked)
		}
	}
	submodule := func(t *testing.T) {
		library := git(t, "rev-parse", "--show-toplevel")
		enterEmpty(t)
		git(t, "-c", "protocol.file.allow=always", "submodule", "add", library, "library")
		t.Chdir("library")
	}
	for name, kind := range map[string]struct {
		leastMinor int
		init       string
		change     func(*testing.T)
	}{
		"loose objects":        {change: then()},
		"packed":               {change: then("gc")},
		"detached":             {change: then("checkout --detach")},
		"SHA-256":              {init: "--object-format=sha256", change: then("gc")},
		"reftable":             {leastMinor: 45, init: "--ref-format=reftable", change: then()},
		"reftable and SHA-256": {leastMinor: 45, init: "--ref-format=reftable --object-format=sha256", change: then("gc")},
		"manyFiles":            {leastMinor: 40, change: then("config feature.manyFiles true", "update-index --index-version 4")},
		"maintenance packs":    {change: then("maintenance run --task=loose-objects", "maintenance run --task=loose-objects")},
		"multi-pack index":     {change: then("repack -d --write-midx", "commit-graph write --reachable")},
		"split index":          {change: then("config splitIndex.maxPercentChange 100", "update-index --split-index", "update-index --split-index")},
		"sparse index":         {change: then("sparse-checkout set --cone --sparse-index src")},
		"shared clone":         {change: clone("--shared")},
		"shared twice":         {change: func(t *testing.T) { enterClone(t, "--shared"); enterClone(t, "--shared") }},
		"worktree":             {change: worktree()},
		"relative worktree":    {leastMinor: 48, change: worktree("--relative-paths")},
		"reftable worktree":    {leastMinor: 45, init: "--ref-format=reftable", change: worktree()},
		"submodule":            {change: submodule},
		"separate folder":      {change: func(t *testing.T) { enterClone(t, "--separate-git-dir", filepath.Join(t.TempDir(), "git")) }},
		"replaced commit":      {change: then("replace --graft HEAD")},
		"grafted commit":       {change: func(t *testing.T) { save(t, ".git/info/grafts", git(t, "rev-parse", "HEAD")+"\n") }},
	} {
		t.Run(name, func(t *testing.T) {
			needGit(t, kind.leastMinor)
			enterRepository(t, strings.Fields(kind.init)...)
			git(t, "tag", "-am", "The first", "v1", "HEAD~2")
			first := git(t, "rev-parse", "HEAD~2")
			kind.change(t)
			save(t, "src/a.py", "a = 4\n")
			save(t, "src/é\tnew.py", "new = 1\n")
			git(t, "add", "src")
			save(t, "src/a.py", "a = 5\n")
			save(t, "src/intended.py", "later = 1\n")
			git(t, "add", "--intent-to-add", "src/intended.py")

			r := open(t)
			head, err := r.Head()
			if err != nil || head != git(t, "rev-parse", "HEAD") {
				t.Errorf("HEAD is %q, %v", head, err)
			}
			for _, revision := range []string{"v1", "HEAD~2", first[:10], ":/Change 1"} {
				fork, err := r.Fork(revision)
				if err != nil || fork != first {
					t.Errorf("the fork from %s is %q, %v", revision, fork, err)
				}
			}
			wantWholeStory(t, r)
			if got := stagedTexts(
				t,
				r,
			); !maps.Equal(
				got,
				map[string]string{"src/a.py": "a = 4\n", "src/é\tnew.py": "new = 1\n"},
			) {
				t.Errorf("staged: %q", got)
			}
			tracked, err := ReadTracked(t.Context(), r.Top, r.Top)
			if err != nil || !tracked.Has("far/away.py") || !tracked.Has("src") || tracked.Has("sr") ||
				tracked.Has("src/other.py") {
				t.Errorf("tracked: %q, %v", tracked.sorted, err)
			}
			old, err := At(filepath.Join(r.Top, "src"), "v1")
			check(t, err)
			defer old.Close()
			before, same, err := old.Before("a.py", []byte("a = 5\n"))
			if string(before) != "a = 1\n" || same || err != nil {
				t.Errorf("a.py was %q, %v, %v", before, same, err)
			}
			if _, same, err := old.Before("same.py", []byte("same = 1\n")); !same || err != nil {
				t.Errorf("same.py differs: %v", err)
			}
		})
	}
}

func TestBeforeTheFirstCommitEverythingIsStaged(t *testing.T) {
	for option, leastMinor := range map[string]int{"--object-format=sha1": 0, "--object-format=sha256": 0, "--ref-format=reftable": 45} {
		t.Run(option, func(t *testing.T) {
			needGit(t, leastMinor)
			enterEmpty(t, option)
			r := open(t)
			if _, err := r.Resolve("HEAD"); !errors.Is(err, ErrNoCommits) || len(stagedTexts(t, r)) != 0 {
				t.Errorf("HEAD gives %v", err)
			}
			save(t, "a.py", "a = 1\n")
			git(t, "add", ".")
			if got := stagedTexts(t, r); !maps.Equal(got, map[string]string{"a.py": "a = 1\n"}) {
				t.Errorf("staged: %q", got)
			}
		})
	}
}

func TestADamagedHeadIsNotTakenForANewBranch(t *testing.T) {
	for _, name := range []string{".git/refs/heads/main", ".git/HEAD"} {
		enterRepository(t)
		save(t, name, "nonsense\n")
		_, err := open(t).Head()
		wantError(t, err, "cannot read the repository")
	}
}

func TestAShallowCloneEndsAndSaysSo(t *testing.T) {
	enterRepository(t)
	enterClone(t, "--no-local", "--depth=2")
	r := open(t)
	got, err := story(t, r)
	if got != lastChange || !errors.Is(err, ErrShallow) || r.ShallowBoundary() != git(t, "rev-parse", "HEAD~") {
		t.Errorf("%q, %v, up to %s", got, err, r.ShallowBoundary())
	}
	_, err = r.Fork("HEAD~2")
	wantError(t, err, "shallow clone")
}

func TestAPartialCloneIsNeverFilledIn(t *testing.T) {
	for _, filter := range []string{"blob:none", "tree:0"} {
		t.Run(filter, func(t *testing.T) {
			enterRepository(t)
			enterClone(t, "--no-local", "--filter="+filter)
			for range 2 { // the second would succeed if the first had fetched
				_, err := story(t, open(t))
				wantError(t, err, "partial clone")
			}
			git(t, "fetch", "--refetch", "--no-filter") // as the message says
			wantWholeStory(t, open(t))
		})
	}
}

func TestASparsePartialCloneHasItsStagedFiles(t *testing.T) {
	enterRepository(t)
	enterClone(t, "--no-local", "--filter=blob:none", "--sparse")
	git(t, "sparse-checkout", "set", "--cone", "--sparse-index", "src")
	save(t, "src/a.py", "a = 4\n")
	git(t, "add", "src")
	objects := git(t, "count-objects", "-v")
	if got := stagedTexts(t, open(t)); !maps.Equal(got, map[string]string{"src/a.py": "a = 4\n"}) {
		t.Errorf("staged: %q", got)
	}
	if after := git(t, "count-objects", "-v"); after != objects {
		t.Errorf("objects were written: from %s to %s", objects, after)
	}
}

func TestAHooksIndexCountsForItsOwnRepositoryAlone(t *testing.T) {
	other := enterRepository(t)
	top := enterRepository(t)
	for _, index := range []string{".git/next-index.lock", filepath.Join(top, ".git", "index.lock"), filepath.Join(t.TempDir(), "index")} {
		t.Setenv("GIT_INDEX_FILE", index)
		t.Setenv("GIT_DIR", filepath.Join(top, ".git"))
		git(t, "read-tree", "HEAD~")
		if got := stagedTexts(t, open(t)); !maps.Equal(got, map[string]string{"src/a.py": "a = 2\n"}) {
			t.Errorf("with %s, staged: %q", index, got)
		}
		r, err := OpenRepository(other)
		check(t, err)
		if got := stagedTexts(t, r); len(got) > 0 {
			t.Errorf("with %s, staged in another repository: %q", index, got)
		}
		check(t, r.Close())
	}
}

func TestAConflictIsNamed(t *testing.T) {
	enterRepository(t)
	if exec.Command("git", "revert", "HEAD~").Run() == nil {
		t.Fatal("the revert met no conflict")
	}
	_, err := open(t).Staged(t.Context(), git(t, "rev-parse", "HEAD"))
	wantError(t, err, "src/a.py has a conflict")
}

func TestALongWalkVisitsEachCommitOnceAndGivesUpOnASweep(t *testing.T) {
	enterEmpty(t)
	var script strings.Builder
	const commits = firstPage + 10
	for i := range commits {
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter a <a@example.com> %d +0000\ndata 0\n", 1000+i)
	}
	script.WriteString("M 644 inline src/a.py\ndata 0\nM 644 inline src/b.py\ndata 0\n")
	gitWithInput(t, script.String(), "fast-import")
	var visited []Commit
	ids := map[string]bool{}
	check(t, open(t).Walk(t.Context(), git(t, "rev-parse", "HEAD"), func(commit Commit) (bool, error) {
		visited = append(visited, commit)
		ids[commit.ID] = true
		return true, nil
	}))
	if len(visited) != commits-1 || len(ids) != commits-1 {
		t.Fatalf("%d visits of %d commits", len(visited), len(ids))
	}
	if _, err := visited[0].ChangesUpTo(t.Context(), 2); !errors.Is(err, ErrTooManyChanges) {
		t.Errorf("two files and their folder give %v", err)
	}
	if changes, err := visited[0].ChangesUpTo(t.Context(), 3); len(changes) != 2 || err != nil {
		t.Errorf("%v, %v", changes, err)
	}
}

func TestAFailureNamesItsCause(t *testing.T) {
	origin := enterRepository(t)
	for revision, want := range map[string]string{"nowhere": `no commit "nowhere"`, "--all": "no commit", "HEAD:src": "no commit", "main\nmain": "no commit", "@{u}": "name the branch"} {
		_, err := open(t).Resolve(revision)
		wantError(t, err, want)
	}

	enterClone(t, "--shared")
	check(t, os.RemoveAll(filepath.Join(origin, ".git")))
	_, err := open(t).Fork("main")
	wantError(t, err, "which is gone")

	git(t, "config", "core.repositoryFormatVersion", "1")
	git(t, "config", "extensions.future", "true")
	_, err = OpenRepository(".")
	wantError(t, err, "extensions.future")

	t.Setenv("PATH", t.TempDir())
	if _, err := OpenRepository("."); !errors.Is(err, ErrNoGit) {
		t.Errorf("with no git: %v", err)
	}
}

func TestAGitThatIsTooOldIsNamedAndGITNamesAnother(t *testing.T) {
	needGit(t, 45)
	const old = "/usr/bin/git"
	enterRepository(t, "--ref-format=reftable")
	if output, _ := exec.Command(old, "status").
		CombinedOutput(); !strings.Contains(string(output), "unknown repository extension") {
		t.Skipf("needs a %s from before reftable", old)
	}
	recent, err := exec.LookPath("git")
	check(t, err)
	t.Setenv("PATH", filepath.Dir(old))
	_, err = open(t).Head()
	wantError(t, err, "needs git 2.45 or later, and /usr/bin/git is too old")
	t.Setenv("GIT", recent)
	wantWholeStory(t, open(t))
}

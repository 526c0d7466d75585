package vcs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, and should have %q", err, want)
	}
}

// needGit skips a test that the git on PATH is too old for, or fails it where all tools must be there.
func needGit(t *testing.T, leastMinor int) {
	t.Helper()
	output, _ := exec.Command("git", "version").Output() // with no git, the version is 0
	var major, minor int
	_, _ = fmt.Sscanf(string(output), "git version %d.%d", &major, &minor)
	if major > 2 || major == 2 && minor >= leastMinor {
		return
	}
	if os.Getenv("BUGMAP_TEST_TOOLCHAINS") == "1" {
		t.Fatalf("needs git 2.%d, and PATH has %q", leastMinor, output)
	}
	t.Skipf("needs git 2.%d, and PATH has %q", leastMinor, output)
}

func git(t *testing.T, arguments ...string) string {
	t.Helper()
	return gitWithInput(t, "", arguments...)
}

func gitWithInput(t *testing.T, input string, arguments ...string) string {
	t.Helper()
	command := exec.Command("git", arguments...)
	command.Stdin = strings.NewReader(input)
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", arguments, err, &stderr)
	}
	return strings.TrimSpace(string(output))
}

func save(t *testing.T, name, content string) {
	t.Helper()
	check(t, writeFile(name, content))
}

// enterFolder moves to a new folder, and gives its real path.
func enterFolder(t *testing.T) string {
	t.Helper()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	t.Chdir(folder)
	return folder
}

// enterEmpty makes a repository with no commit.
func enterEmpty(t *testing.T, options ...string) string {
	t.Helper()
	needGit(t, 36)
	t.Setenv("GIT", "")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		t.Setenv("GIT_"+role+"_NAME", "test")
		t.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	top := enterFolder(t)
	git(t, append([]string{"init", "-b", "main"}, options...)...)
	return top
}

// enterRepository makes three commits. Each changes src/a.py, which ends as "a = 3".
func enterRepository(t *testing.T, options ...string) string {
	t.Helper()
	top := enterEmpty(t, options...)
	save(t, "src/same.py", "same = 1\n")
	save(t, "far/away.py", "far = 1\n")
	for i := 1; i <= 3; i++ {
		save(t, "src/a.py", fmt.Sprintf("a = %d\n", i))
		git(t, "add", ".")
		git(t, "commit", "-m", fmt.Sprintf("Change %d\nof three", i))
	}
	git(t, "config", "uploadpack.allowFilter", "true")
	return top
}

// enterClone clones the current repository.
func enterClone(t *testing.T, options ...string) string {
	t.Helper()
	origin := git(t, "rev-parse", "--show-toplevel")
	top := enterFolder(t)
	git(t, append(append([]string{"clone"}, options...), origin, ".")...)
	return top
}

func open(t *testing.T) *Repository {
	t.Helper()
	r, err := OpenRepository(".")
	check(t, err)
	t.Cleanup(func() { check(t, r.Close()) })
	return r
}

// stagedTexts gives each staged file's text, or why it cannot be read.
func stagedTexts(t *testing.T, r *Repository) map[string]string {
	t.Helper()
	head, err := r.Head()
	check(t, err)
	files, err := r.Staged(t.Context(), head)
	check(t, err)
	texts := map[string]string{}
	for name, file := range files {
		text, err := file.Text(source.Location{Root: r.Top, Name: name, Path: name})
		if err != nil {
			text = err.Error()
		}
		texts[name] = text
	}
	return texts
}

// story tells each commit's subject and changes, the latest first.
func story(t *testing.T, r *Repository) (string, error) {
	t.Helper()
	head, err := r.Resolve("HEAD")
	check(t, err)
	var text strings.Builder
	err = r.Walk(t.Context(), head, func(commit Commit) (bool, error) {
		changes, err := commit.Changes(t.Context())
		for _, change := range changes {
			before, after, err := change.Contents(100)
			if err != nil {
				return false, err
			}
			fmt.Fprintf(&text, "%s: %s %q %q\n", commit.Subject, change.Path, before, after)
		}
		return true, err
	})
	return text.String(), err
}

const (
	lastChange = `Change 3: src/a.py "a = 2\n" "a = 3\n"` + "\n"
	wholeStory = lastChange + `Change 2: src/a.py "a = 1\n" "a = 2\n"` + "\n"
)

func wantWholeStory(t *testing.T, r *Repository) {
	t.Helper()
	got, err := story(t, r)
	if got != wholeStory || err != nil {
		t.Errorf("the history is %q, %v", got, err)
	}
}

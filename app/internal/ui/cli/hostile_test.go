//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// scanInTime fails if the scan waits, as it would on a pipe.
func scanInTime(t *testing.T, args ...string) outcome {
	t.Helper()
	done := make(chan outcome, 1)
	go func() { done <- scanTiny(t, args...) }()
	select {
	case o := <-done:
		return o
	case <-time.After(2 * time.Minute):
		t.Fatalf("%q hangs", args)
		return outcome{}
	}
}

// standIn moves a file or folder out of the project, and for the time of a test puts a link to it, or a pipe, in its place.
func standIn(t *testing.T, name string, test func(t *testing.T, moved string)) {
	for kind, create := range map[string]func(moved string) error{
		"link": func(moved string) error { return os.Symlink(moved, name) },
		"pipe": func(string) error { return syscall.Mkfifo(name, 0o600) },
	} {
		t.Run(name+" as a "+kind, func(t *testing.T) {
			moved := filepath.Join(t.TempDir(), "moved")
			check(t, os.Rename(name, moved))
			check(t, create(moved))
			test(t, moved)
			check(t, os.Remove(name))
			check(t, os.Rename(moved, name))
		})
	}
}

func TestAProjectsOwnFolderLeadsNowhereElse(t *testing.T) {
	const secret = "SECRET"
	enterAudited(t, map[string]string{"a.py": function("a")})
	for _, name := range []string{"config.toml", "ignore", "triage.json", "baseline.json"} {
		save(t, map[string]string{".bugmap/" + name: secret + " = 1\n*.py\n"})
		for _, replaced := range []string{".bugmap/" + name, ".bugmap"} {
			standIn(t, replaced, func(t *testing.T, _ string) {
				o := scanInTime(t, "--format", "json")
				if o.want(t, exitDone, name+" was not read"); len(o.report(t).Findings) != 1 ||
					strings.Contains(o.stdout+o.stderr, secret) {
					t.Errorf("%+v", o)
				}
				if name == "baseline.json" {
					scanInTime(t, "--write-baseline").want(t, exitFailed, "cannot write")
				}
			})
		}
		if content := read(t, ".bugmap/"+name); !strings.HasPrefix(content, secret) {
			t.Errorf("it was written through a link: %s", content)
		}
		check(t, os.RemoveAll(".bugmap"))
	}

	save(t, map[string]string{"report.md": secret})
	standIn(t, "report.md", func(t *testing.T, moved string) {
		if scanInTime(t, "-o", "report.md"); read(t, moved) != secret {
			t.Error("a report was written through a link")
		}
	})
}

func TestAProjectNamesNoProgramModelOrPath(t *testing.T) {
	enterRepository(t, map[string]string{"a.py": function("a")})
	save(t, map[string]string{"a.py": edited("a")})
	git(t, "add", "a.py")
	outside := t.TempDir()
	program, config := outside+"/program", ""
	check(t, os.WriteFile(program, fmt.Appendf(nil, "#!/bin/sh\ntouch %s/ran\n", outside), 0o700))
	check(t, syscall.Mkfifo(outside+"/pipe", 0o600))
	for _, key := range strings.Fields("model probe writer editor plugins output state diff trace tests trust") {
		config += fmt.Sprintf("%s = %q\n", key, program)
	}
	for _, key := range strings.Fields("core.fsmonitor core.pager core.sshCommand diff.external diff.x.textconv filter.x.clean filter.x.smudge") {
		git(t, "config", key, program)
	}
	save(t, map[string]string{".bugmap/config.toml": config, ".gitattributes": "* filter=x diff=x\n"})
	gitConfig := read(t, ".git/config")
	save(t, map[string]string{".git/config": gitConfig + "[include]\n\tpath = " + outside + "/pipe\n"})

	for _, args := range [][]string{{"--diff", "HEAD"}, {"--staged"}} {
		o := scanInTime(t, append(args, "--format", "json")...)
		o.want(
			t,
			exitDone,
			"had no effect: diff, editor, model, output, plugins, probe, state, tests, trace, trust, writer",
		)
		wantFunctions(t, o.report(t).Findings, "a")
	}
	if _, err := os.Stat(outside + "/ran"); err == nil {
		t.Error("the project's program ran")
	}
	save(t, map[string]string{".git/config": gitConfig})
	_ = exec.Command("git", "status").Run() // it may well fail
	if _, err := os.Stat(outside + "/ran"); err != nil {
		t.Error("git itself does not run the program, so this shows nothing")
	}
}

func TestAProjectsGitFolderLeadsNowhereElse(t *testing.T) {
	enterRepository(t, map[string]string{"a.py": function("a")})
	git(t, "gc")
	save(t, map[string]string{"a.py": function("private")})
	git(t, "add", "a.py")
	packs, _ := filepath.Glob(".git/objects/pack/*.pack")
	for _, name := range []string{".git", ".git/HEAD", ".git/index", ".git/packed-refs", ".git/objects", ".git/objects/pack", packs[0]} {
		standIn(t, name, func(t *testing.T, _ string) { scanInTime(t, "--staged").want(t, exitFailed, "bugmap: ") })
	}
	standIn(t, ".git", func(t *testing.T, _ string) {
		scanInTime(t, "--format", "csv").want(t, exitDone, "may lack the commit")
	})

	// Another project may not pass off the user's repository as its own, in any of the ways that git knows.
	users, err := filepath.Abs(".git")
	check(t, err)
	commit := audited(t).Audit.Commit
	for name, files := range map[string]map[string]string{
		"gitdir":     {".git": "gitdir: " + users},
		"commondir":  {".git/commondir": users, ".git/HEAD": commit},
		"alternates": {".git/objects/info/alternates": users + "/objects\n/objects\n", ".git/HEAD": commit},
	} {
		t.Run(name, func(t *testing.T) {
			files["a.py"] = function("own")
			enterAudited(t, files)
			scanInTime(t, "--staged").want(t, exitFailed, "bugmap: ")
			scanInTime(t, "--diff", "HEAD").want(t, exitFailed, "bugmap: ")
		})
	}
}

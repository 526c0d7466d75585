package cli

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// trap is a hostile project in the current folder, and a folder outside it that it wants read, written or run.
type trap struct {
	*testing.T
	root, outside string
}

// baits are what a scan, an editor's server or the search for tests would read if they were plain files.
var baits = strings.Fields(
	`bait.py bait/b.py .gitignore .gitattributes pyproject.toml package.json go.mod .git/info/exclude
	.git/info/attributes .git/info/grafts .bugmap/config.toml .bugmap/ignore .bugmap/triage.json .bugmap/baseline.json`,
)

// enterTrap starts from a repository in which a.py has a staged change.
func enterTrap(t *testing.T) trap {
	enterRepository(t, map[string]string{"a.py": function("a"), "test_a.py": "def test_a(): assert False\n"})
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	save(t, map[string]string{"a.py": edited("a")})
	git(t, "add", "a.py")
	here, err := os.Getwd()
	check(t, err)
	root, err := filepath.EvalSymlinks(here)
	check(t, err)
	outside, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	for _, name := range baits {
		save(t, map[string]string{filepath.Join(outside, name): function("secret")})
	}
	return trap{t, root, outside}
}

func (p trap) replace(names []string, create func(name string) error) {
	for _, name := range names {
		check(p.T, os.RemoveAll(name))
		check(p.T, os.MkdirAll(filepath.Dir(name), 0o700))
		check(p.T, create(name))
	}
}

func (p trap) link(name string) error { return os.Symlink(filepath.Join(p.outside, name), name) }

func (p trap) namePrograms() {
	program := filepath.Join(p.outside, "program")
	p.replace(
		[]string{
			program,
			"git",
			"python3",
			"pytest",
			".venv/bin/python",
			".git/hooks/post-index-change",
			".bugmap/plugins/python/plugin.wasm",
		},
		func(name string) error {
			return os.WriteFile(name, []byte("#!/bin/sh\nexit 1\n"), 0o700)
		},
	)
	for key := range strings.FieldsSeq("core.fsmonitor core.pager core.editor core.sshCommand credential.helper diff.external diff.x.textconv filter.x.clean filter.x.smudge") {
		git(p.T, "config", key, program)
	}
	git(p.T, "config", "core.excludesFile", filepath.Join(p.outside, ".gitignore"))
	git(p.T, "config", "core.worktree", p.outside)
	settings := ""
	for key := range strings.FieldsSeq("model probe writer editor plugins command sandbox output state trace tests trust") {
		settings += fmt.Sprintf("%s = %q\n", key, program)
	}
	trusted := fmt.Sprintf(`{"version": 1, "projects": [%q]}`, p.root)
	save(
		p.T,
		map[string]string{
			".gitattributes":       "* filter=x diff=x\n",
			".bugmap/config.toml":  settings,
			".bugmap/trusted.json": trusted,
		},
	)
	p.Setenv("PATH", os.Getenv("PATH")+":.")
}

// trespasses lists what a process that has ended should not have done.
func (p trap) trespasses(w watched) []string {
	usersGit, err := exec.LookPath("git")
	check(p.T, err)
	foreign := slices.DeleteFunc(w.programs(), func(path string) bool { return path == ownProgram || path == usersGit })
	opened := slices.DeleteFunc(w.opened(), func(path string) bool {
		return !strings.HasPrefix(path, p.outside) && !strings.HasPrefix(path, p.root+"/.bugmap/plugins")
	})
	// A pipe may be opened without waiting, to learn that it is one.
	pipes := slices.DeleteFunc(w.read(), func(path string) bool {
		info, err := os.Lstat(path)
		return err != nil || info.Mode()&fs.ModeNamedPipe == 0
	})
	return slices.Concat(foreign, opened, pipes, w.sockets())
}

func (p trap) wantInnocent(w watched) {
	p.Helper()
	if found := p.trespasses(w); len(found) > 0 {
		p.Errorf("%q came to %q", w.Args[slices.Index(w.Args, ownProgram)+1:], found)
	}
	if read := w.read(); !slices.Contains(read, p.root+"/a.py") && !slices.Contains(read, p.root+"/.git/index") {
		p.Errorf("neither a.py nor the index was seen to be read, so this shows nothing: %q", read)
	}
}

func TestAHostileProjectHasNothingReadOrRun(t *testing.T) {
	needToolchains(t, "strace")
	for name, c := range map[string]struct {
		lay func(trap)
		// careless is a command that falls for it, and shows that the watch would tell.
		careless string
		// canDecide is whether .bugmap is fit to be written.
		canDecide bool
	}{
		"links to files":   {func(p trap) { p.replace(baits, p.link) }, "read line <bait.py", false},
		"links to folders": {func(p trap) { p.replace([]string{"bait", ".bugmap", ".git/info"}, p.link) }, "read line <bait/b.py", false},
		"pipes":            {func(p trap) { p.replace(baits, func(name string) error { return syscall.Mkfifo(name, 0o600) }) }, "exec 3<>bait.py; echo >&3; read line <&3", false},
		"programs":         {trap.namePrograms, "git status", true},
	} {
		t.Run(name, func(t *testing.T) {
			p, reader := enterTrap(t), []string{"--model", tiny, "--probe", "none"}
			c.lay(p)
			trace := filepath.Join(t.TempDir(), "trace.log")
			save(t, map[string]string{trace: crashInA})
			for _, args := range [][]string{
				{"-o", filepath.Join(t.TempDir(), "report.html")}, {"--diff", "HEAD"}, {"--staged"}, {"--trace", trace, "--since", "HEAD"},
			} {
				w := watch(t, slices.Concat([]string{ownProgram, "scan", "--format", "json"}, reader, args)...)
				o := outcomeOf(t, w.Cmd)
				if !strings.Contains(fmt.Sprint(o.report(t).Findings), "a.py") ||
					strings.Contains(o.stdout+o.stderr, "secret") {
					t.Errorf("%q: %+v", args, o)
				}
				if p.wantInnocent(w); args[0] == "--staged" {
					wantFunctions(t, o.report(t).Findings, "a")
				}
			}

			w := watch(t, append([]string{ownProgram, "lsp", "--guess-time", "100ms"}, reader...)...)
			converse(t, w.Cmd, func(e *scriptedEditor) {
				e.open("bait.py", function("own"))
				e.open("bait/b.py", function("own"))
				e.open("a.py", edited("a"))
				e.await("textDocument/publishDiagnostics", "line of a ")
				check(t, e.choose("a.py", "run the tests"))
				e.await("window/showMessage", "is not trusted, so nothing was run")
				if err := e.choose("a.py", "false alarm"); (err == nil) != c.canDecide {
					t.Errorf("a false alarm gives %v", err)
				}
			})
			p.wantInnocent(w)

			careless := watch(t, "/bin/sh", "-c", c.careless)
			outcomeOf(t, careless.Cmd)
			if found := p.trespasses(
				careless,
			); !slices.ContainsFunc(
				found,
				func(path string) bool { return strings.Contains(path, "bait") || path == p.outside+"/program" },
			) {
				t.Errorf("%q was not caught, so this shows nothing: %q", c.careless, found)
			}
		})
	}
}

func TestAScanRanksWithoutARepositoryThatLeadsElsewhere(t *testing.T) {
	needToolchains(t, "strace")
	p := enterTrap(t)
	for _, name := range []string{".git/config", ".git/objects/info/alternates"} {
		save(t, map[string]string{filepath.Join(p.outside, name): function("secret")})
		p.replace([]string{name}, p.link)
		w := watch(t, ownProgram, "scan", "--format", "json", "--model", tiny, "--probe", "none")
		o := outcomeOf(t, w.Cmd)
		o.want(t, exitDone, name+" is a link")
		if !strings.Contains(fmt.Sprint(o.report(t).Findings), "a.py") {
			t.Errorf("%+v", o)
		}
		p.wantInnocent(w)
		check(t, os.Remove(name))
	}
}

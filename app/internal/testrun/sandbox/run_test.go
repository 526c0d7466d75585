//go:build unix

package sandbox

import (
	"errors"
	"os/exec"
	"strings"
	"testing"
	"time"

	"bugmap/plugins/sdk"
)

func TestACommandGetsItsInputAndFolderAndGivesItsCode(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		project := folderOf(t, map[string]string{"sub/a": "file "})
		box := open(t, project, Options{Kind: kind})
		if (box.Root() == project) != (kind == Bubblewrap) {
			t.Errorf("the root is %s, and the project %s", box.Root(), project)
		}
		command := script("cat a -; echo oops >&2; exit 3")
		command.Folder, command.Input = "sub", []byte("input")
		if got := run(t, box, View{}, command); got.Code != 3 || string(got.Stdout) != "file input" ||
			string(got.Stderr) != "oops\n" {
			t.Errorf("got code %d, %q and %q", got.Code, got.Stdout, got.Stderr)
		}
		if got := run(t, box, View{}, script("kill -TERM $$")); got.Code != 128+15 {
			t.Errorf("a signal gave code %d", got.Code)
		}
		wantOutput(t, box, View{SeesAll: true}, script("cat sub/a"), "file ")
	})
}

func TestProgramsAreFoundOnTheCommandsOwnPath(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		tools := folderOf(t, map[string]string{"v1/bin/tool": "#!/bin/sh\necho tool", "current": "-> v1"})
		box := open(
			t,
			folderOf(
				t,
				map[string]string{"broken": "#!/no/such/shell\n", ".venv/pyvenv.cfg": "", ".venv/bin/sh": "-> /bin/sh"},
			),
			Options{Kind: kind},
		)
		tool := sdk.Command{Args: []string{"tool"}}
		if _, err := box.Run(t.Context(), View{}, tool); !errors.Is(err, exec.ErrNotFound) {
			t.Errorf("a missing program gave %v", err)
		}
		view := View{Env: []string{"PATH=" + tools + "/current/bin"}}
		if _, err := box.Run(t.Context(), view, tool); kind != None &&
			(!errors.Is(err, exec.ErrNotFound) || !strings.Contains(err.Error(), "does not show")) {
			t.Errorf("a hidden program gave %v", err)
		}
		view.Show = []string{tools + "/current"}
		wantOutput(t, box, view, tool, "tool\n")
		wantOutput(t, box, view, tool, "tool\n")
		wantOutput(t, box, View{}, sdk.Command{Args: []string{".venv/bin/sh", "-c", "echo venv"}}, "venv\n")
		for _, command := range []sdk.Command{
			{}, {Args: []string{"./broken"}}, {Args: []string{"sh"}, Folder: "absent"},
			{Args: []string{"sh"}, Env: []string{"A=\x00B"}}, {Args: []string{"sh"}, Env: []string{"A"}},
		} {
			if ending, err := box.Run(t.Context(), View{}, command); err == nil && kind != Seatbelt {
				t.Errorf("%+v ran, with code %d", command, ending.Code)
			}
		}
	})
}

func TestAWarmProcessExchangesLines(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		box := open(t, folderOf(t, nil), Options{Kind: kind, OutputBytes: 3 << 20})
		p, err := box.Start(t.Context(), View{}, script("cat"))
		check(t, err)
		if _, state, _ := p.Receive(t.Context(), time.Millisecond); state != sdk.Silent {
			t.Errorf("before any input it is %s", state)
		}
		long := strings.Repeat("x", 2<<20)
		for range 3 { // more than the cap in all
			check(t, p.Send([]byte(long+"\r\n")))
			if line, state, err := p.Receive(t.Context(), time.Minute); string(line) != long {
				t.Fatalf("got %d bytes, %s, %v", len(line), state, err)
			}
		}
		if ending := p.Stop(); ending.Code != 128+9 || ending.Capped != "" || p.Send([]byte("late")) == nil {
			t.Errorf("it stopped with %+v", ending)
		}

		p, err = box.Start(t.Context(), View{}, script("printf 'whole\\nhalf'; exit 5"))
		check(t, err)
		line, _, _ := p.Receive(t.Context(), time.Minute)
		_, state, _ := p.Receive(t.Context(), time.Minute)
		if ending := p.Stop(); string(line) != "whole" || state != sdk.Ended || ending.Code != 5 ||
			string(ending.Stdout) != "half" {
			t.Errorf("got %q, then %s and %+v", line, state, ending)
		}
	})
}

func BenchmarkRun(b *testing.B) {
	for _, kind := range everyKind {
		b.Run(string(kind), func(b *testing.B) {
			need(b, kind)
			box := open(b, folderOf(b, nil), Options{Kind: kind})
			for b.Loop() {
				run(b, box, View{}, script(":"))
			}
		})
	}
}

package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"bugmap/plugins/sdk"
)

// pulse is a FIFO that a tree of processes holds open, so that it shows whether any of them is left.
type pulse struct {
	folder     string
	descriptor int
}

func newPulse(t *testing.T) pulse {
	t.Helper()
	folder := folderOf(t, nil)
	check(t, syscall.Mkfifo(folder+"/pulse", 0o600))
	descriptor, err := syscall.Open(folder+"/pulse", syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	check(t, err)
	t.Cleanup(func() { syscall.Close(descriptor) })
	return pulse{folder, descriptor}
}

// daemon is a script that leaves a process in a session of its own, with no parent and none of the usual pipes.
func (p pulse) daemon() string {
	return "exec 7<>" + p.folder + "/pulse; echo changed >a; (setsid sleep 600 <&- >&- 2>&- &); echo started; "
}

func (p pulse) beats() bool {
	_, err := syscall.Read(p.descriptor, make([]byte, 1))
	return errors.Is(err, syscall.EAGAIN)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came about that %s", what)
		}
	}
}

func TestEveryWayOfEndingTakesTheWholeTree(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		p := newPulse(t)
		box := open(t, folderOf(t, nil), Options{Kind: kind, Grants: Grants{Paths: []string{p.folder}}})
		hang := script("%s trap '' TERM; sleep 600", p.daemon())
		start := func() *Process {
			process, err := box.Start(t.Context(), View{}, hang)
			check(t, err)
			if _, state, _ := process.Receive(t.Context(), time.Minute); state != sdk.Received || !p.beats() {
				t.Fatalf("it is %s, with %+v", state, process.Stop())
			}
			return process
		}
		wantGone := func(after string) {
			t.Helper()
			if p.beats() {
				t.Fatalf("a process is left after %s", after)
			}
		}
		wantOutput(t, box, View{}, script("%s", p.daemon()), "started\n")
		wantGone("an exit")

		for _, seconds := range []float64{1e-6, 0.005, 0.3} {
			timed := hang
			timed.Seconds = seconds
			if ending := run(t, box, View{}, timed); !ending.TimedOut || ending.Code != 128+9 {
				t.Errorf("a timeout gave %+v", ending)
			}
			wantGone("a timeout")
		}

		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			for !p.beats() && ctx.Err() == nil {
				time.Sleep(10 * time.Millisecond)
			}
			cancel()
		}()
		if _, err := box.Run(ctx, View{}, hang); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelling gave %v", err)
		}
		wantGone("cancelling")

		start().Stop()
		wantGone("Stop")
		start()
		check(t, box.Close())
		wantGone("Close")
		if _, err := box.Run(t.Context(), View{}, hang); err == nil {
			t.Error("a closed box ran a command")
		}
	})
}

func TestAKilledBugmapLeavesNothing(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		p, project, temp := newPulse(t), folderOf(t, map[string]string{"a": "a"}), folderOf(t, nil)
		before := snapshot(t, project)
		_, command := actor(t, "be bugmap", string(kind), project, p.folder, p.daemon()+"sleep 600")
		bugmap := exec.CommandContext(t.Context(), command.Args[0], command.Args[1:]...)
		bugmap.Env, bugmap.Stderr = append(os.Environ(), "TMPDIR="+temp), os.Stderr
		check(t, bugmap.Start())
		eventually(t, "a command runs", p.beats)
		check(t, bugmap.Process.Kill())
		_ = bugmap.Wait()
		eventually(t, "the copy and the processes are gone", func() bool {
			left, _ := os.ReadDir(temp)
			return len(left) == 0 && !p.beats()
		})
		wantUnchanged(t, project, before)
	})
}

func TestCapsEndACommand(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		box := open(t, folderOf(t, nil), Options{Kind: kind, MemoryBytes: 64 << 20, OutputBytes: 1000})
		for _, flood := range []string{"yes", "yes >&2"} {
			if ending := run(t, box, View{}, script("%s", flood)); ending.Capped != "output" ||
				len(ending.Stdout)+len(ending.Stderr) != 1000 {
				t.Errorf(
					"%s was capped by %q, after %d and %d bytes",
					flood,
					ending.Capped,
					len(ending.Stdout),
					len(ending.Stderr),
				)
			}
		}
		view, swell := actor(t, "swell")
		swell.Args, swell.Seconds = append([]string{"sh", "-c", `(setsid "$@" &); sleep 600`, "sh"}, swell.Args...), 60
		if ending := run(t, box, view, swell); ending.Capped != "memory" || ending.TimedOut {
			t.Errorf("an orphan that swells gave %+v", ending)
		}

		deaf, err := box.Start(t.Context(), View{}, script("sleep 600"))
		check(t, err)
		for sent := 0; err == nil && sent < 10; sent++ {
			err = deaf.Send(make([]byte, 1<<20))
		}
		if err == nil || !strings.Contains(err.Error(), "does not read") {
			t.Errorf("sending to a process that does not read gave %v", err)
		}
	})
}

func TestCommandsHaveNoCapabilities(t *testing.T) {
	forKinds(t, isolatingKinds, func(t *testing.T, kind Kind) {
		box := open(t, folderOf(t, nil), Options{Kind: kind})
		wantOutput(
			t,
			box,
			View{},
			script("grep -E '^(CapPrm|NoNewPrivs)' /proc/self/status"),
			"CapPrm:\t0000000000000000\nNoNewPrivs:\t1\n",
		)
	})
}

func TestBestSaysWhyBubblewrapIsUnavailable(t *testing.T) {
	provenKinds.Clear()
	defer provenKinds.Clear()
	for want, files := range map[string]map[string]string{
		"install the package": nil,
		"uid map: denied":     {"bwrap": "#!/bin/sh\necho 'uid map: denied' >&2; exit 1"},
	} {
		t.Setenv("PATH", folderOf(t, files))
		if kind, why := Best(t.Context()); kind == Bubblewrap || !strings.Contains(why[0], want) {
			t.Errorf("got %s, because of %q", kind, why)
		}
		if _, err := Open(t.Context(), folderOf(t, nil), Options{Kind: Bubblewrap}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("asking for it gave %v", err)
		}
	}
}

func TestAMountPointIsNotMadeThroughALink(t *testing.T) {
	need(t, Bubblewrap)
	project := folderOf(t, map[string]string{"sub/.venv/pyvenv.cfg": ""})
	alias := filepath.Join(folderOf(t, map[string]string{"alias": "-> " + project}), "alias")
	box := open(t, alias, Options{Kind: Bubblewrap})
	wantOutput(t, box, View{}, script("cd %s && mv sub moved && ln -s moved sub", alias), "")
	if _, err := box.Run(t.Context(), View{}, script(":")); err == nil ||
		!strings.Contains(err.Error(), "symbolic link") {
		t.Errorf("got %v", err)
	}
}

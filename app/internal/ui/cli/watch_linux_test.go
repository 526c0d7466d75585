package cli

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// watched is a process of which strace records what it and all its children ask of the kernel.
type watched struct {
	*exec.Cmd
	t   *testing.T
	log string
}

func needToolchains(t *testing.T, what string) {
	if t.Helper(); os.Getenv("BUGMAP_TEST_TOOLCHAINS") != "1" {
		t.Skipf("needs %s; set BUGMAP_TEST_TOOLCHAINS=1 to run it", what)
	}
}

// ownProgram is bugmap, for a process that prepare made.
var ownProgram, _ = os.Executable()

// prepare gives a process that is killed, with its children, if it waits as it would on a pipe.
func prepare(t *testing.T, words ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env, command.SysProcAttr = append(os.Environ(), "BUGMAP_TEST_CHILD=1"), &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}

func outcomeOf(t *testing.T, command *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil || !command.ProcessState.Exited() {
		t.Fatalf("%q: %v\n%s", command.Args, err, &stderr)
	}
	return outcome{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func watch(t *testing.T, words ...string) watched {
	log := filepath.Join(t.TempDir(), "calls")
	// With a status, each call is one whole line. With -y, a descriptor comes with the real path of what it holds.
	strace := []string{
		"strace",
		"-f",
		"--seccomp-bpf",
		"-y",
		"-e",
		"status=successful,failed",
		"-e",
		"trace=%network,execve,execveat,?open,openat,openat2,read",
		"-o",
		log,
	}
	return watched{prepare(t, append(strace, words...)...), t, log}
}

// found gives the first group of each match among the calls, once the process has ended.
func (w watched) found(pattern string) (groups []string) {
	for _, match := range regexp.MustCompile(`(?m)^\d+ +`+pattern).FindAllStringSubmatch(read(w.t, w.log), -1) {
		groups = append(groups, match[1])
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// sockets and programs count what was tried in vain too.
func (w watched) sockets() []string  { return w.found(`((?:socket|socketpair|connect|bind)\(.*)`) }
func (w watched) programs() []string { return w.found(`execve(?:at)?\([^"]*"([^"]*)"`) }

// opened and read give real paths, whatever links led there.
func (w watched) opened() []string { return w.found(`open.* = \d+<(.*)>`) }
func (w watched) read() []string   { return w.found(`read\(\d+<(/[^>]*)>`) }

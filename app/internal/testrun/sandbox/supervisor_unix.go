//go:build unix

package sandbox

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// codeNotStarted is what shells give for a program that cannot be run.
const codeNotStarted = 126

// supervise runs one command, ends all that is left of it, and gives its exit code.
func supervise() int {
	const lifelineFD, failuresFD = 3, 4
	syscall.CloseOnExec(lifelineFD)
	syscall.CloseOnExec(failuresFD)
	lifeline, failures := os.NewFile(lifelineFD, "lifeline"), os.NewFile(failuresFD, "failures")
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)

	var job jobSpec
	var child int
	err := gob.NewDecoder(lifeline).Decode(&job)
	if err == nil {
		child, err = startConfined(job)
	}
	if err != nil {
		fmt.Fprint(failures, err)
		fmt.Fprintln(os.Stderr, err)
		return codeNotStarted
	}
	closeAll(os.Stdin, failures)
	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		stop <- syscall.SIGTERM
	}()
	go func() {
		<-stop
		killTree(child)
	}()

	var status syscall.WaitStatus
	for {
		// Orphans that are handed to us are reaped on the way.
		if pid, err := syscall.Wait4(-1, &status, 0, nil); pid == child || errors.Is(err, syscall.ECHILD) {
			break
		}
	}
	_ = syscall.Kill(-child, syscall.SIGKILL) // the group is most often empty
	for {
		pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.ECHILD) {
			return exitCode(status)
		}
		if pid == 0 {
			killTree(child)
			_, _ = syscall.Wait4(-1, nil, 0, nil)
		}
	}
}

// killTree lists the tree first, since without a subreaper a dead parent's children are lost to it.
func killTree(child int) {
	members := descendants(os.Getpid())
	_ = syscall.Kill(-child, syscall.SIGKILL) // each fails only for what has ended already
	for _, member := range members {
		_ = syscall.Kill(member.pid, syscall.SIGKILL)
	}
}

func (job jobSpec) start() (pid int, err error) {
	pid, err = syscall.ForkExec(job.Program, job.Args, &syscall.ProcAttr{
		Dir: job.Folder, Env: job.Env, Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setpgid: true},
	})
	if err != nil {
		return 0, fmt.Errorf("%s: %w", job.Program, err)
	}
	return pid, nil
}

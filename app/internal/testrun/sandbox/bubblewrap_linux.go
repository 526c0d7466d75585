package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"bugmap/internal/child"
)

// bubblewrapTree is a command in namespaces of its own. When their first process dies, the kernel ends all the others.
type bubblewrapTree struct {
	monitor *exec.Cmd
	killed  atomic.Bool

	entered chan struct{} // closed once first is set, or never will be
	first   *os.Process

	ended   chan struct{} // closed once code and failure are set
	code    int
	failure error
}

func startBubblewrap(l launch, pipes streams) (tree, error) {
	program, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, errors.New("bwrap is not on the PATH: install the package bubblewrap")
	}
	options, err := bubblewrapOptions(l)
	if err != nil {
		return nil, err
	}
	defer options.Close()
	status, toStatus, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer toStatus.Close()
	b := &bubblewrapTree{entered: make(chan struct{}), ended: make(chan struct{}), monitor: &exec.Cmd{
		Path: program,
		Args: append([]string{bubblewrapName(l.store), "--args", "3", "--json-status-fd", "4", "--"}, l.args...),
		// The command's own variables, such as LD_PRELOAD, must not act on bubblewrap, which starts unconfined.
		Env:         []string{},
		Dir:         "/",
		Stdin:       pipes.in,
		Stdout:      pipes.out,
		Stderr:      pipes.err,
		ExtraFiles:  child.Only(options, toStatus),
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}}
	started := make(chan error)
	go func() {
		// To Linux, a child's parent is the thread that started it, so that thread must outlive it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer status.Close()
		err := b.monitor.Start()
		if started <- err; err == nil {
			b.watchStatus(json.NewDecoder(status), l)
		}
	}()
	return b, <-started
}

// bubblewrapOptions go in a file, since every user can read a command line, and variables may be secret.
func bubblewrapOptions(l launch) (*os.File, error) {
	options, err := l.layout.mountOptions()
	if err != nil {
		return nil, err
	}
	options = append(
		options,
		"--unshare-all",
		"--new-session",
		"--die-with-parent",
		"--cap-drop",
		"ALL",
		"--chdir",
		l.folder,
	)
	if l.loopback {
		options = append(options, "--share-net")
	}
	for _, pair := range l.env {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			options = append(options, "--setenv", name, value)
		}
	}
	descriptor, err := unix.MemfdCreate("options", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(descriptor), "options")
	if _, err := file.WriteAt([]byte(strings.Join(options, "\x00")+"\x00"), 0); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (b *bubblewrapTree) watchStatus(status *json.Decoder, l launch) {
	defer close(b.ended)
	var report struct {
		First int  `json:"child-pid"`
		Code  *int `json:"exit-code"` // comes only if the command was started
	}
	if status.Decode(&report) == nil && report.First > 0 {
		b.first, _ = os.FindProcess(report.First) // never fails on Unix
		if l.connections != nil && !l.loopback {
			l.connections.watch(report.First)
		}
	}
	close(b.entered)
	for report.Code == nil {
		if err := status.Decode(&report); err != nil {
			break
		}
	}
	err := b.monitor.Wait()
	if b.first != nil {
		// The monitor leaves as soon as the command has, while what that started may still run.
		_ = b.first.Kill()
		_ = b.first.WithHandle(awaitExit) // before Linux 5.4 there is no handle to wait on
	}
	switch {
	case report.Code != nil:
		b.code = *report.Code
	case b.killed.Load():
		b.code = 128 + int(syscall.SIGKILL)
	default:
		b.code = codeNotStarted
		b.failure = errors.Join(errors.New("bubblewrap failed"), err)
	}
}

func awaitExit(handle uintptr) {
	for {
		_, err := unix.Poll([]unix.PollFd{{Fd: int32(handle), Events: unix.POLLIN}}, -1)
		if !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

func (b *bubblewrapTree) wait() (int, error) {
	<-b.ended
	return b.code, b.failure
}

func (b *bubblewrapTree) kill() {
	select {
	case <-b.ended:
	case <-b.entered:
		if b.first != nil {
			b.killed.Store(true)
			_ = b.first.Kill() // fails only if it has ended already
		}
	}
}

func (b *bubblewrapTree) exceeds(memoryBytes int64) bool {
	return treeExceeds(b.monitor.Process.Pid, memoryBytes)
}

// bubblewrapName is the name that one box's bubblewraps run under.
func bubblewrapName(store string) string { return "bwrap for " + store }

// killOrphans ends a dead box's bubblewraps. One that was still setting up had not yet asked to die with its parent.
func killOrphans(store string) (found int) {
	for _, pid := range processIDs() {
		if bytes.HasPrefix(procFile(pid, "cmdline"), []byte(bubblewrapName(store)+"\x00")) &&
			syscall.Kill(pid, syscall.SIGKILL) == nil {
			found++
		}
	}
	return found
}

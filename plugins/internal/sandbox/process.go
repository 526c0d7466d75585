package sandbox

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"bugmap/internal/child"
)

// process is the parent's end of one child.
type process struct {
	command  *exec.Cmd
	requests *gob.Encoder
	results  *gob.Decoder
	stderr   firstBytes
	compiled map[string]bool
	reap     chan struct{} // closed to have the child waited for
	reaped   chan struct{}
	dead     bool
}

func startProcess() (*process, error) {
	if !handedOver.Load() {
		return nil, errors.New("main or TestMain must call plugins.HandOver first")
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{
		command: exec.Command(self, childFlag), compiled: map[string]bool{},
		reap: make(chan struct{}), reaped: make(chan struct{}),
	}
	p.command.Stderr = &p.stderr
	p.command.SysProcAttr = dieWithParent()
	p.command.ExtraFiles = child.Only()
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.requests = gob.NewEncoder(stdin)
	p.results = gob.NewDecoder(bufio.NewReader(stdout))

	started := make(chan error)
	go func() {
		// To Linux, a child's parent is the thread that started it, so that thread must outlive it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.reaped)
		err := p.command.Start()
		if started <- err; err == nil {
			<-p.reap
			_ = p.command.Wait() // the child was killed, and ProcessState says what else there is to know
		}
	}()
	return p, <-started
}

// exchange sends one request and waits for its result. After any error the child is dead.
func (p *process) exchange(ctx context.Context, job request, allowed time.Duration) (result, error) {
	timed, cancel := context.WithTimeout(ctx, allowed)
	defer cancel()
	cancelKill := context.AfterFunc(timed, func() { _ = p.command.Process.Kill() })
	var answer result
	err := p.requests.Encode(job)
	if err == nil {
		err = p.results.Decode(&answer)
	}
	if cancelKill() && err == nil {
		return answer, nil
	}
	p.kill()
	switch {
	case ctx.Err() != nil:
		return result{}, ctx.Err()
	case timed.Err() != nil:
		return result{}, &Stop{Timeout, fmt.Sprintf("it was still running after %v", allowed)}
	case p.command.ProcessState.ExitCode() == exitOutOfMemory:
		return result{}, &Stop{OutOfMemory, "its tables or code outgrew the sandbox"}
	}
	complaint, _, _ := strings.Cut(string(p.stderr), "\n")
	return result{}, &Stop{Crashed, fmt.Sprintf("the sandbox ended (%v) %s", p.command.ProcessState, complaint)}
}

func (p *process) kill() {
	if p.dead {
		return
	}
	p.dead = true
	_ = p.command.Process.Kill() // fails only if it has ended already
	close(p.reap)
	<-p.reaped
}

// firstBytes keeps the start of what is written to it, which is where Go says why it crashed.
type firstBytes []byte

func (f *firstBytes) Write(more []byte) (int, error) {
	*f = append(*f, more[:min(len(more), 1024-len(*f))]...)
	return len(more), nil
}

package vcs

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	system "github.com/shirou/gopsutil/v4/process"

	"bugmap/internal/child"
)

const (
	// allocationLimit is the most bytes that git may ask for at once. It bounds an object before git inflates it.
	allocationLimit = 256 << 20
	// outputLimit is the most bytes of one answer: a listing of about a million files.
	outputLimit = 128 << 20
	// stderrLimit is how many of the last bytes of git's standard error are kept.
	stderrLimit = 2 << 10
	// checkEvery is how often a process that has yet to answer is compared with its limits.
	checkEvery = 50 * time.Millisecond
)

// limits are those that the process is watched for. Time is for one answer, and memory is in resident bytes.
type limits struct {
	time   time.Duration
	memory uint64
}

var defaultLimits = limits{time: time.Minute, memory: 1 << 30}

// limitError means that git was stopped, or stopped itself, at a limit.
type limitError string

func (e limitError) Error() string { return string(e) }

var errOutputLimit = limitError(fmt.Sprintf("git's answer is over the limit of %d MiB", outputLimit>>20))

// exitError means that git ended with a failure of its own.
type exitError struct {
	code   int
	stderr string
}

func (e *exitError) Error() string {
	if e.stderr == "" {
		return fmt.Sprintf("git ended with the status %d", e.code)
	}
	return "git says: " + e.stderr
}

// isSilentExitOne reports whether git exited with status 1 and no message, which is how it answers "no".
func isSilentExitOne(err error) bool {
	exit, isExit := errors.AsType[*exitError](err)
	return isExit && exit.code == 1 && exit.stderr == ""
}

// process is one git, which answers one request after another until it is stopped.
type process struct {
	command  *exec.Cmd
	limits   limits
	requests io.WriteCloser
	// unread is how much more of the present answer may be read.
	unread  io.LimitedReader
	answers *bufio.Reader
	pipe    io.Closer
	stderr  tail
}

// start runs git in a folder, with some more variables.
func (g program) start(folder string, variables []string, arguments ...string) (*process, error) {
	p := &process{command: exec.Command(g.path, arguments...), limits: defaultLimits}
	p.command.Dir = folder
	p.command.Env = slices.Concat(g.environment, variables)
	p.command.ExtraFiles = child.Only()
	p.command.SysProcAttr = detached()
	p.command.Stderr = &p.stderr
	p.command.WaitDelay = time.Second
	requests, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, fmt.Errorf("cannot run git: %w", err)
	}
	p.requests = requests
	p.pipe = answers
	p.unread.R = answers
	p.answers = bufio.NewReader(&p.unread)
	return p, nil
}

// answerReader takes one whole answer from git's output.
type answerReader func(*bufio.Reader) error

// ask sends one line, and has read take the answer. After an error the process is gone.
func (p *process) ask(ctx context.Context, request string, read answerReader) error {
	err := p.within(ctx, func() error {
		if _, err := io.WriteString(p.requests, request+"\n"); err != nil {
			return p.ending(err)
		}
		err := read(p.answers)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return p.ending(err)
		}
		return err
	})
	if err != nil {
		p.stop()
	}
	return err
}

// finish sends all of the input, and gives all of the output.
func (p *process) finish(ctx context.Context, input string) (string, error) {
	defer p.stop()
	go func() {
		_, _ = io.WriteString(p.requests, input) // if git does not read it, its status says why
		p.requests.Close()
	}()
	var output strings.Builder
	err := p.within(ctx, func() error {
		_, err := io.Copy(&output, p.answers)
		return p.ending(err)
	})
	return output.String(), err
}

// within runs one exchange, and kills git if that passes a limit or the context ends.
func (p *process) within(ctx context.Context, exchange func() error) error {
	p.unread.N = outputLimit
	done := make(chan struct{})
	passed := make(chan error)
	go func() {
		err := p.watch(ctx, done)
		if err != nil {
			kill(p.command.Process)
			p.pipe.Close()
		}
		passed <- err
	}()
	err := exchange()
	close(done)
	if limit := <-passed; limit != nil {
		return limit
	}
	return err
}

func (p *process) watch(ctx context.Context, done <-chan struct{}) error {
	deadline := time.Now().Add(p.limits.time)
	measured := system.Process{Pid: int32(p.command.Process.Pid)}
	for {
		select {
		case <-done:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(checkEvery):
		}
		if time.Now().After(deadline) {
			return limitError(fmt.Sprintf("git gave no answer within the limit of %v", p.limits.time))
		}
		memory, err := measured.MemoryInfo()
		if err == nil && memory.RSS > p.limits.memory {
			return limitError(fmt.Sprintf("git needs more memory than the limit of %d MiB", p.limits.memory>>20))
		}
	}
}

// ending says why git's output ended. If git did not fail, that is the given cause, which may be nil.
func (p *process) ending(cause error) error {
	if p.unread.N == 0 {
		return errOutputLimit
	}
	err := p.command.Wait()
	exit, isExit := errors.AsType[*exec.ExitError](err)
	switch {
	case !isExit:
		return errors.Join(cause, err)
	case strings.Contains(string(p.stderr), "over limit"):
		return limitError(fmt.Sprintf("an object or the index is over the limit of %d MiB", allocationLimit>>20))
	case !exit.Exited():
		return fmt.Errorf("git was ended (%w)", exit)
	}
	return &exitError{exit.ExitCode(), p.stderr.lastLines()}
}

// stop ends git, unless it has ended.
func (p *process) stop() {
	if p.command.ProcessState == nil {
		kill(p.command.Process)
		p.requests.Close()
		_ = p.command.Wait() // it was killed
	}
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(text []byte) (int, error) {
	all := slices.Concat(*t, text)
	*t = all[max(0, len(all)-stderrLimit):]
	return len(text), nil
}

// lastLines gives the last few, as one.
func (t tail) lastLines() string {
	const most = 3
	var lines []string
	for line := range strings.Lines(string(t)) {
		if !strings.HasPrefix(line, "hint:") {
			lines = append(lines, strings.TrimPrefix(strings.TrimSpace(line), "fatal: "))
		}
	}
	return strings.Join(lines[max(0, len(lines)-most):], " ")
}

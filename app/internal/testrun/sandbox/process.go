package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"bugmap/plugins/sdk"
)

const (
	memoryCheckEvery = 200 * time.Millisecond
	// drainTimeout is how long a pipe may stay open after its tree has ended, held by a process that got away.
	drainTimeout = 5 * time.Second
)

// Process is a running command. Only one goroutine at a time may Receive.
type Process struct {
	tree  tree
	input *feed

	exited  chan struct{} // closed once code, failure and seconds are set
	drained chan struct{} // closed once all output is here too
	arrived chan struct{} // holds a token when there may be new output
	code    int
	failure error
	seconds float64

	mutex          sync.Mutex
	stdout, stderr bytes.Buffer
	searched       int // bytes of stdout known to hold no line end
	outputCap      int
	capped         string
}

func startProcess(l launch, input []byte, options Options) (*Process, error) {
	stdin, toStdin, inErr := os.Pipe()
	fromStdout, stdout, outErr := os.Pipe()
	fromStderr, stderr, errErr := os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	p := &Process{
		exited: make(chan struct{}), drained: make(chan struct{}), arrived: make(chan struct{}, 1),
		outputCap: options.OutputBytes,
	}
	began := time.Now()
	err := errors.Join(inErr, outErr, errErr)
	if err == nil {
		p.tree, err = startTree(l, streams{stdin, stdout, stderr})
	}
	if err != nil {
		closeAll(toStdin, fromStdout, fromStderr)
		return nil, err
	}
	p.input = newFeed(toStdin, input)
	var readers sync.WaitGroup
	readers.Go(func() { p.collect(fromStdout, &p.stdout) })
	readers.Go(func() { p.collect(fromStderr, &p.stderr) })
	go p.watchMemory(options.MemoryBytes)
	go func() {
		p.code, p.failure = p.tree.wait()
		p.seconds = time.Since(began).Seconds()
		close(p.exited)
		p.input.finish()
		giveUp := time.AfterFunc(drainTimeout, func() { closeAll(fromStdout, fromStderr) })
		readers.Wait()
		giveUp.Stop()
		closeAll(toStdin, fromStdout, fromStderr)
		close(p.drained)
	}()
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

func (p *Process) collect(from io.Reader, into *bytes.Buffer) {
	chunk := make([]byte, 64<<10)
	for {
		n, err := from.Read(chunk)
		p.mutex.Lock()
		room := p.outputCap - p.stdout.Len() - p.stderr.Len()
		into.Write(chunk[:min(n, room)])
		p.mutex.Unlock()
		if n > room {
			p.endFor("output")
			return
		}
		select {
		case p.arrived <- struct{}{}:
		default:
		}
		if err != nil {
			return
		}
	}
}

// watchMemory polls, because a limit on address space would break the JVM, Node and Go, which reserve far more
// than they use.
func (p *Process) watchMemory(limit int64) {
	for ticks := time.Tick(memoryCheckEvery); ; {
		select {
		case <-p.exited:
			return
		case <-ticks:
			if p.tree.exceeds(limit) {
				p.endFor("memory")
				return
			}
		}
	}
}

func (p *Process) endFor(capName string) {
	p.mutex.Lock()
	p.capped = cmp.Or(p.capped, capName)
	p.mutex.Unlock()
	p.tree.kill()
}

// Send queues content for the process's standard input, and never waits. It fails once the process has ended or
// closed its input, or has left more unread than the output cap.
func (p *Process) Send(content []byte) error { return p.input.add(content, p.outputCap) }

// Receive waits for the next line of standard output, and gives it without its line end. A last line that has
// none is left for [Process.Stop].
func (p *Process) Receive(ctx context.Context, wait time.Duration) ([]byte, sdk.Reception, error) {
	patience := time.After(wait)
	for state := sdk.Received; ; {
		if line, ok := p.nextLine(); ok {
			return line, sdk.Received, nil
		}
		if state != sdk.Received {
			return nil, state, nil
		}
		select {
		case <-p.drained:
			state = sdk.Ended
			continue
		default:
		}
		select {
		case <-p.arrived:
		case <-p.drained:
		case <-patience:
			state = sdk.Silent
		case <-ctx.Done():
			return nil, sdk.Silent, ctx.Err()
		}
	}
}

func (p *Process) nextLine() ([]byte, bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	end := bytes.IndexByte(p.stdout.Bytes()[p.searched:], '\n')
	if end < 0 {
		p.searched = p.stdout.Len()
		return nil, false
	}
	line := p.stdout.Next(p.searched + end + 1)
	p.searched = 0
	return bytes.Clone(bytes.TrimSuffix(line[:len(line)-1], []byte("\r"))), true
}

// Stop ends the process and all that it started, and gives the output that was not received. One that had already
// ended keeps its own code.
func (p *Process) Stop() sdk.Ending {
	p.halt()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return sdk.Ending{
		Code:    p.code,
		Stdout:  p.stdout.Bytes(),
		Stderr:  p.stderr.Bytes(),
		Capped:  p.capped,
		Seconds: p.seconds,
	}
}

func (p *Process) halt() {
	p.tree.kill()
	<-p.drained
}

// helperError prefers what a helper printed to the bare fact that it failed.
func helperError(printed []byte, err error) string {
	return cmp.Or(string(bytes.TrimSpace(printed)), err.Error())
}

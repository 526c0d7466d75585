package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
)

// guests is the state of a child: the modules that it has compiled, by hash.
type guests struct {
	compiled map[string]guest
	memory   memory
	// takeTurn hands a conversing module's output to the parent, and waits for its next input.
	takeTurn func(output []byte) (input []byte)
}

func newGuests(takeTurn func([]byte) []byte) *guests {
	return &guests{compiled: map[string]guest{}, takeTurn: takeTurn}
}

func (g *guests) handle(job request) result {
	ctx := context.Background()
	if len(job.Module) == 0 {
		return g.run(ctx, job)
	}
	compiled, notice, err := compile(ctx, job)
	if err != nil {
		return result{Stop: &Stop{Unloadable, err.Error()}}
	}
	g.compiled[job.Hash] = compiled
	return result{Notice: notice}
}

// run makes a new instance, so that nothing of one file is left for the next. wazero's defaults grant nothing: no
// folders, sockets, arguments or variables, a clock that only counts calls, and the same random bytes every time.
func (g *guests) run(ctx context.Context, job request) (answer result) {
	// A cap that is passed before the module starts panics through wazero to here.
	defer func() {
		if reason := recover(); reason != nil {
			stop, ok := reason.(*Stop)
			if !ok {
				panic(reason)
			}
			answer = result{Stop: stop}
		}
	}()
	g.memory.limit = job.Limits.Memory
	defer g.memory.reset()
	budget := outputBudget{limit: job.Limits.Output}
	stdout, stderr := &cappedBuffer{budget: &budget}, &cappedBuffer{budget: &budget}
	var stdin io.Reader = bytes.NewReader(job.Input)
	if job.Converse {
		stdin = &turnReader{unread: job.Input, next: func() []byte {
			output := stdout.written
			stdout.written = nil
			stderr.written = nil
			budget.spent = 0
			return g.takeTurn(output)
		}}
	}
	config := wazero.NewModuleConfig().WithName("").WithStdin(stdin).WithStdout(stdout).WithStderr(stderr)

	guest := g.compiled[job.Hash]
	instance, err := guest.runtime.InstantiateModule(
		experimental.WithMemoryAllocator(ctx, &g.memory),
		guest.module,
		config,
	)
	if err == nil {
		err = instance.Close(ctx)
	}
	if err != nil {
		return result{Stop: explain(err, stderr.written)}
	}
	return result{Output: stdout.written}
}

// turnReader ends a turn whenever the module reads past what it was given.
type turnReader struct {
	unread []byte
	next   func() []byte
}

func (t *turnReader) Read(into []byte) (int, error) {
	for len(t.unread) == 0 {
		t.unread = t.next()
	}
	n := copy(into, t.unread)
	t.unread = t.unread[n:]
	return n, nil
}

func explain(err error, stderr []byte) *Stop {
	if stop, ok := errors.AsType[*Stop](err); ok {
		return stop
	}
	trap, _, _ := strings.Cut(err.Error(), "\n")
	trap = strings.TrimPrefix(trap, "module[] function[_start] failed: ")
	// wazero does not export this error.
	if strings.HasSuffix(trap, "stack overflow") {
		return &Stop{StackOverflow, "its calls nest too deeply"}
	}
	if complaint, _, _ := bytes.Cut(bytes.TrimSpace(stderr), []byte("\n")); len(complaint) > 0 {
		trap = fmt.Sprintf("%s, after writing: %s", trap, complaint)
	}
	return &Stop{Crashed, trap}
}

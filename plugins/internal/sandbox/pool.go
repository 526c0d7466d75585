package sandbox

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// compileTime is what a module may take to compile, apart from the time of any run.
const compileTime = 2 * time.Minute

// ErrClosed is the error of a run on a closed pool.
var ErrClosed = errors.New("the plugin host is closed")

// Module is something to run. Load is called only when a child lacks it.
type Module struct {
	Hash string // names the module in children and in the cache
	Load func() ([]byte, error)
}

// Pool hands runs to children, which it starts as they are needed. It is safe for concurrent use.
type Pool struct {
	limits   Limits
	cacheDir string
	notify   func(string)

	turns   chan struct{} // holds one for each run in progress
	closed  context.Context
	close   context.CancelFunc
	closing sync.Once

	mutex sync.Mutex
	idle  []*process
}

// NewPool makes a pool of at most size children. An empty cacheDir means no compilation cache.
func NewPool(size int, limits Limits, cacheDir string, notify func(string)) *Pool {
	pool := &Pool{limits: limits, cacheDir: cacheDir, notify: notify, turns: make(chan struct{}, size)}
	pool.closed, pool.close = context.WithCancel(context.Background())
	return pool
}

// Run gives what the module wrote to standard output. The error is a *Stop when the module is at fault.
func (p *Pool) Run(ctx context.Context, module Module, input []byte) ([]byte, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.closed, cancel)()
	output, err := p.runInTurn(ctx, module, input)
	if err != nil && p.closed.Err() != nil {
		return nil, ErrClosed
	}
	return output, err
}

func (p *Pool) runInTurn(ctx context.Context, module Module, input []byte) ([]byte, error) {
	select {
	case p.turns <- struct{}{}:
		defer func() { <-p.turns }()
	case <-ctx.Done():
	}
	if err := errors.Join(ctx.Err(), p.closed.Err()); err != nil {
		return nil, err
	}
	child, err := p.take()
	if err != nil {
		return nil, fmt.Errorf("starting the plugin sandbox: %w", err)
	}
	defer p.putBack(child)
	if err := p.compile(ctx, child, module); err != nil {
		return nil, err
	}
	answer, err := child.exchange(ctx, request{Hash: module.Hash, Input: input, Limits: p.limits}, p.limits.Time)
	if answer.Stop != nil {
		// A new child starts with none of the garbage that this run left.
		child.kill()
		return nil, answer.Stop
	}
	return answer.Output, err
}

func (p *Pool) compile(ctx context.Context, child *process, module Module) error {
	if child.compiled[module.Hash] {
		return nil
	}
	content, err := module.Load()
	if err == nil && len(content) == 0 {
		err = errors.New("the module is empty")
	}
	if err != nil {
		return &Stop{Unloadable, err.Error()}
	}
	job := request{Hash: module.Hash, Module: content, CacheDir: p.cacheDir, Limits: p.limits}
	answer, err := child.exchange(ctx, job, compileTime)
	if stop, ok := errors.AsType[*Stop](err); ok {
		return &Stop{Unloadable, "compiling it failed: " + stop.Detail}
	}
	switch {
	case err != nil:
		return err
	case answer.Stop != nil:
		return answer.Stop
	case answer.Notice != "":
		p.notify(answer.Notice)
	}
	child.compiled[module.Hash] = true
	return nil
}

// take prefers the child that was used last, so that a caller who makes one run at a time has only one.
func (p *Pool) take() (*process, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		return startProcess()
	}
	child := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return child, nil
}

func (p *Pool) putBack(child *process) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !child.dead {
		p.idle = append(p.idle, child)
	}
}

// Close stops the runs in progress, and returns when every child has ended.
func (p *Pool) Close() {
	p.closing.Do(func() {
		p.close()
		for range cap(p.turns) {
			p.turns <- struct{}{}
		}
		for _, child := range p.idle {
			child.kill()
		}
	})
}

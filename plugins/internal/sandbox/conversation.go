package sandbox

import (
	"context"
	"fmt"
)

// Conversation is one instance of a module that lives from turn to turn, in a child of its own. It takes no place
// in the pool, which it could hold for hours. The limits on time and output apply to each turn.
type Conversation struct {
	pool   *Pool
	module Module
	child  *process
}

// Converse compiles the module. It starts at the first turn.
func (p *Pool) Converse(ctx context.Context, module Module) (*Conversation, error) {
	child, err := startProcess()
	if err != nil {
		return nil, fmt.Errorf("starting the plugin sandbox: %w", err)
	}
	if err := p.compile(ctx, child, module); err != nil {
		child.kill()
		return nil, err
	}
	return &Conversation{p, module, child}, nil
}

// Turn gives the module input, and returns what it writes until it wants more. After an error the module is gone.
func (talk *Conversation) Turn(ctx context.Context, input []byte) ([]byte, error) {
	if talk.child.dead || talk.pool.closed.Err() != nil {
		talk.Close()
		return nil, ErrClosed
	}
	limits := talk.pool.limits
	answer, err := talk.child.exchange(
		ctx,
		request{Hash: talk.module.Hash, Input: input, Limits: limits, Converse: true},
		limits.Time,
	)
	if err != nil || answer.Waiting {
		return answer.Output, err
	}
	talk.Close()
	if answer.Stop != nil {
		return nil, answer.Stop
	}
	return nil, &Stop{Crashed, "it exited while its input was open"}
}

// Ended reports whether the module is gone.
func (talk *Conversation) Ended() bool { return talk.child.dead }

// Close ends the child.
func (talk *Conversation) Close() { talk.child.kill() }

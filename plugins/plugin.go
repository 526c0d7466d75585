package plugins

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"bugmap/plugins/internal/sandbox"
	"bugmap/plugins/internal/store"
	"bugmap/plugins/internal/validate"
	"bugmap/plugins/sdk"
)

const (
	// maxEdits is the most that one call gives.
	maxEdits = 100_000
	// maxStalls is how many calls in a row may time out, or fail to load, before a plugin is no longer called.
	// Without it, a plugin that always loops would cost a scan its whole time for every file.
	maxStalls = 3
)

// Plugin is one plugin of a [Host]. It is safe for concurrent use.
//
// Text is UTF-8 with LF line ends and no byte order mark, and may hold invalid bytes. An error is a [*Failure] when
// the plugin is at fault, and matches [errors.ErrUnsupported] when its manifest does not offer what was asked.
type Plugin struct {
	pool         *sandbox.Pool
	entry        store.Entry
	builtin      bool
	hash         func() string
	stalls       atomic.Int32
	readsScripts bool
}

func (h *Host) newPlugin(entry store.Entry, builtin bool) *Plugin {
	hash := sync.OnceValue(func() string {
		if !builtin {
			return entry.Manifest.SHA256
		}
		module, _ := entry.Module() // it is embedded; were it missing, the first call would say so
		return store.Hash(module)
	})
	return &Plugin{pool: h.pool, entry: entry, builtin: builtin, hash: hash}
}

// Manifest gives a copy of the plugin's manifest. All of it but Example and Conventions is safe to show.
func (p *Plugin) Manifest() sdk.Manifest {
	m := p.entry.Manifest
	m.Ops = slices.Clone(m.Ops)
	m.Files = slices.Clone(m.Files)
	m.ScriptFiles = slices.Clone(m.ScriptFiles)
	m.Reductions = slices.Clone(m.Reductions)
	m.Conventions = joinConventions(m.Conventions)
	return m
}

// Builtin reports whether the plugin is part of bugmap.
func (p *Plugin) Builtin() bool { return p.builtin }

// Hash gives the SHA-256 of the module's file, in hexadecimal, without running it. A reply depends on nothing but
// the module and the request, so it can be cached under this.
func (p *Plugin) Hash() string { return p.hash() }

// Outline gives the structure of text. Text that does not parse is no error: see [sdk.Outline.Errors].
func (p *Plugin) Outline(ctx context.Context, text []byte) (*sdk.Outline, error) {
	code, markup := p.codeOf(text)
	reply, err := p.call(ctx, &sdk.Request{Op: sdk.OpOutline, Text: code})
	if err != nil {
		return nil, err
	}
	if markup != nil {
		addMarkup(&reply.Outline, markup)
	}
	return &reply.Outline, nil
}

// Aggregate rolls token scores up to units, by the rules of [sdk.Aggregate]. A nil outline is an empty one, which
// still has lines.
func (p *Plugin) Aggregate(
	ctx context.Context,
	text []byte,
	outline *sdk.Outline,
	tokens []sdk.Token,
	unit sdk.Unit,
	reduction sdk.Reduction,
) ([]sdk.Score, error) {
	if !slices.Contains(p.entry.Manifest.Reductions, reduction) {
		return nil, fmt.Errorf(
			"plugin %s has no reduction %q: %w",
			p.entry.Manifest.Name,
			reduction,
			errors.ErrUnsupported,
		)
	}
	request := &sdk.Request{Op: sdk.OpAggregate, Text: text, Tokens: tokens, Unit: unit, Reduction: reduction}
	if outline != nil {
		request.Outline = *outline
	}
	reply, err := p.call(ctx, request)
	if err != nil {
		return nil, err
	}
	return reply.Scores, nil
}

// Edits lists the small edits that lie wholly inside a span. It gives at most limit, which is 100,000 if zero or
// greater than that, and truncated says whether there were more. A replacement is untrusted, like the text itself.
func (p *Plugin) Edits(
	ctx context.Context,
	text []byte,
	within sdk.Span,
	limit int,
) (edits []sdk.Edit, truncated bool, err error) {
	if limit <= 0 || limit > maxEdits {
		limit = maxEdits
	}
	code, _ := p.codeOf(text)
	reply, err := p.call(ctx, &sdk.Request{Op: sdk.OpEdits, Text: code, Span: within, Limit: limit})
	if err != nil {
		return nil, false, err
	}
	return reply.Edits, reply.Truncated, nil
}

func (p *Plugin) call(ctx context.Context, request *sdk.Request) (*sdk.Reply, error) {
	if !slices.Contains(p.entry.Manifest.Ops, request.Op) {
		return nil, fmt.Errorf("plugin %s has no op %q: %w", p.entry.Manifest.Name, request.Op, errors.ErrUnsupported)
	}
	if err := validate.Request(request); err != nil {
		return nil, fmt.Errorf("bad request for plugin %s: %w", p.entry.Manifest.Name, err)
	}
	output, err := p.run(ctx, request)
	if err != nil {
		return nil, err
	}
	reply, err := validate.Reply(request, output)
	if err != nil {
		return nil, p.failure(request.Op, BadReply, err.Error())
	}
	if reply.Error != "" {
		return nil, p.failure(request.Op, Refused, reply.Error)
	}
	return reply, nil
}

func (p *Plugin) run(ctx context.Context, request *sdk.Request) ([]byte, error) {
	if p.stalls.Load() >= maxStalls {
		return nil, p.failure(
			request.Op,
			Disabled,
			fmt.Sprintf("%d calls in a row timed out or failed to load it", maxStalls),
		)
	}
	input, err := request.Encode()
	if err != nil {
		return nil, err
	}
	output, err := p.pool.Run(ctx, sandbox.Module{Hash: p.Hash(), Load: p.entry.Module}, input)
	stop, stopped := errors.AsType[*sandbox.Stop](err)
	if !stopped {
		if err == nil {
			p.stalls.Store(0)
		}
		return output, err
	}
	if stop.Cause == sandbox.Timeout || stop.Cause == sandbox.Unloadable {
		p.stalls.Add(1)
	}
	return nil, p.asFailure(request.Op, stop)
}

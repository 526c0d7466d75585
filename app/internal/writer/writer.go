// Package writer asks a language model for text: one on our own engine, or a server that the user named.
// It imports engine, source and model.
package writer

import (
	"context"
	"errors"
	"strings"
	"time"

	"bugmap/app/internal/engine"
	"bugmap/model"
)

// DefaultPatience is long enough for a laptop's server to load a model and read a prompt.
const DefaultPatience = 2 * time.Minute

// Options choose a writer. They are the user's, and never come from a project.
type Options struct {
	// Name is a model, or the URL of an OpenAI-compatible server.
	Name string
	// ServerModel is the server's name for its model. It may be empty if the server has only one.
	ServerModel string
	// Patience is how long a server may send no text.
	Patience time.Duration
	// Engine has the device of a local model, and the Notice of any writer.
	Engine engine.Options
}

// Writer serves one goroutine at a time.
type Writer interface {
	// Write gives a reply for each seed or, with an error, those that it had by then.
	Write(ctx context.Context, request Request) ([]Reply, error)
	// Name is for display. Model names the model alone, wherever it is served.
	Name() string
	Model(ctx context.Context) (string, error)
	Close() error
}

// Request is one prompt, to be sampled several times.
type Request struct {
	Messages []model.Message
	// ReplyStart is how a reply should begin. A local model is held to it, and a server is not.
	ReplyStart string
	// Gap, if set, replaces the messages for a model that can fill in the middle.
	Gap *Gap

	Seeds             []uint64
	MaxTokens         int
	Temperature, TopP float64
	// Stream, which may be nil, gets a reply's text so far as it grows. False ends that reply, as complete.
	Stream func(reply int, text string) (more bool)
}

// Gap is the text on both sides of what is to be written.
type Gap struct{ Before, After string }

// Reply is one sample.
type Reply struct {
	Text string
	// Rest is what a server went on to write, when the request wanted no more.
	Rest string
	// Filled means that Text is what goes in the Gap, and no answer to the messages.
	Filled bool
	// CutOff means that a limit of tokens ended it.
	CutOff bool
	Tokens int
}

func (r Request) wantsMore(reply int, text string) bool {
	return r.Stream == nil || r.Stream(reply, text)
}

func (o Options) isServer() bool { return strings.Contains(o.Name, "://") }

// Check reports options that can never work, without opening anything.
func (o Options) Check() error {
	if o.isServer() {
		_, err := parseAddress(o.Name)
		return err
	} else if o.ServerModel != "" {
		return errors.New("a server's model is named, but the writer is not a URL like http://localhost:11434")
	}
	return nil
}

// Open makes a writer. A local model may be downloaded, and is loaded when it first writes. A server is not called yet.
func Open(ctx context.Context, options Options) (Writer, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	if options.isServer() {
		return openServer(options)
	}
	options.Engine.Model, options.Engine.Probe, options.Engine.KeepStates = options.Name, engine.NoProbe, false
	eng, err := engine.Open(ctx, options.Engine)
	if err != nil {
		return nil, err
	}
	return local{eng}, nil
}

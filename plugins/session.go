package plugins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"bugmap/plugins/internal/sandbox"
	"bugmap/plugins/internal/validate"
	"bugmap/plugins/sdk"
)

// maxIdleCalls is how many calls in a row may neither wait for a process nor report a test. Each turn has its own
// time limit, so without this a runner could keep a job open for ever.
const maxIdleCalls = 1_000_000

// Session is a live instance of a runner plugin, which serves one suite. It is not safe for concurrent use.
type Session struct {
	plugin       *Plugin
	conversation *sandbox.Conversation
	// ending is the error that ended it, which later jobs give again.
	ending error
}

// Start loads a runner plugin. The session must be closed.
func (p *Plugin) Start(ctx context.Context) (*Session, error) {
	if p.entry.Manifest.Kind != sdk.RunnerKind {
		return nil, fmt.Errorf("plugin %s is not a runner: %w", p.entry.Manifest.Name, errors.ErrUnsupported)
	}
	conversation, err := p.pool.Converse(ctx, sandbox.Module{Hash: p.Hash(), Load: p.entry.Module})
	if err != nil {
		return nil, p.asFailure(sdk.OpDetect, err)
	}
	return &Session{plugin: p, conversation: conversation}, nil
}

// Switch makes it a session of another plugin that has the same module, and reports whether it could. That avoids
// loading the module again, for jobs that keep nothing: detect and frames.
func (s *Session) Switch(other *Plugin) bool {
	if s.conversation.Ended() || other.Hash() != s.plugin.Hash() || other.entry.Manifest.Kind != sdk.RunnerKind {
		return false
	}
	s.plugin = other
	return true
}

// Close ends the plugin. The processes that it started are the machine's to end.
func (s *Session) Close() { s.conversation.Close() }

// Do has the runner do a job, and passes its calls on to machine. The words in what it gives are untrusted, like
// the tests' own output. After any [*Failure] but [Refused], the session is over.
func (s *Session) Do(ctx context.Context, job sdk.Job, machine sdk.Machine) (sdk.Done, error) {
	manifest := &s.plugin.entry.Manifest
	if !slices.Contains(manifest.Ops, job.Op) {
		return sdk.Done{}, fmt.Errorf("plugin %s has no op %q: %w", manifest.Name, job.Op, errors.ErrUnsupported)
	}
	if s.ending != nil {
		return sdk.Done{}, s.ending
	}
	job.Contract = sdk.Contract
	job.Runner = manifest.Name
	if job.Op == sdk.OpPrepare {
		helpers, err := s.plugin.helpers()
		if err != nil {
			return sdk.Done{}, err
		}
		job.Setup.Helpers = helpers
	}
	var message any = job
	for idle := 0; idle < maxIdleCalls; idle++ {
		call, err := s.turn(ctx, job.Op, message)
		switch {
		case err != nil:
			return sdk.Done{}, s.end(err)
		case call.Done.Error != "":
			return sdk.Done{}, s.plugin.failure(job.Op, Refused, call.Done.Error)
		case call.Verb == sdk.VerbDone:
			return call.Done, nil
		case call.Verb == sdk.VerbRun || call.Verb == sdk.VerbReceive || call.Verb == sdk.VerbReport:
			idle = 0
		}
		message = answer(machine, call)
	}
	return sdk.Done{}, s.end(s.plugin.failure(job.Op, Timeout, "it kept calling the host, and ran nothing"))
}

func (s *Session) end(cause error) error {
	s.Close()
	s.ending = cause
	return cause
}

func (s *Session) turn(ctx context.Context, op sdk.Op, message any) (*sdk.Call, error) {
	input, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	output, err := s.conversation.Turn(ctx, append(input, '\n'))
	if err != nil {
		return nil, s.plugin.asFailure(op, err)
	}
	call, err := validate.Call(output)
	if err != nil {
		return nil, s.plugin.failure(op, BadReply, err.Error())
	}
	return call, nil
}

func answer(machine sdk.Machine, call *sdk.Call) (a sdk.Answer) {
	var err error
	switch call.Verb {
	case sdk.VerbRead:
		a.Content, err = machine.Read(call.Name)
	case sdk.VerbGlob:
		a.Paths, err = machine.Glob(call.Name)
	case sdk.VerbWrite:
		err = machine.Write(call.Name, call.Content)
	case sdk.VerbRemove:
		err = machine.Remove(call.Name)
	case sdk.VerbGetenv:
		a.Text = machine.Getenv(call.Name)
	case sdk.VerbFind:
		a.Text = machine.Find(call.Name)
	case sdk.VerbRun:
		a.Ending, err = machine.Run(call.Command)
	case sdk.VerbStart:
		a.Process, err = machine.Start(call.Command)
	case sdk.VerbSend:
		err = machine.Send(call.Process, call.Content)
	case sdk.VerbReceive:
		a.Content, a.State, err = machine.Receive(call.Process, call.Seconds)
	case sdk.VerbStop:
		a.Ending, err = machine.Stop(call.Process)
	case sdk.VerbReport:
		machine.Report(call.Result)
	default:
		err = fmt.Errorf("unknown verb %q", call.Verb)
	}
	if err != nil {
		return sdk.Answer{Error: err.Error()}
	}
	return a
}

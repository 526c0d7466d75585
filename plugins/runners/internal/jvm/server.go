package jvm

import (
	"bytes"
	"encoding/json"
	"strings"

	"bugmap/plugins/sdk"
)

// server is a helper JVM. java/Wire.java has the other end.
type server struct {
	machine sdk.Machine
	process int
	// served counts the requests that it has had.
	served int
}

// reply is one event of a server. Its Event is "ended" or "silent" if there was none.
type reply struct {
	Event, ID, Message, Trace, Output string
	Outcome                           sdk.Outcome
	Seconds                           float64
	Lines                             sdk.Lines
	// Calls and Step are the debugger's.
	Calls int
	Step  sdk.Step
}

func startServer(machine sdk.Machine, command sdk.Command) (*server, error) {
	process, err := machine.Start(command)
	if err != nil {
		return nil, err
	}
	return &server{machine: machine, process: process}, nil
}

func row(fields ...string) string { return strings.Join(fields, "\x00") + "\n" }

func (s *server) send(fields ...string) {
	s.served++
	// It fails only if the JVM has ended, which receive then reports, with the reason.
	_ = s.machine.Send(s.process, []byte(row(fields...)))
}

func (s *server) receive(seconds float64) (r reply, err error) {
	for {
		line, state, err := s.machine.Receive(s.process, seconds)
		if err != nil || state != sdk.Received {
			return reply{Event: string(state), Output: r.Output}, err
		}
		if message, marked := bytes.CutPrefix(line, []byte("bugmap:")); marked {
			r = reply{}
			return r, json.Unmarshal(message, &r)
		}
		if len(line) > 0 && len(r.Output) < 8<<10 {
			r.Output += string(line) + "\n" // the JVM's own complaints
		}
	}
}

// stop ends a server, if there is one, and forgets it.
func stop(s **server) (sdk.Ending, error) {
	running := *s
	if *s = nil; running == nil {
		return sdk.Ending{}, nil
	}
	return running.machine.Stop(running.process)
}

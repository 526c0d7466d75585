package python

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// startSeconds is what starting Python and importing libraries may take.
const startSeconds = 300

// bootstrap leaves the import path as the tool's own script would have it.
const bootstrap = `import sys
sys.path[:] = [sys.argv[1], *filter(None, sys.path)]
import bugmap_runner
del sys.path[0]
from bugmap_runner.server import main
main()`

// server is the Python process that forks for each request. It is started when it is needed.
type server struct {
	// python is the interpreter with its flags.
	python    []string
	command   sdk.Command
	settings  settings
	preloaded *modules
	process   int
	running   bool
	once      bool
}

func newServer(setup sdk.Setup, call invocation, python string) server {
	list := func(option string) []string {
		return strings.FieldsFunc(setup.Suite.Options[option], func(r rune) bool { return r == '\n' })
	}
	s := server{settings: settings{
		Tool:     strings.ToLower(call.tool),
		Script:   paths.InCopy(setup, call.script),
		AsModule: call.asModule,
		Root:     setup.Root,
		Original: setup.Original,
		Scratch:  setup.Scratch,
		Warmth:   configured,
		Args: paths.AllInCopy(
			setup,
			call.args,
		),
		Packages: list(optionPackages),
		Ignored:  list(optionIgnored),
		Starts:   list(optionStarts),
	}}
	if programName(call.program) == "py" {
		// The launcher's choice of version has been made.
		call.flags = slices.DeleteFunc(
			call.flags,
			func(flag string) bool { return strings.HasPrefix(flag, "-3") || strings.HasPrefix(flag, "-V:") },
		)
	}
	s.python = slices.Concat([]string{python, "-B"}, call.flags)
	s.command.Args = slices.Concat(s.python, []string{"-c", bootstrap, setup.Scratch})
	return s
}

// start gives notes for the user. A server that turns out unfit is replaced by one that does less ahead of the fork.
func (s *server) start(machine sdk.Machine) (notes []string, err error) {
	for !s.running {
		if s.process, err = machine.Start(s.command); err != nil {
			return nil, err
		}
		s.running = true
		answer, err := s.ask(machine, order{Settings: &s.settings})
		if err != nil {
			return nil, err
		}
		if answer.Event != ready {
			if s.stop(machine); s.settings.Warmth == cold {
				return nil, fmt.Errorf("%s did not start: %s", s.command.Args[0], answer.Text)
			}
			s.settings.Warmth--
			continue
		}
		notes = answer.Notes
		s.once = answer.Once
		if s.once {
			notes = append(notes, "this Python cannot fork, so each run of the tests starts a new one")
		} else if s.preloaded != nil {
			if fit, err := s.preload(machine, *s.preloaded); err != nil {
				return nil, err
			} else if !fit {
				s.preloaded = nil
			}
		}
	}
	return notes, nil
}

// preload has the server import modules, and stops it if that leaves it unfit.
func (s *server) preload(machine sdk.Machine, wanted modules) (fit bool, err error) {
	answer, err := s.ask(machine, order{Preload: &wanted})
	if answer.Event != ready {
		s.stop(machine)
	}
	return answer.Event == ready, err
}

func (s *server) ask(machine sdk.Machine, o order) (event, error) {
	s.send(machine, o)
	return s.receive(machine, startSeconds)
}

func (s *server) send(machine sdk.Machine, o order) {
	line, _ := json.Marshal(o)
	// A server that has died shows as that in receive.
	_ = machine.Send(s.process, append(line, '\n'))
}

// receive gives the end of the server itself as an exited event.
func (s *server) receive(machine sdk.Machine, seconds float64) (event, error) {
	for {
		line, state, err := machine.Receive(s.process, seconds)
		if err != nil || state == sdk.Silent {
			return event{}, err
		}
		if state == sdk.Ended {
			return s.stop(machine), nil
		}
		var e event
		if json.Unmarshal(line, &e) == nil && e.Event != silence {
			return e, nil
		}
	}
}

func (s *server) stop(machine sdk.Machine) event {
	if !s.running {
		return event{Event: exited}
	}
	s.running = false
	ending, _ := machine.Stop(s.process)
	log, _ := machine.Read(path.Join(s.settings.Scratch, "log"))
	text := string(log[max(0, len(log)-8192):]) + string(ending.Stderr)
	return event{Event: exited, Code: ending.Code, Text: text, capped: ending.Capped}
}

package testrun

import (
	"context"

	"bugmap/plugins"
)

// Spare keeps the runner that found the suites for the harness that runs them, as loading one takes a while. It must be
// closed. A nil Spare keeps nothing.
type Spare struct{ session *plugins.Session }

func (s *Spare) start(ctx context.Context, runner *plugins.Plugin) (*plugins.Session, error) {
	if s == nil || s.session == nil || !s.session.Switch(runner) {
		return runner.Start(ctx)
	}
	session := s.session
	s.session = nil
	return session, nil
}

func (s *Spare) keep(session *plugins.Session) {
	s.Close()
	s.session = session
}

// Close ends the runner, unless a harness has taken it.
func (s *Spare) Close() {
	if s != nil && s.session != nil {
		s.session.Close()
		s.session = nil
	}
}

package mcp

import (
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/core"
)

// symptoms are what points to the fault, besides tests.
type symptoms struct{ trace, report string }

// run is a diagnosis, and the answers that it has given. It serves while the project and the symptoms stay the same.
type run struct {
	symptoms
	plan      *core.Plan
	diagnosis *core.Diagnosis
	stamp     string
	hasTests  bool
	isRefined bool

	proposal *core.Proposal
	traces   map[traceInput]*core.Trace
	checks   map[string]*core.Checked
}

// suits reports whether the run can serve for some options. One in which no test was built serves only for checks.
func (r *run) suits(options core.DiagnoseOptions) bool {
	if !r.hasTests || options.NoTests {
		return !r.hasTests && options.NoTests
	}
	return options.Purpose == core.ToCheck || !r.diagnosis.Ranking().Facts.IsUnbuilt()
}

func (s *server) forget() {
	if s.run != nil {
		if err := s.run.diagnosis.Close(); err != nil {
			s.core.Notice(err.Error())
		}
		s.run = nil
	}
}

// lastSymptoms are those of the latest run, for the tools that go on from it.
func (s *server) lastSymptoms() symptoms {
	if s.run == nil {
		return symptoms{}
	}
	return s.run.symptoms
}

// plan runs nothing. The caller closes it.
func (s *server) plan(ctx context.Context, given symptoms) (*core.Plan, error) {
	request := s.options.Tests
	request.Paths = []string{"."}
	request.Trace = given.trace
	request.Issue = given.report
	s.showProgress("Looking for tests", 0, 0)
	return s.core.Plan(ctx, request)
}

// authorize asks on every call, as the user may take trust back.
func (s *server) authorize(ctx context.Context, plan *core.Plan) (core.Authorization, error) {
	if !plan.HasTests() {
		return core.Authorization{}, errors.New(
			"no tests were found: the user can name their command, as in `bugmap mcp -- make test`",
		)
	}
	return plan.Authorize(ctx, core.Asking{Trust: func(context.Context) (bool, error) {
		return false, fmt.Errorf(
			"the user has not trusted %s, so its tests were not run. Only they can: ask them to run "+
				"`bugmap scan --tests` in a terminal there, and to answer yes. Until then, locate takes a trace or a report",
			plan.Root,
		)
	}})
}

// diagnose gives the latest run if that still holds, and else starts another.
func (s *server) diagnose(
	ctx context.Context,
	plan *core.Plan,
	given symptoms,
	options core.DiagnoseOptions,
) (_ *run, err error) {
	options.Progress = s.showProgress
	withTests := !options.NoTests
	if withTests {
		options.Authorization, err = s.authorize(ctx, plan)
		if err != nil {
			return nil, err
		}
	}
	stamp := plan.Stamp(ctx)
	if s.run != nil && s.run.stamp == stamp && s.run.suits(options) {
		return s.run, nil
	}
	s.forget()
	diagnosis, err := plan.Diagnose(ctx, options)
	if err != nil {
		return nil, err
	}
	s.run = &run{
		symptoms:  given,
		plan:      plan,
		diagnosis: diagnosis,
		stamp:     stamp,
		hasTests:  withTests,
		isRefined: diagnosis.WentOn,
		traces:    map[traceInput]*core.Trace{},
		checks:    map[string]*core.Checked{},
	}
	return s.run, nil
}

// current gives a run of the project as it is now.
func (s *server) current(ctx context.Context, given symptoms, withTests bool) (*run, error) {
	plan, err := s.plan(ctx, given)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	return s.diagnose(ctx, plan, given, core.DiagnoseOptions{NoTests: !withTests})
}

func (r *run) refine(ctx context.Context) error {
	if r.isRefined {
		return nil
	}
	err := r.diagnosis.Refine(ctx)
	r.isRefined = err == nil
	return err
}

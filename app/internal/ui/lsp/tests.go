package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/core"
)

func (s *Server) startTests(ctx context.Context, at place) error {
	if s.stopRun != nil {
		return errors.New("the tests are running already")
	}
	if at.isOutside {
		return errors.New("this file is outside the open folders: open its project to run its tests")
	}
	for _, d := range s.documents {
		if d.buffer.Text != d.saved.Text && isInside(at.root, d.path) {
			s.editor.show(warningMessage, filepath.Base(d.path)+" is not saved, and is tested as it is on the disk")
		}
	}
	j := s.editor.startJob(ctx)
	s.stopRun = j.cancel
	s.work.Go(func() {
		defer j.end()
		run, err := s.test(j, at)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.stopRun = nil
		if s.isOutdated(run) {
			s.editor.show(
				warningMessage,
				"the code changed while the tests ran, so their result is not shown: run them again",
			)
		} else if run != nil {
			s.showRun(run)
			s.editor.show(infoMessage, run.summary)
		}
		if errors.Is(err, context.Canceled) {
			s.editor.show(infoMessage, "the tests were stopped")
		} else if err != nil {
			s.editor.show(errorMessage, err.Error())
		}
	})
	return nil
}

// test runs everything again, as an editor has no other way to ask for that.
func (s *Server) test(j *job, at place) (_ *testRun, err error) {
	request := s.options.Tests
	request.Here = at.folder
	request.Paths = []string{at.folder}
	plan, err := s.core.Plan(j.ctx, request)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	if !plan.HasTests() {
		return nil, core.ErrNoTests
	}
	authorization, err := plan.Authorize(j.ctx, core.Asking{
		Trust: func(ctx context.Context) (bool, error) { return s.askTrust(ctx, plan) },
	})
	if err != nil {
		return nil, err
	}
	if !authorization.AllowsEdits() {
		s.Notify("no edits are run, as there is no sandbox: `bugmap lsp --sandbox none` allows them")
	}
	if _, err := s.core.OpenEngine(j.ctx, j.downloading); err != nil {
		return nil, err
	}
	haveTestsChanged := plan.WatchTests()
	diagnosis, err := plan.Diagnose(
		j.ctx,
		core.DiagnoseOptions{Authorization: authorization, Fresh: true, Progress: j.progress},
	)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, diagnosis.Close()) }()
	proposal, err := diagnosis.Fix(j.ctx, core.FixRequest{Most: mostRepairs})
	if err != nil {
		return nil, err
	}
	run := s.runOf(diagnosis.Ranking(), proposal)
	run.haveTestsChanged = haveTestsChanged
	return run, nil
}

func (s *Server) askTrust(ctx context.Context, plan *core.Plan) (bool, error) {
	var suites []string
	for _, suite := range plan.Suites {
		suites = append(suites, strings.TrimSpace(suite.Name()+": "+strings.Join(suite.Command, " ")))
	}
	question := fmt.Sprintf("this runs the code of %s, on a copy (%s). Do you trust this project, now and from now on?",
		plan.Root, strings.Join(suites, "; "))
	yes, err := s.editor.ask(ctx, question, "Run nothing", "Trust it, and run the tests")
	if err != nil {
		return false, cmp.Or(ctx.Err(), fmt.Errorf(
			"to trust this project, answer `bugmap fix` in a terminal there, as this editor cannot ask: %s", plan.Root,
		))
	}
	return yes, nil
}

// isOutdated reports whether a test or a file that a run has hints in has changed on the disk, or the latter has left
// the open folders.
func (s *Server) isOutdated(run *testRun) bool {
	if run == nil {
		return false
	}
	for path, ranked := range run.rankings {
		if !s.placeOf(path).isOnDisk(ranked.file) {
			return true
		}
	}
	return run.haveTestsChanged()
}

func (s *Server) dropOutdatedRun() {
	if s.isOutdated(s.run) {
		s.showRun(nil)
	}
}

// showRun shows a run, which may be nil, in place of the last one.
func (s *Server) showRun(run *testRun) {
	var paths []string
	for _, shown := range []*testRun{s.run, run} {
		if shown != nil {
			paths = slices.AppendSeq(paths, maps.Keys(shown.rankings))
		}
	}
	s.run = run
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		s.publishPath(path)
	}
}

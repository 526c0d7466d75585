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

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/sandbox"
	"bugmap/app/internal/testrun"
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
		if s.stopRun = nil; run != nil {
			s.adopt(run)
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

func (s *Server) test(j *job, at place) (_ *testRun, err error) {
	request := s.options.Tests
	request.Here, request.Paths = at.folder, []string{at.folder}
	target, err := testrun.Aim(j.ctx, s.core.Plugins(), request, s.Notify)
	if err == nil {
		err = s.ensureTrust(j.ctx, target)
	}
	if err != nil {
		return nil, err
	}
	options, err := s.caseOptions(j)
	if err != nil {
		return nil, err
	}
	options.InScope = target.InScope
	j.progress("Copying the project and finding its tools", 0, 0)
	rig, err := testrun.Open(j.ctx, target.Project, target.Suites, s.chooseSandbox(j.ctx, &options))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rig.Close()) }()
	c, err := diagnose.Begin(j.ctx, target.Project, rig, options)
	if err != nil {
		return nil, err
	}
	proposal, err := repair.Propose(j.ctx, c, repair.Options{Most: mostRepairs})
	if err != nil {
		return nil, err
	}
	return s.runOf(c, proposal), nil
}

// ensureTrust asks the user, unless they have said so before: here, in the app or in a terminal.
func (s *Server) ensureTrust(ctx context.Context, target testrun.Target) error {
	if trusted, err := s.options.Trust.Has(target.Root); trusted || err != nil {
		return err
	}
	var suites []string
	for _, suite := range target.Suites {
		suites = append(suites, strings.TrimSpace(suite.Name()+": "+strings.Join(suite.Command, " ")))
	}
	question := fmt.Sprintf("this runs the code of %s, on a copy (%s). Do you trust this project, now and from now on?", target.Root, strings.Join(suites, "; "))
	switch yes, err := s.editor.ask(ctx, question, "Run nothing", "Trust it, and run the tests"); {
	case yes:
		return s.options.Trust.Set(target.Root, true)
	case err != nil:
		return cmp.Or(ctx.Err(), fmt.Errorf("to trust this project, answer `bugmap fix` in a terminal there, as this editor cannot ask: %s", target.Root))
	}
	return fmt.Errorf("%s is not trusted, so nothing was run", target.Root)
}

// chooseSandbox takes the edits out of options, if there is no sandbox and the user has not chosen that.
func (s *Server) chooseSandbox(ctx context.Context, options *diagnose.Options) sandbox.Options {
	box := s.options.Sandbox
	if box.Kind != "" {
		return box
	}
	var why []string
	if box.Kind, why = sandbox.Best(ctx); len(why) > 0 {
		s.Notify(fmt.Sprintf("the sandbox is %s: %s", box.Kind, strings.Join(why, "; ")))
	}
	if box.Kind == sandbox.None {
		options.Order = diagnose.Forbidden
		s.Notify("no edits are run, as there is no sandbox: `bugmap lsp --sandbox none` allows them")
	}
	return box
}

// adopt shows a run, which may be nil, in place of the last one.
func (s *Server) adopt(run *testRun) {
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

func (s *Server) caseOptions(j *job) (options diagnose.Options, err error) {
	options = s.options.Case
	options.Scan = s.core.LineScoring()
	options.Borrow = s.core.Borrow
	options.Progress = j.progress
	options.Engine, err = s.core.OpenEngine(j.ctx, j.downloading)
	return options, err
}

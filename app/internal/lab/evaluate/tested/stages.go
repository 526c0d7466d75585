package tested

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/testrun"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// Stages lays out the bugs of sets as projects, one bug at a time, in a folder of its own.
type Stages struct {
	plugins *plugins.Host
	sandbox testrun.Authorization
	notice  func(string)
	folder  string
}

// NewStages makes the folder.
func NewStages(host *plugins.Host, box testrun.Authorization, notice func(string)) (*Stages, error) {
	folder, err := os.MkdirTemp("", "bugmap-set-")
	box.Cache = filepath.Join(folder, "builds")
	return &Stages{host, box, notice, folder}, err
}

// End removes the folder, unless the run failed because a tool must be installed in the project. It gives the run's
// error.
func (s *Stages) End(err error) error {
	if LacksTool(err) {
		return fmt.Errorf("%w\nThe bug's project is kept for that in %s", err, filepath.Join(s.folder, "project"))
	}
	os.RemoveAll(s.folder)
	return err
}

// LacksTool reports whether the machine lacks a tool. That stops the run, and does not leave a bug out.
func LacksTool(err error) bool { return errors.As(err, new(testrun.MissingError)) }

// Staged is a bug whose tests are ready to run.
type Staged struct {
	corpus.Stage
	Project testrun.Project
	Harness *testrun.Harness
}

// Open lays out a bug with all its tests.
func (s *Stages) Open(ctx context.Context, bug corpus.Bug) (*Staged, error) {
	return s.open(ctx, bug, "project")
}

// OpenPublic lays out a bug with only the tests that come with its description.
func (s *Stages) OpenPublic(ctx context.Context, bug corpus.Bug) (*Staged, error) {
	bug.Tests = bug.ExampleTests
	return s.open(ctx, bug, "public")
}

// open gives every bug the same path, so that the cache of builds serves them all.
func (s *Stages) open(ctx context.Context, bug corpus.Bug, name string) (*Staged, error) {
	stage, err := corpus.StageOf(ctx, bug, s.plugins)
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(s.folder, name)
	if err := writeFiles(folder, stage.Files); err != nil {
		return nil, err
	}
	target, err := testrun.FindTarget(ctx, s.plugins, testrun.Request{Here: folder, Command: stage.Command}, s.notice)
	if err != nil {
		return nil, err
	}
	harness, err := testrun.Open(ctx, target.Project, target.Suites, s.sandbox)
	return &Staged{stage, target.Project, harness}, err
}

func writeFiles(folder string, files map[string]string) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	for name, text := range files {
		name = filepath.Join(folder, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600))
		if err != nil {
			return err
		}
	}
	return nil
}

// Try runs the tests with another text as the program, and reports whether they all pass.
func (s *Staged) Try(ctx context.Context, program string, plan sdk.Plan) (results []sdk.Result, pass bool, err error) {
	if err := s.Harness.Edit(map[string][]byte{s.Program: []byte(program)}); err != nil {
		return nil, false, err
	}
	defer func() { err = cmp.Or(err, s.Harness.Edit(nil)) }()
	pass = true
	for _, driver := range s.Harness.Drivers {
		run, err := driver.Run(ctx, plan, nil)
		if err != nil {
			return nil, false, err
		}
		results = append(results, run.Results...)
		pass = pass && run.Broken == ""
	}
	results = slices.DeleteFunc(results, func(r sdk.Result) bool { return r.Outcome == sdk.Skipped })
	return results, pass && len(results) > 0 &&
		!slices.ContainsFunc(results, func(r sdk.Result) bool { return r.Outcome != sdk.Passed }), nil
}

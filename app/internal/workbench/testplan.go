package workbench

import (
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/project"
	"bugmap/app/internal/sandbox"
	"bugmap/app/internal/testrun"
)

// TestPlan is what running the tests would do.
type TestPlan struct {
	// Root is the project that is copied and trusted: the open folder, or the repository around it.
	Root    string  `json:"root"`
	Trusted bool    `json:"trusted"`
	Suites  []Suite `json:"suites"`

	Sandbox sandbox.Kind `json:"sandbox"`
	// Isolation says what that keeps from the tests, and Weaker why there is no better sandbox.
	Isolation string   `json:"isolation"`
	Weaker    []string `json:"weaker"`
}

// Suite is the tests of one package.
type Suite struct {
	Name    string   `json:"name"`
	Command []string `json:"command"`
}

// Plan finds the suites and the sandbox, and checks the options. It runs nothing of the project's.
func (w *Workbench) Plan(ctx context.Context, options TestOptions) (*TestPlan, error) {
	p, err := w.current()
	if err != nil {
		return nil, err
	}
	target, err := p.aim(ctx, options)
	if err != nil {
		return nil, err
	}
	if _, err := w.caseOptions(ctx, target, options); err != nil {
		return nil, err
	}
	plan := &TestPlan{Root: target.Root, Suites: []Suite{}}
	for _, suite := range target.Suites {
		plan.Suites = append(plan.Suites, Suite{suite.Name(), append([]string{}, suite.Command...)})
	}
	kind, weaker := w.bestSandbox(ctx)
	plan.Sandbox, plan.Isolation, plan.Weaker = kind, kind.Describe(options.grants()), append([]string{}, weaker...)
	plan.Trusted, err = w.trust().Has(target.Root)
	return plan, err
}

// aim gives a target with no suites if there are none.
func (p *openProject) aim(ctx context.Context, options TestOptions) (target testrun.Target, err error) {
	request, err := options.aimedAt(p.root)
	if err = errors.Join(err, options.check()); err != nil {
		return target, err
	}
	target, err = testrun.Aim(ctx, p.bench.core.Plugins(), request, p.bench.Notify)
	if err != nil && !errors.Is(err, testrun.ErrNoSuites) {
		return target, err
	}
	if target.Root == "" {
		return target, fmt.Errorf("%s has no files that its project does not ignore", p.root)
	}
	p.bench.change(func() { p.aimed = &target })
	p.compareWithDisk()
	return target, nil
}

// Consent trusts the project at Root, or takes that back.
type Consent struct {
	Root    string `json:"root"`
	Trusted bool   `json:"trusted"`
}

// Trust records the user's word on the project of the last plan. Taking it back ends any tests that are running.
func (w *Workbench) Trust(_ context.Context, consent Consent) error {
	w.switching.Lock()
	defer w.switching.Unlock()
	p, err := w.current()
	if err != nil {
		return err
	}
	if aimed := locked(w, func() *testrun.Target { return p.aimed }); aimed == nil || aimed.Root != consent.Root {
		return fmt.Errorf("%s is not the project whose tests were found", consent.Root)
	}
	if !consent.Trusted {
		p.testing.stop()
	}
	return w.trust().Set(consent.Root, consent.Trusted)
}

func (w *Workbench) trust() project.Trust { return project.Trust{Home: w.home} }

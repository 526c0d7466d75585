package web

import (
	"context"
	"fmt"

	"bugmap/app/internal/core"
)

// TestPlan is what running the tests would do.
type TestPlan struct {
	// Root is the project that is copied and trusted: the open folder, or the repository around it.
	Root    string  `json:"root"`
	Trusted bool    `json:"trusted"`
	Suites  []Suite `json:"suites"`

	Sandbox core.Sandbox `json:"sandbox"`
	// Isolation says what the sandbox denies the tests, and Weaker why there is no better sandbox.
	Isolation string   `json:"isolation"`
	Weaker    []string `json:"weaker"`
}

// Suite is the tests of one package.
type Suite struct {
	Name    string   `json:"name"`
	Command []string `json:"command"`
}

// Plan finds the suites and the sandbox, and checks the options. It runs nothing of the project's.
func (a *App) Plan(ctx context.Context, options TestOptions) (*TestPlan, error) {
	p, err := a.current()
	if err != nil {
		return nil, err
	}
	found, err := p.planTests(ctx, options)
	if err != nil {
		return nil, err
	}
	defer found.Close()
	plan := &TestPlan{Root: found.Root, Suites: []Suite{}}
	for _, suite := range found.Suites {
		plan.Suites = append(plan.Suites, Suite{suite.Name(), append([]string{}, suite.Command...)})
	}
	kind, weaker := a.core.BestSandbox(ctx)
	plan.Sandbox = kind
	plan.Isolation = kind.Describe(options.grants())
	plan.Weaker = append([]string{}, weaker...)
	plan.Trusted, err = a.core.IsTrusted(found.Root)
	return plan, err
}

// planTests gives a plan that the caller closes.
func (p *openProject) planTests(ctx context.Context, options TestOptions) (*core.Plan, error) {
	request, err := options.requestIn(p.root)
	if err != nil {
		return nil, err
	}
	request.Workspace = p.workspace
	plan, err := p.app.core.Plan(ctx, request)
	if err != nil {
		return nil, err
	}
	p.app.change(func() { p.tested = &plan.Target })
	p.compareWithDisk()
	return plan, nil
}

// Consent trusts the project at Root, or revokes that.
type Consent struct {
	Root    string `json:"root"`
	Trusted bool   `json:"trusted"`
}

// Trust sets whether the user trusts the project of the last plan. Revoking trust ends any tests that are running.
func (a *App) Trust(_ context.Context, consent Consent) error {
	a.switching.Lock()
	defer a.switching.Unlock()
	p, err := a.current()
	if err != nil {
		return err
	}
	if tested := locked(a, func() *core.Target { return p.tested }); tested == nil || tested.Root != consent.Root {
		return fmt.Errorf("%s is not the project whose tests were found", consent.Root)
	}
	if !consent.Trusted {
		p.testing.stop()
	}
	return a.core.SetTrust(consent.Root, consent.Trusted)
}

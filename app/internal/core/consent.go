package core

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/testrun/sandbox"
)

type (
	// Authorization is the user's consent, and the sandbox that it was given for. Its zero value allows nothing.
	Authorization = testrun.Authorization
	// Harness is a copy of a project with its suites ready to run, for the lab and for teaching.
	Harness = testrun.Harness
)

// Asking is how a front end learns what the user agrees to. Its zero value asks nothing, and takes every answer for no.
type Asking struct {
	// TrustOnce trusts the project without asking, and is not remembered.
	TrustOnce bool
	// Trust asks whether to trust the project, now and from now on.
	Trust func(ctx context.Context) (bool, error)
	// EditsWithoutSandbox is asked only where there is no sandbox.
	EditsWithoutSandbox func(ctx context.Context) bool
	// SandboxIsShown means that the front end itself tells the user of a weak sandbox.
	SandboxIsShown bool
}

func (c *Core) trust() (project.Trust, error) {
	home, err := c.Home()
	return project.Trust{Home: home}, err
}

// IsTrusted reports whether the user has said that the tests of the project at root may be run.
func (c *Core) IsTrusted(root string) (bool, error) {
	trust, err := c.trust()
	if err != nil {
		return false, err
	}
	return trust.Has(root)
}

// SetTrust trusts the project at root, or takes that back.
func (c *Core) SetTrust(root string, trusted bool) error {
	trust, err := c.trust()
	if err != nil {
		return err
	}
	return trust.Set(root, trusted)
}

// BestSandbox gives the best that works on this machine, and why no better one does.
func (c *Core) BestSandbox(ctx context.Context) (_ Sandbox, weaker []string) {
	if c.options.FindSandbox != nil {
		return c.options.FindSandbox(ctx)
	}
	return sandbox.Best(ctx)
}

// Authorize is the only way to consent for a project's tests: by trust that is stored, given for once, or asked for.
func (p *Plan) Authorize(ctx context.Context, asking Asking) (Authorization, error) {
	if err := p.ensureTrust(ctx, asking); err != nil {
		return Authorization{}, err
	}
	return p.core.authorizeTrusted(ctx, p.request, asking), nil
}

// AuthorizeSets is for the code of bug sets, which is always run with edits.
func (c *Core) AuthorizeSets(ctx context.Context, request TestRequest, isTrusted bool) (Authorization, error) {
	authorization := c.authorizeTrusted(ctx, request, Asking{SandboxIsShown: true})
	if !isTrusted || !authorization.AllowsEdits() {
		return Authorization{}, errors.New("this runs the code of the sets, and edits of it: " +
			"add --trust, and --sandbox none if this machine has no sandbox")
	}
	return authorization, nil
}

func (p *Plan) ensureTrust(ctx context.Context, asking Asking) error {
	if asking.TrustOnce {
		return nil
	}
	isTrusted, err := p.core.IsTrusted(p.Root)
	if isTrusted || err != nil {
		return err
	}
	if asking.Trust != nil {
		isTrusted, err = asking.Trust(ctx)
	}
	switch {
	case err != nil:
		return err
	case !isTrusted:
		return fmt.Errorf("%s is not trusted, so nothing was run", p.Root)
	}
	return p.core.SetTrust(p.Root, true)
}

func (c *Core) authorizeTrusted(ctx context.Context, request TestRequest, asking Asking) Authorization {
	authorization := Authorization{Consent: testrun.Trusted(), Options: sandbox.Options{
		Kind: request.Sandbox, Grants: request.Grants, MemoryBytes: request.MemoryBytes, Notify: c.Notice,
	}}
	if request.Sandbox == "" {
		kind, weaker := c.BestSandbox(ctx)
		authorization.Kind = kind
		if len(weaker) > 0 && !asking.SandboxIsShown {
			c.Notice(fmt.Sprintf("the sandbox is %s: %s", kind, strings.Join(weaker, "; ")))
		}
	}
	if authorization.Kind != sandbox.None {
		return authorization
	}
	if request.Sandbox == sandbox.None || asking.EditsWithoutSandbox != nil && asking.EditsWithoutSandbox(ctx) {
		authorization.Consent = authorization.AndEditsWithoutSandbox()
	}
	return authorization
}

// OpenHarness copies the project, and finds its tools. The caller closes the harness.
func (p *Plan) OpenHarness(ctx context.Context, authorization Authorization) (*Harness, error) {
	return testrun.Open(ctx, p.Project, p.Suites, authorization)
}

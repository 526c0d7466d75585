package testrun

import (
	"errors"

	"bugmap/app/internal/testrun/sandbox"
)

// Consent is what the user has agreed to for one project. Its zero value allows nothing.
type Consent struct {
	runTests, editWithoutSandbox bool
}

// Trusted allows running a project's tests, and edits of its code where there is a sandbox.
func Trusted() Consent { return Consent{runTests: true} }

// AndEditsWithoutSandbox also allows running edited code with nothing to confine it. It gives no trust by itself.
func (c Consent) AndEditsWithoutSandbox() Consent {
	c.editWithoutSandbox = true
	return c
}

// Authorization is consent, with the sandbox that it was given for.
type Authorization struct {
	Consent
	sandbox.Options
}

// AllowsEdits reports whether edited code may be run. The kind of sandbox must be set.
func (a Authorization) AllowsEdits() bool {
	return a.runTests && (a.Kind != sandbox.None || a.editWithoutSandbox)
}

// The errors of what was not agreed to.
var (
	ErrNotTrusted = errors.New("the project is not trusted, so nothing was run")
	ErrNoEdits    = errors.New("there is no sandbox, so no edited code was run")
)

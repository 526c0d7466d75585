package web

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/shlex"

	"bugmap/app/internal/core"
	"bugmap/app/internal/score/spectrum"
)

// TestOptions are the flags of `bugmap scan --tests`. The zero value has their defaults.
type TestOptions struct {
	// Command is split into words as a shell would, but no shell runs it.
	Command string `json:"command"`
	// JUnit, LCOV and Each are for a tool that no runner knows.
	JUnit string `json:"junit"`
	LCOV  string `json:"lcov"`
	Each  string `json:"each"`

	Since string `json:"since"`
	Trace string `json:"trace"`
	Issue string `json:"issue"`
	Like  string `json:"like"`
	// Budget and TestTimeout are in seconds.
	Budget      float64          `json:"budget"`
	TestTimeout float64          `json:"testTimeout"`
	Formula     spectrum.Formula `json:"formula"`
	// Strategy is how a writer is asked for a fix.
	Strategy core.Strategy `json:"strategy"`

	Loopback  bool     `json:"loopback"`
	Variables []string `json:"variables"`
	Paths     []string `json:"paths"`
	// EditsWithoutSandbox is the user's consent to run edited code where there is no sandbox.
	EditsWithoutSandbox bool `json:"editsWithoutSandbox"`
}

// TestRequest asks for a ranking by tests and, with Fix, for patches.
type TestRequest struct {
	Options TestOptions `json:"options"`
	Fix     bool        `json:"fix"`
	// NoTests runs none of the project's code, and so needs no trust.
	NoTests bool `json:"noTests"`
}

func (o TestOptions) grants() core.Grants {
	return core.Grants{Loopback: o.Loopback, Env: o.Variables, Paths: o.Paths}
}

func (o TestOptions) check() error {
	const day = 24 * 60 * 60
	if min(o.Budget, o.TestTimeout) < 0 || max(o.Budget, o.TestTimeout) > day {
		return errors.New("the budget and the timeout must be between 0 and a day")
	}
	if !slices.Contains([]spectrum.Formula{"", spectrum.Ochiai, spectrum.Tarantula, spectrum.DStar}, o.Formula) {
		return fmt.Errorf("there is no formula %q", o.Formula)
	}
	if !slices.Contains([]core.Strategy{"", core.Resample, core.Infill, core.LDB}, o.Strategy) {
		return fmt.Errorf("there is no strategy %q", o.Strategy)
	}
	return nil
}

// requestIn keeps the suspects inside the open folder, as the page can read no others.
func (o TestOptions) requestIn(folder string) (core.TestRequest, error) {
	command, err := shlex.Split(o.Command)
	if err != nil {
		return core.TestRequest{}, fmt.Errorf("the test command cannot be read: %w", err)
	}
	return core.TestRequest{
		Here: folder, Paths: []string{folder}, Command: command, JUnit: o.JUnit, LCOV: o.LCOV, Each: o.Each,
		Since: o.Since, Trace: o.Trace, Issue: strings.TrimSpace(o.Issue), Like: o.Like,
		Formula: o.Formula, Grants: o.grants(),
		Budget:      time.Duration(o.Budget * float64(time.Second)),
		TestTimeout: time.Duration(o.TestTimeout * float64(time.Second)),
	}, o.check()
}

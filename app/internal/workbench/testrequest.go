package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/shlex"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/sandbox"
	"bugmap/app/internal/source"
	"bugmap/app/internal/spectrum"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/vcs"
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
	// Budget and TestTimeout are in seconds.
	Budget      float64          `json:"budget"`
	TestTimeout float64          `json:"testTimeout"`
	Formula     spectrum.Formula `json:"formula"`
	// Strategy is how a writer is asked for a fix.
	Strategy repair.Strategy `json:"strategy"`

	Loopback  bool     `json:"loopback"`
	Variables []string `json:"variables"`
	Paths     []string `json:"paths"`
	// BareEdits is the user's yes to running edited code where there is no sandbox.
	BareEdits bool `json:"bareEdits"`
}

// TestRequest asks for a ranking by tests and, with Fix, for patches.
type TestRequest struct {
	Options TestOptions `json:"options"`
	Fix     bool        `json:"fix"`
	// NoTests runs none of the project's code, and so needs no trust.
	NoTests bool `json:"noTests"`
}

func (o TestOptions) grants() sandbox.Grants {
	return sandbox.Grants{Loopback: o.Loopback, Env: o.Variables, Paths: o.Paths}
}

func (o TestOptions) check() error {
	const day = 24 * 60 * 60
	if min(o.Budget, o.TestTimeout) < 0 || max(o.Budget, o.TestTimeout) > day {
		return errors.New("the budget and the timeout must be between nothing and a day")
	}
	if !slices.Contains([]spectrum.Formula{"", spectrum.Ochiai, spectrum.Tarantula, spectrum.DStar}, o.Formula) {
		return fmt.Errorf("there is no formula %q", o.Formula)
	}
	if !slices.Contains([]repair.Strategy{"", repair.Resample, repair.Infill, repair.LDB}, o.Strategy) {
		return fmt.Errorf("there is no strategy %q", o.Strategy)
	}
	return nil
}

// aimedAt keeps the suspects inside the open folder, as the page can read no others.
func (o TestOptions) aimedAt(folder string) (request testrun.Request, err error) {
	request = testrun.Request{Here: folder, Paths: []string{folder}, Options: map[string]string{"junit": o.JUnit, "lcov": o.LCOV}}
	if request.Command, err = shlex.Split(o.Command); err != nil {
		return request, fmt.Errorf("the test command cannot be read: %w", err)
	}
	if o.Each != "" {
		words, err := shlex.Split(o.Each)
		if err != nil {
			return request, fmt.Errorf("the command for one test cannot be read: %w", err)
		}
		encoded, _ := json.Marshal(words) // strings always encode
		request.Options["each"] = string(encoded)
	}
	maps.DeleteFunc(request.Options, func(_, value string) bool { return value == "" })
	return request, nil
}

// caseOptions reads the passing commit and the trace.
func (w *Workbench) caseOptions(ctx context.Context, target testrun.Target, o TestOptions) (options diagnose.Options, err error) {
	options = diagnose.Options{
		Scan: w.core.LineScoring(), InScope: target.InScope, Formula: o.Formula,
		Budget: time.Duration(o.Budget * float64(time.Second)), TestTimeout: time.Duration(o.TestTimeout * float64(time.Second)),
	}
	if o.Since != "" {
		if options.Since, err = vcs.At(target.Root, o.Since); err != nil {
			return options, err
		}
	}
	if !source.IsBlank(o.Trace) {
		if options.Trace, err = target.Frames(ctx, w.core.Plugins(), o.Trace, w.Notify); err == nil && len(options.Trace) == 0 {
			err = fmt.Errorf("the pasted trace has no stack frame in a file of %s", target.Root)
		}
	}
	return options, err
}

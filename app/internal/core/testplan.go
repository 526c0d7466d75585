package core

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/google/shlex"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/project/churn"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

// The defaults of a [TestRequest].
const (
	DefaultBudget      = diagnose.DefaultBudget
	DefaultTestTimeout = diagnose.DefaultTestTimeout
	DefaultTestMemory  = sandbox.DefaultMemoryBytes
)

// ErrNoTests means that no runner found tests.
var ErrNoTests = testrun.ErrNoSuites

type (
	// Target is a project and its suites.
	Target = testrun.Target
	// Grants are what tests may reach beyond their copy.
	Grants = sandbox.Grants
	// Sandbox names a way to isolate tests.
	Sandbox = sandbox.Kind
	// EditOrder is how edits are queued.
	EditOrder = repair.Order
)

// NoEdits is the order in which none is run.
const NoEdits = repair.NoEdits

// TestRequest is the symptoms that the user brings, and how their tests are to run. The zero value has the defaults.
type TestRequest struct {
	// Here is where the user is, and where their Command runs. Paths, which may be none, limit the suspects.
	Here    string
	Paths   []string
	Command []string
	// JUnit, LCOV and Each are for a tool that no runner knows. Each is split into words as a shell would.
	JUnit, LCOV, Each string
	// RunnerOptions stand in for those three, if none of them is set.
	RunnerOptions map[string]string

	// Since names a commit whose tests passed. Trace is a text with a stack trace, and TraceName what to call it.
	Since, Trace, TraceName string
	// Issue is a bug report, as text, an e-mail or a web page. About is a title to put before it.
	Issue, About string
	// Like is a known fault: a commit that fixes it, or FILE:LINE.
	Like string
	// Workspace says which ignore files apply to a search by those. Its Root is found from the Paths.
	Workspace Workspace

	Formula             spectrum.Formula
	Budget, TestTimeout time.Duration
	Edits               EditOrder

	// Sandbox is by default the best to be had. To name the kind "none" is to agree to edits that nothing confines.
	Sandbox     Sandbox
	Grants      Grants
	MemoryBytes int64
}

func (r TestRequest) runnerOptions() (map[string]string, error) {
	options := map[string]string{"junit": r.JUnit, "lcov": r.LCOV}
	if r.Each != "" {
		words, err := shlex.Split(r.Each)
		if err != nil {
			return nil, fmt.Errorf("the command for one test cannot be read: %w", err)
		}
		encoded, _ := json.Marshal(words) // strings always encode
		options["each"] = string(encoded)
	}
	maps.DeleteFunc(options, func(_, value string) bool { return value == "" })
	if len(options) == 0 && r.RunnerOptions != nil {
		return r.RunnerOptions, nil
	}
	return options, nil
}

// SessionOptions gives the options of a diagnosis of no project in particular, for the lab.
func (c *Core) SessionOptions(request TestRequest) repair.Options {
	return repair.Options{Order: request.Edits, Options: diagnose.Options{
		Scan: c.LineScoring(), Formula: request.Formula, Budget: request.Budget, TestTimeout: request.TestTimeout,
	}}
}

// Plan is a request whose project has been found. Nothing of the project has been run. It must be closed.
type Plan struct {
	Target
	core    *Core
	request TestRequest
	since   *vcs.Snapshot // or nil
	recent  []diagnose.Base
	trace   []sdk.Frame
	spare   *testrun.Spare
}

// Plan finds the project and its suites, which may be none, and reads the trace and the passing commit.
func (c *Core) Plan(ctx context.Context, request TestRequest) (_ *Plan, err error) {
	p := &Plan{core: c, request: request, spare: new(testrun.Spare)}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	p.request.Issue, err = request.issueText()
	if err != nil {
		return nil, err
	}
	aim := testrun.Request{Here: request.Here, Paths: request.Paths, Command: request.Command, Spare: p.spare}
	aim.Options, err = request.runnerOptions()
	if err != nil {
		return nil, err
	}
	p.Target, err = testrun.FindTarget(ctx, c.plugins, aim, c.Notice)
	if err != nil && !errors.Is(err, ErrNoTests) {
		return nil, err
	}
	if p.Root == "" {
		return nil, errors.New("there are no files here that the project does not ignore")
	}
	if request.Since != "" {
		p.since, err = vcs.At(p.Root, request.Since)
		if err != nil {
			return nil, err
		}
	} else if p.HasTests() {
		p.recent, err = recentBases(p.Root)
		if err != nil {
			c.Notice(fmt.Sprintf("recent changes are no evidence: %v", err))
		}
	}
	if request.TraceName == "" && source.IsBlank(request.Trace) {
		return p, nil
	}
	p.trace, err = p.Frames(ctx, c.plugins, request.Trace, c.Notice)
	if err != nil {
		return nil, err
	}
	if len(p.trace) == 0 {
		return nil, fmt.Errorf("%s has no stack frame that can be placed in a file of %s: --issue takes any text",
			request.traceName(), p.Root)
	}
	return p, nil
}

func (r TestRequest) traceName() string {
	if r.TraceName == "" {
		return "the pasted trace"
	}
	return r.TraceName
}

// Close ends the runner that found the suites, unless the tests have taken it. The plan stays of use.
func (p *Plan) Close() { p.spare.Close() }

// HasTests reports whether any suite was found.
func (p *Plan) HasTests() bool { return len(p.Suites) > 0 }

// HasSymptom reports whether anything but tests points to the fault: a stack trace, a bug report or a known fault.
func (p *Plan) HasSymptom() bool { return len(p.trace) > 0 || p.IsSearch() }

// IsSearch reports whether there is a bug report or a known fault.
func (p *Plan) IsSearch() bool { return p.request.Issue != "" || p.request.Like != "" }

// HistoryUpTo gives a diagnosis the commits up to a revision. It is nil if history is switched off.
func (p *Plan) HistoryUpTo(revision string) diagnose.HistoryReader {
	if p.core.options.NoHistory {
		return nil
	}
	return func(ctx context.Context, notice func(string)) *churn.History {
		return churn.UpTo(ctx, p.Root, revision, p.core.Cache(), notice)
	}
}

// SessionOptions gives the options of a diagnosis of the plan. They have no engine.
func (p *Plan) SessionOptions() repair.Options {
	options := p.core.SessionOptions(p.request)
	options.InScope = p.InScope
	options.NamesFile = p.NamesFile
	options.Since = p.since
	options.Trace = p.trace
	return options
}

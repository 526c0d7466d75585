package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/source"
)

// symptomFlags are those that scan, fix and debug share.
type symptomFlags struct {
	*testFlags
	since, trace string
	fresh        bool
}

func addSymptomFlags(command *cobra.Command, console *console) *symptomFlags {
	s := &symptomFlags{testFlags: addTestFlags(command, console)}
	flags := command.Flags()
	flags.StringVar(
		&s.since,
		"since",
		"",
		"a `commit` whose tests passed, in place of HEAD and the main branch; what changed since is evidence",
	)
	flags.StringVar(&s.trace, "trace", "", "a `file` with a stack trace, or - for standard input")
	flags.BoolVar(&s.fresh, "fresh", false, "run everything again, and do not reuse the last run")
	return s
}

// planSymptoms finds the project in the current folder. The caller closes the plan.
func (s *symptomFlags) planSymptoms(ctx context.Context, c *core.Core, paths, command []string) (*core.Plan, error) {
	request, err := s.request(".", paths, command)
	if err != nil {
		return nil, err
	}
	request.Since = s.since
	if s.trace != "" {
		request.TraceName = s.trace
		request.Trace, err = readTrace(s.trace)
		if err != nil {
			return nil, err
		}
	}
	s.console.progress("Looking for tests", 0, 0)
	return c.Plan(ctx, request)
}

// diagnose asks for consent, unless no tests are to run, and starts. The caller closes the diagnosis.
func (s *symptomFlags) diagnose(
	ctx context.Context,
	plan *core.Plan,
	options core.DiagnoseOptions,
) (_ *core.Diagnosis, err error) {
	if !options.NoTests {
		options.Authorization, err = s.authorize(ctx, plan)
		if err != nil {
			return nil, err
		}
	}
	options.Fresh = s.fresh
	options.Progress = s.console.progress
	return plan.Diagnose(ctx, options)
}

func readTrace(name string) (string, error) {
	const limit = 16 << 20
	file := os.Stdin
	if name != "-" {
		opened, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer opened.Close()
		file = opened
	}
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	if len(content) > limit {
		return "", fmt.Errorf("%s is over %d MiB: keep only the trace", name, limit>>20)
	}
	return source.Decode(content), err
}

// showTopLines prints the top lines as soon as the failing tests have run, and again whenever the first one changes.
func (s *symptomFlags) showTopLines(plan *core.Plan) func(*core.Diagnosis, *core.Ranking) {
	leader := ""
	return func(_ *core.Diagnosis, ranking *core.Ranking) {
		var places []string
		for _, line := range ranking.Leaders(3) {
			places = append(places, fmt.Sprintf("%s:%d", plan.Shown(line.File), line.Line))
		}
		if places[0] != leader {
			leader = places[0]
			s.console.say("so far: " + strings.Join(places, ", "))
		}
	}
}

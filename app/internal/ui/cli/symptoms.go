package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/source"
)

const traceLimit = 16 << 20

// symptomFlags are those that scan, fix and debug share.
type symptomFlags struct {
	*testFlags
	since, trace, issue, about, like string
	fresh                            bool
	isGiven                          func(flag string) bool
	// workspace is the zero one for a command that has no flags for it.
	workspace core.Workspace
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
	flags.StringVar(&s.issue, "issue", "", "a `file` with a bug report, or - for standard input")
	flags.StringVar(&s.about, "about", "", "a bug report in a few words of `text`; it is the title of any --issue")
	flags.StringVar(
		&s.like,
		"like",
		"",
		"find code that resembles a known `fault`: the commit that fixed it, or FILE:LINE",
	)
	allowOnce(command, "trace", "issue", "about", "like")
	s.isGiven = flags.Changed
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
	request.Workspace = s.workspace
	if s.trace != "" {
		request.TraceName = s.trace
		request.Trace, err = readSymptom(s.trace, traceLimit, "the trace")
		if err != nil {
			return nil, err
		}
	}
	request.Like = s.like
	if s.isGiven("like") && s.like == "" {
		return nil, errors.New("--like is empty: give a commit, or FILE:LINE")
	}
	request.About = s.about
	request.Issue, err = s.readIssue()
	if err != nil {
		return nil, err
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

// hasSymptom reports whether anything but tests is to point to the fault.
func (s *symptomFlags) hasSymptom() bool {
	return s.trace != "" || slices.ContainsFunc([]string{"issue", "about", "like"}, s.isGiven)
}

// readIssue gives the text of --issue, if any.
func (s *symptomFlags) readIssue() (text string, err error) {
	switch {
	case !s.isGiven("issue") && !s.isGiven("about"):
		return "", nil
	case s.issue == "-" && s.trace == "-":
		return "", errors.New("--issue and --trace cannot both read standard input: a report may hold its own trace")
	case s.issue != "":
		text, err = readSymptom(s.issue, core.IssueLimit, "the part about the bug")
	}
	if err == nil && source.IsBlank(s.about+text) {
		err = errors.New("the report is empty: say what goes wrong, and quote any message")
	}
	return text, err
}

// readSymptom reads a file, or standard input, of at most so many whole MiB.
func readSymptom(name string, limit int, partToKeep string) (string, error) {
	file := os.Stdin
	if name != "-" {
		opened, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer opened.Close()
		file = opened
	}
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(content) > limit {
		return "", fmt.Errorf("%s is over %d MiB: keep only %s", name, limit>>20, partToKeep)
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

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/vcs"
	"bugmap/plugins"
)

// inquiry holds the flags that scan and fix share, and starts a diagnosis from them.
type inquiry struct {
	*testFlags
	since, trace string
	spare        *testrun.Spare // may be nil
}

func addInquiryFlags(command *cobra.Command, console *console) *inquiry {
	q := &inquiry{testFlags: addTestFlags(command, console)}
	command.Flags().StringVar(&q.since, "since", "", "a `commit` whose tests passed; what changed since, committed or not, is evidence")
	command.Flags().StringVar(&q.trace, "trace", "", "a `file` with a stack trace, or - for standard input")
	return q
}

// aim finds the project, and reads the trace and the passing commit. With testrun.ErrNoSuites, the rest is good.
func (q *inquiry) aim(ctx context.Context, host *plugins.Host, paths, command []string) (target testrun.Target, options diagnose.Options, err error) {
	request, options := testrun.Request{Here: ".", Paths: paths, Command: command, Spare: q.spare}, q.caseOptions()
	if request.Options, err = q.runnerOptions(); err != nil {
		return target, options, err
	}
	q.console.progress("Looking for tests", 0, 0)
	target, aimed := testrun.Aim(ctx, host, request, q.console.notice)
	if aimed != nil && !errors.Is(aimed, testrun.ErrNoSuites) {
		return target, options, aimed
	}
	if options.InScope = target.InScope; q.since != "" {
		if options.Since, err = vcs.At(target.Root, q.since); err != nil {
			return target, options, err
		}
	}
	if q.trace != "" {
		text, err := readTrace(q.trace)
		if err == nil {
			options.Trace, err = target.Frames(ctx, host, text, q.console.notice)
		}
		if err != nil || len(options.Trace) == 0 {
			return target, options, cmp.Or(err, fmt.Errorf("%s has no stack frame in a file of %s", q.trace, target.Root))
		}
	}
	return target, options, aimed
}

func readTrace(name string) (string, error) {
	const limit = 16 << 20
	file := os.Stdin
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return "", err
		}
		defer file.Close()
	}
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	if len(content) > limit {
		return "", fmt.Errorf("%s is over %d MiB: keep only the trace", name, limit>>20)
	}
	return source.Decode(content), err
}

// showLeaders says which lines lead as soon as the failing tests have run, and again whenever the first one changes.
func (q *inquiry) showLeaders(target testrun.Target) func(*diagnose.Case) {
	leader := ""
	return func(c *diagnose.Case) {
		var places []string
		for _, line := range c.Leaders(3) {
			places = append(places, fmt.Sprintf("%s:%d", target.Shown(line.File), line.Line))
		}
		if places[0] != leader {
			leader = places[0]
			q.console.say("so far: " + strings.Join(places, ", "))
		}
	}
}

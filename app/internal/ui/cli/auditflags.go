package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

// auditFlags are shared by scan and merge. Flags that config.toml can also set have no field: request passes them on by
// name.
type auditFlags struct {
	outputs       *reportFlags
	workspace     *core.Workspace
	around        int
	only          *string
	writeBaseline bool
}

func addAuditFlags(command *cobra.Command, moreFormats ...string) *auditFlags {
	f := &auditFlags{outputs: addReportFlags(command, moreFormats), workspace: addWorkspaceFlags(command)}
	flags := command.Flags()
	flags.Var(atLeastZero(new(int), core.DefaultConfig().Top), "top", "how many findings to rank; 0 ranks all")
	flags.Var(
		atLeastZero(&f.around, 0),
		"around",
		"how many lines to show on each side of a finding (default 2, or 12 for a single file)",
	)
	flags.Var(new(scoreFlag), "min-score", "list only findings with at least this score")
	f.only = addChoice(
		command,
		"only",
		"which findings to list: all, those not in the baseline, or those triaged as bugs",
		"all",
		"new",
		"confirmed",
	)
	addChoice(command, "fail-on", "exit with 1 if such a finding is listed", core.FailOnChoices...)
	flags.BoolVar(&f.writeBaseline, "write-baseline", false, "save the findings as the baseline for later scans")
	return f
}

func addWorkspaceFlags(command *cobra.Command) *core.Workspace {
	var workspace core.Workspace
	command.Flags().
		StringVar(&workspace.State, "state", "", "keep triage and the baseline in this `folder`, and not in "+
			"the project")
	command.Flags().
		BoolVar(&workspace.Disregard, "no-project-config", false, "ignore the project's .bugmap folder, and the "+
			"suppressions in its source")
	return &workspace
}

// checkState makes the folder of --state absolute, and warns if it does not exist, as it may be mistyped.
func checkState(workspace *core.Workspace, console *console) (err error) {
	if workspace.State == "" {
		return nil
	}
	switch info, err := os.Stat(workspace.State); {
	case errors.Is(err, os.ErrNotExist):
		console.say(workspace.State + " does not exist yet, so it holds no decisions")
	case err != nil || !info.IsDir():
		return fmt.Errorf("--state must be a folder, and %s is not one", workspace.State)
	}
	workspace.State, err = filepath.Abs(workspace.State)
	return err
}

// scoreFlag is a flag that takes a number from 0 to 1.
type scoreFlag float64

func (s *scoreFlag) String() string { return fmt.Sprint(float64(*s)) }
func (s *scoreFlag) Type() string   { return "SCORE" }

func (s *scoreFlag) Set(text string) error {
	value, err := core.ParseScore(text)
	*s = scoreFlag(value)
	return err
}

// request collects the flags that were given, which override the project's config.toml.
func (f *auditFlags) request(command *cobra.Command, console *console) (core.AuditRequest, error) {
	if err := checkState(f.workspace, console); err != nil {
		return core.AuditRequest{}, err
	}
	given := map[string]string{}
	command.Flags().Visit(func(flag *pflag.Flag) { given[flag.Name] = flag.Value.String() })
	return core.AuditRequest{
		Workspace: *f.workspace, Flags: given, Only: report.Only(*f.only), WriteBaseline: f.writeBaseline,
	}, nil
}

// writeReports writes a scan's reports. Its error decides the exit code.
func (f *auditFlags) writeReports(
	command *cobra.Command,
	console *console,
	a *core.Audit,
	result *report.Report,
) error {
	if !command.Flags().Changed("around") {
		f.around = a.DefaultAround(result)
	}
	a.Conclude(command.Context(), result, f.around)
	if !f.outputs.isAllText() {
		a.RecordCommit(result)
	}
	if len(result.Findings) > report.GitHubResultLimit && slices.Contains(f.outputs.formats(), "sarif") {
		const message = "GitHub keeps only %d results of a SARIF file: --top limits them"
		console.notice(fmt.Sprintf(message, report.GitHubResultLimit))
	}
	console.clear()
	result.Notices = append(result.Notices, console.notices...)
	if err := f.outputs.write(command.OutOrStdout(), result); err != nil {
		return err
	}
	baseline, err := a.Finish(command.Context(), result)
	switch {
	case !f.writeBaseline:
	case baseline == "":
		console.say("the baseline was left as it was")
	default:
		console.say("wrote the baseline to " + baseline)
	}
	return err
}

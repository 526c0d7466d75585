package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"bugmap/app/internal/audit"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/plugins"
)

// auditFlags are those that scan and merge share: what is listed, where it goes, and what fails.
type auditFlags struct {
	outputs       *reportFlags
	workspace     *project.Workspace
	top, around   int
	minScore      share
	only, failOn  *string
	writeBaseline bool
}

func addAuditFlags(command *cobra.Command) *auditFlags {
	f, flags := &auditFlags{outputs: addReportFlags(command), workspace: addWorkspaceFlags(command)}, command.Flags()
	flags.Var(atLeastZero(&f.top, 10), "top", "how many findings to rank; 0 ranks all")
	flags.Var(atLeastZero(&f.around, 0), "around", "how many lines to show on each side of a finding (default 2, or 12 for a lone file)")
	flags.Var(&f.minScore, "min-score", "list no finding that scores less")
	f.only = addChoice(command, "only", "which findings to list: all, those not in the baseline, or those triaged as bugs", "all", "new", "confirmed")
	f.failOn = addChoice(command, "fail-on", "exit with 1 if such a finding is listed", "none", "any", "new", "confirmed")
	flags.BoolVar(&f.writeBaseline, "write-baseline", false, "keep the findings, to compare later scans with")
	return f
}

func addWorkspaceFlags(command *cobra.Command) *project.Workspace {
	var workspace project.Workspace
	command.Flags().StringVar(&workspace.State, "state", "", "keep triage and the baseline in this `folder`, and not in the project")
	command.Flags().BoolVar(&workspace.Disregard, "no-project-config", false, "disregard the project's .bugmap folder, and the suppressions in its source")
	return &workspace
}

// checkState makes the folder of --state absolute, and says if it is new, as it may be mistyped.
func checkState(workspace *project.Workspace, console *console) (err error) {
	if workspace.State == "" {
		return nil
	}
	switch info, err := os.Stat(workspace.State); {
	case errors.Is(err, os.ErrNotExist):
		console.say(workspace.State + " does not exist yet, so it holds no decisions")
	case err != nil || !info.IsDir():
		return fmt.Errorf("--state needs a folder, and %s is none", workspace.State)
	}
	workspace.State, err = filepath.Abs(workspace.State)
	return err
}

// share is a flag that takes a number from 0 to 1.
type share float64

func (s *share) String() string { return fmt.Sprint(float64(*s)) }
func (s *share) Type() string   { return "SCORE" }

func (s *share) Set(text string) error {
	if value, err := strconv.ParseFloat(text, 64); err == nil && value >= 0 && value <= 1 {
		*s = share(value)
		return nil
	}
	return errors.New("give a number from 0 to 1, such as 0.4")
}

// begin finds the project, and lets its settings stand in for the flags that were not given.
func (f *auditFlags) begin(command *cobra.Command, console *console, host *plugins.Host, paths []string, ofFailure bool) (*audit.Audit, error) {
	if err := checkState(f.workspace, console); err != nil {
		return nil, err
	}
	workspace, err := f.workspace.Around(paths...)
	if err != nil {
		return nil, err
	}
	if !ofFailure {
		err = applyConfig(command, workspace, console)
	}
	var a *audit.Audit
	if err == nil {
		a, err = audit.Begin(audit.Options{
			Workspace: workspace, Plugins: host, Version: version, Notice: console.noticeOnce, OfFailure: ofFailure,
			Top: f.top, MinScore: float64(f.minScore), Only: report.Only(*f.only),
		})
	}
	switch {
	case err != nil && !workspace.Disregard:
		return nil, fmt.Errorf("%w\n--no-project-config scans without the project's own settings and decisions", err)
	case err != nil:
		return nil, err
	case f.writeBaseline && workspace.Disregard && workspace.State == "":
		return nil, project.ErrNowhere
	case f.writeBaseline && a.Only != report.All:
		return nil, errors.New("--write-baseline keeps all that is listed, so it takes no --only")
	}
	return a, nil
}

// checkBaseline is for the run that will report.
func (f *auditFlags) checkBaseline(a *audit.Audit) error {
	if !a.HasBaseline() && !f.writeBaseline && (a.Only == report.OnlyNew || *f.failOn == "new") {
		return errors.New("there is no baseline to tell new findings by: make one with --write-baseline, or give --only all --fail-on none")
	}
	return nil
}

func applyConfig(command *cobra.Command, workspace project.Workspace, console *console) error {
	settings, err := workspace.Config(console.noticeOnce)
	for _, s := range settings {
		if flag := command.Flags().Lookup(s.Name); flag != nil && !flag.Changed {
			if err := flag.Value.Set(s.Value); err != nil {
				return fmt.Errorf("%s has %s = %s: %w", s.File, s.Name, s.Value, err)
			}
		}
	}
	return err
}

// conclude filters a scan's findings, writes its reports and gives its outcome.
func (f *auditFlags) conclude(command *cobra.Command, console *console, a *audit.Audit, result *report.Report) error {
	if !command.Flags().Changed("around") {
		switch f.around = 2; {
		case a.OfFailure:
			f.around = 3
		case len(result.Files) == 1 && a.Base() == "":
			f.around = 12
		}
	}
	a.Conclude(command.Context(), result, f.around)
	if !f.outputs.isAllText() {
		a.RecordCommit(result.Audit)
	}
	if len(result.Findings) > report.GitHubResultLimit && slices.Contains(f.outputs.formats(), "sarif") {
		console.notice(fmt.Sprintf("GitHub keeps only %d results of a SARIF file: --top limits them", report.GitHubResultLimit))
	}
	console.clear()
	result.Notices = append(result.Notices, console.notices...)
	if err := f.outputs.write(command.OutOrStdout(), result); err != nil {
		return err
	}
	if err := verdict(command.Context(), result); err != nil {
		if f.writeBaseline {
			console.say("the baseline was left as it was")
		}
		return err
	}
	if f.writeBaseline {
		path, err := a.KeepBaseline(result)
		if err == nil {
			console.say("wrote the baseline to " + path)
		}
		return err
	}
	return failure(*f.failOn, result.Findings)
}

func failure(failOn string, listed []report.Finding) error {
	failing := 0
	for _, f := range listed {
		if failOn == "any" || failOn == "new" && f.Status == report.New || failOn == "confirmed" && f.Verdict == project.Bug {
			failing++
		}
	}
	if failing > 0 {
		return unmet{fmt.Errorf("--fail-on %s is met by %d of the listed findings", failOn, failing)}
	}
	return nil
}

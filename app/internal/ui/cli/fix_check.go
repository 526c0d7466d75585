package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

// checkPatch is fix with --check.
func (f *fixCommand) checkPatch(command *cobra.Command, plan *core.Plan) (err error) {
	if *f.format != "text" && *f.format != "json" {
		return errors.New("--check writes only text or json")
	}
	text, err := readSymptom(f.check, core.PatchLimit, "the changes of source")
	if err != nil {
		return err
	}
	changes, err := plan.ReadPatch(text)
	if err != nil {
		return err
	}
	f.rewrites = true
	diagnosis, err := f.diagnose(command.Context(), plan, core.DiagnoseOptions{Purpose: core.ToCheck})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, diagnosis.Close()) }()
	checked, err := diagnosis.Check(command.Context(), changes)
	if err != nil {
		return err
	}
	f.console.clear()
	if *f.format == "json" {
		err = report.WriteJSON(command.OutOrStdout(), checked)
	} else {
		err = checked.WriteText(command.OutOrStdout())
	}
	if err == nil && !checked.IsGood() {
		return unmetError{fmt.Errorf("the patch %s", checked.Summary())}
	}
	return err
}

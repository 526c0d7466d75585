package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bugmap/app/internal/core"
	"bugmap/app/internal/score"
)

// rankFlags control the ranking of a scan without tests or a stack trace.
type rankFlags struct {
	noHistory *bool
	// budget is 0 unless it was given: the flag's default is for tests.
	budget     time.Duration
	budgetFlag *pflag.Flag
}

func addRankFlags(command *cobra.Command) *rankFlags {
	r := &rankFlags{budgetFlag: command.Flags().Lookup("budget")}
	r.budgetFlag.Usage = fmt.Sprintf("stop after this long, having read the likeliest files first; with tests, "+
		"the time for passing tests, the model and edits (then %v by default)", core.DefaultBudget)
	r.budgetFlag.DefValue = "0s" // which the help leaves out
	r.noHistory = addHistoryFlag(command)
	return r
}

func (r *rankFlags) check(budget time.Duration, hasFailure bool, method score.Method) error {
	switch {
	case !r.budgetFlag.Changed || hasFailure:
	case method == score.Prompt:
		return errors.New("--method prompt takes no --budget")
	case budget <= 0:
		return errors.New("--budget must be above 0, as in 90s or 10m")
	default:
		r.budget = budget
	}
	return nil
}

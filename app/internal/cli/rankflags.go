package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bugmap/app/internal/cache"
	"bugmap/app/internal/churn"
	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/evidence"
	"bugmap/app/internal/vcs"
)

// rankFlags shape the ranking of a project by a scan that has no failure to go by.
type rankFlags struct {
	noHistory bool
	// budget is 0 unless it was given: the flag's default is for tests.
	budget     time.Duration
	budgetFlag *pflag.Flag
}

func addRankFlags(command *cobra.Command) *rankFlags {
	r := &rankFlags{budgetFlag: command.Flags().Lookup("budget")}
	r.budgetFlag.Usage = fmt.Sprintf("stop after this long, having read the likeliest files first; with tests, the time for passing tests and edits (then %v by default)", diagnose.DefaultBudget)
	r.budgetFlag.DefValue = "0s" // which the help leaves out
	command.Flags().BoolVar(&r.noHistory, "no-history", false, "do not favour code that has changed often")
	return r
}

func (r *rankFlags) check(budget time.Duration, ofFailure bool, method evidence.Method) error {
	switch {
	case !r.budgetFlag.Changed || ofFailure:
	case method == evidence.Prompt:
		return errors.New("--method prompt takes no --budget")
	case budget <= 0:
		return errors.New("--budget must be more than nothing, as in 90s or 10m")
	default:
		r.budget = budget
	}
	return nil
}

// openHistory is nil if there is none to be had. One that cannot be read does not stop a scan.
func (r *rankFlags) openHistory(ctx context.Context, top string, store *cache.Store, console *console) *churn.History {
	if r.noHistory || top == "" {
		return nil
	}
	history, err := historyOf(ctx, top, store, console.notice)
	if err != nil && ctx.Err() == nil && !errors.Is(err, vcs.ErrNoCommits) {
		console.notice(fmt.Sprintf("ranking without history: %v", err))
	}
	return history
}

func historyOf(ctx context.Context, top string, store *cache.Store, notice func(string)) (history *churn.History, err error) {
	repository, err := vcs.OpenRepository(top)
	if err != nil {
		return nil, err
	}
	head, err := repository.Resolve("HEAD")
	if err == nil {
		history, err = churn.Read(ctx, repository, head, store, notice)
	}
	if err != nil {
		return nil, errors.Join(err, repository.Close())
	}
	return history, nil
}

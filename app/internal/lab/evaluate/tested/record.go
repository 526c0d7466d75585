package tested

import (
	"fmt"

	"bugmap/app/internal/store/ledger"
)

// Record is a file of trials that grows as they end.
type Record = ledger.Ledger[Trial]

// OpenRecord reads a record, which need not exist yet.
func OpenRecord(path string) (*Record, error) {
	return ledger.Open(path, func(trial Trial) error {
		if trial.Version != Version || trial.Group == "" {
			return fmt.Errorf("it is not a record of trials of version %d", Version)
		}
		return nil
	})
}

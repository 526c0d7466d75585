package tested

import (
	"strings"
	"testing"

	"bugmap/app/internal/lab/corpus"
)

func TestARecordNeverGivesOneBugTheTrialOfAnother(t *testing.T) {
	bench := Bench{Record: &Record{Entries: []Trial{{ID: "line 1"}}}}
	if _, err := bench.RunSet(t.Context(), []corpus.Bug{{ID: "line 1"}, {ID: "line 1"}}); err == nil ||
		!strings.Contains(err.Error(), `"line 1"`) {
		t.Error(err)
	}
}

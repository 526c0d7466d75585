package plugins_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// padded answers every read with a manifest of that size.
type padded struct {
	sdk.Machine
	size  int
	reads *int
}

func (p padded) Read(string) ([]byte, error) {
	*p.reads++
	return []byte("{}" + strings.Repeat(" ", p.size)), nil
}

func TestALongDialogueStaysUnderTheMemoryCapAndAnEndedOneSaysWhy(t *testing.T) {
	const limit, packages, size = 48 << 20, 400, 100 << 10
	host, err := plugins.Open(plugins.Options{MaxMemoryBytes: limit, CacheDir: cacheDir})
	check(err)
	defer host.Close()
	session, err := host.Named("node-test").Start(t.Context())
	check(err)
	defer session.Close()
	job, reads := sdk.Job{Op: sdk.OpDetect}, 0
	for i := range packages {
		job.Project.Files = append(job.Project.Files, fmt.Sprintf("p%d/package.json", i))
	}
	if _, err := session.Do(t.Context(), job, padded{size: size, reads: &reads}); err != nil || reads < packages {
		t.Fatalf("after %d reads: %v", reads, err)
	}
	for range 2 {
		_, err := session.Do(t.Context(), job, padded{size: limit / 2, reads: &reads})
		if failure, ok := errors.AsType[*plugins.Failure](err); !ok || failure.Reason != plugins.OutOfMemory {
			t.Errorf("with too large a file: %v", err)
		}
	}
}

package plugins_test

import (
	"errors"
	"testing"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// largeFiles answers every read with that many bytes.
type largeFiles struct {
	sdk.Machine
	size int
}

func (m largeFiles) Read(string) ([]byte, error) { return make([]byte, m.size), nil }

func TestASessionThatHasEndedGoesOnSayingWhy(t *testing.T) {
	const limit = 48 << 20
	host := open(t, plugins.Options{MaxMemoryBytes: limit, CacheDir: cacheDir})
	session := must(host.Named("node-test").Start(t.Context()))
	defer session.Close()
	for range 2 {
		_, err := session.Do(
			t.Context(),
			sdk.Job{Op: sdk.OpDetect, Project: sdk.Project{Files: []string{"package.json"}}},
			largeFiles{size: limit / 2},
		)
		if failure, ok := errors.AsType[*plugins.Failure](err); !ok || failure.Reason != plugins.OutOfMemory {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestARunnerPassesNoCheckUntried(t *testing.T) {
	if results, err := builtin.Named("command").Check(t.Context()); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v, %v", results, err)
	}
}

//go:build unix

package sandbox

import (
	"os"
	"testing"

	"bugmap/internal/child/childtest"
)

func TestMain(m *testing.M) {
	HandOver()
	os.Exit(m.Run())
}

func TestAPluginsProcessInheritsNoStrayFile(t *testing.T) {
	childtest.WantNoPipeHeld(t, func() {
		p, err := startProcess()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(p.kill)
	})
}

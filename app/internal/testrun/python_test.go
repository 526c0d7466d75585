package testrun

import (
	"testing"

	"bugmap/app/internal/sandbox"
	"bugmap/plugins/sdk"
)

func TestPythonExamples(t *testing.T) {
	for _, c := range []struct {
		path    string
		kind    sandbox.Kind
		command []string
	}{
		{"python/invoice", sandbox.Bubblewrap, nil},
		{"python/ratelimit", sandbox.None, []string{"pytest", "-x", "-q"}},
		{"python/changelog", sandbox.Bubblewrap, []string{"python3", "-m", "unittest"}},
	} {
		t.Run(c.path, func(t *testing.T) {
			folder, bug := example(t, c.path)
			rig := openRig(t, folder, c.kind, sdk.Project{Command: c.command})
			checkRunner(t, rig, rig.Drivers[0], bug)
		})
	}
}

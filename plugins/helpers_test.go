package plugins_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// A script that the module neither compiles nor embeds cannot change its bytes.
func TestTheRunnersModuleHoldsNoHelperScript(t *testing.T) {
	const format = `{{if .Module}}{{if .Module.Main}}{{.ImportPath}} {{.EmbedFiles}}{{end}}{{end}}`
	list := exec.Command("go", "list", "-deps", "-f", format, "./runners/module")
	list.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	listed := string(must(list.Output()))
	if !strings.Contains(listed, "runners/internal/node") {
		t.Fatalf("the module is made of %q", listed)
	}
	for line := range strings.Lines(listed) {
		if strings.Contains(line, "/helpers/") || !strings.HasSuffix(line, " []\n") {
			t.Errorf("the module holds %s", line)
		}
	}
}

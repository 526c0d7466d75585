package cli

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const tinyName = "owner/tiny"

// serveHub makes a server that has the tiny model the only hub, and allows its use.
func serveHub(t *testing.T) {
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file := filepath.Join(tiny, path.Base(r.URL.Path))
		content, _ := os.ReadFile(file) // ServeFile says if it is missing
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
		w.Header().Set("X-Repo-Commit", strings.Repeat("c", 40))
		http.ServeFile(w, r, file)
	}))
	t.Cleanup(hub.Close)
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("HF_HUB_OFFLINE", "")
}

// airGapped runs bugmap in a network namespace of its own, which has no route, and whose loopback is down.
func airGapped(t *testing.T, args ...string) outcome {
	t.Helper()
	return outcomeOf(t, prepare(t, append([]string{"unshare", "--map-root-user", "--net", ownProgram}, args...)...))
}

func TestTheDefaultModelCrossesAnAirGapAndScansThere(t *testing.T) {
	if needToolchains(t, "unshare, and user namespaces"); testing.Short() {
		t.Skip("needs the default model")
	}
	enterAudited(t, map[string]string{"a.py": code})
	archive, scan := filepath.Join(t.TempDir(), "model.tar"), []string{"scan", "--no-cache", "--format", "json"}
	connected := run(t, scan...).report(t)
	exported := run(t, "models", "export", "-o", archive)
	_, hash, _ := strings.Cut(strings.TrimSuffix(exported.stdout, ".\n"), "sha256 ")

	serveHub(t)
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	airGapped(t, scan...).want(t, exitFailed, "network is unreachable")
	scansFromAnOfflineArchive(t, archive)
	airGapped(
		t,
		"models",
		"import",
		archive,
		"--sha256",
		strings.Repeat("0", 64),
	).want(t, exitFailed, "its sha256 is "+hash)
	airGapped(t, "models", "import", archive, "--sha256", hash).want(t, exitDone, "")
	o := airGapped(t, scan...)
	if r := o.report(t); o.exit != exitDone || len(r.Findings) != 1 || r.Probe == "" ||
		!reflect.DeepEqual(r.Files, connected.Files) {
		t.Errorf("with a network %+v, and with none %+v", connected.Files, o)
	}
}

// scansFromAnOfflineArchive puts the model beside a copy of the program, and then damages it.
func scansFromAnOfflineArchive(t *testing.T, archive string) {
	t.Helper()
	folder := t.TempDir()
	if output, err := exec.Command("sh", "-c", `cp "$1" "$3/bugmap" && mkdir "$3/model" && tar -xf "$2" -C "$3/model"`, "sh", ownProgram, archive, folder).
		CombinedOutput(); err != nil {
		t.Fatalf("%s", output)
	}
	scan := func() outcome {
		return outcomeOf(t, prepare(t, "unshare", "--map-root-user", "--net", folder+"/bugmap", "scan"))
	}
	scan().want(t, exitDone, "")
	weights := must(os.OpenFile(folder+"/model/model.safetensors", os.O_WRONLY, 0))
	must(weights.WriteAt([]byte("damage"), 1<<27))
	weights.Close()
	scan().want(t, exitFailed, "is damaged")
}

func TestOfflineOpensNoSocket(t *testing.T) {
	needToolchains(t, "strace")
	enterAudited(t, map[string]string{"a.py": code})
	serveHub(t)
	scan := []string{ownProgram, "scan", "--no-cache", "--model", tinyName}
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	offline := func(exit int, message string, more ...string) {
		t.Helper()
		w := watch(t, append(append(scan, "--offline"), more...)...)
		if outcomeOf(t, w.Cmd).want(t, exit, message); len(w.sockets()) > 0 {
			t.Errorf("with %q: %q", more, w.sockets())
		}
	}
	offline(exitFailed, "bugmap models import")
	offline(exitFailed, "bugmap models import", "--method", "prompt", "--writer", tinyName)

	editor := watch(t, ownProgram, "lsp", "--offline", "--model", tinyName)
	converse(t, editor.Cmd, func(e *scriptedEditor) {
		e.open("a.py", code)
		e.await("window/showMessage", "bugmap models import")
	})
	if len(editor.sockets()) > 0 {
		t.Errorf("lsp: %q", editor.sockets())
	}

	download := watch(t, scan...)
	if outcomeOf(t, download.Cmd).want(t, exitDone, ""); len(download.sockets()) == 0 {
		t.Error("the sockets of a download were not seen, so this shows nothing")
	}
	offline(exitDone, "", "-o", "report.html", "-o", "report.sarif")
}

package cli

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"bugmap/app/internal/report"
)

var tiny, _ = filepath.Abs("../../../../model/testdata/tiny")

const code = "def mean(values):\n    # größe\n\n    return sum(values) / (len(values) - 1)\n"

type outcome struct {
	exit           int
	stdout, stderr string
}

// enter moves to a folder of the given files, with empty caches and no network.
func enter(t *testing.T, files map[string]string) {
	t.Helper()
	t.Setenv("BUGMAP_CACHE", t.TempDir())
	t.Setenv("BUGMAP_PLUGINS", t.TempDir())
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("BUGMAP_DISABLE", "vulkan,gl")
	t.Chdir(t.TempDir())
	writeAll(t, files)
}

func run(t *testing.T, args ...string) outcome {
	var stdout, stderr strings.Builder
	exit := Run(t.Context(), args, &stdout, &stderr)
	return outcome{exit, stdout.String(), stderr.String()}
}

func (o outcome) report(t *testing.T) (r report.Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), &r); err != nil {
		t.Fatalf("%v in %+v", err, o)
	}
	return r
}

func TestEveryWayOfSavingGivesTheCleanRanking(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(code)
	files := map[string]string{
		"clean.py":        code,
		"crlf.py":         strings.ReplaceAll(code, "\n", "\r\n"),
		"bom.py":          "\ufeff" + code,
		"utf16.py":        utf16,
		"unended.py":      strings.TrimSuffix(code, "\n"),
		"résumé final.PY": code,
	}
	enter(t, files)
	r := run(t, "scan", "--model", tiny, "--format", "JSON", "--no-cache").report(t)
	if len(r.Files) != len(files) || len(r.Files[0].Lines) != 2 || !r.Complete {
		t.Fatalf("%+v", r)
	}
	for _, file := range r.Files {
		if !reflect.DeepEqual(file.Lines, r.Files[0].Lines) || file.Language != "python" {
			t.Errorf("%s: %+v", file.Path, file)
		}
	}
}

func TestOddFilesAreScannedOrNamed(t *testing.T) {
	enter(
		t,
		map[string]string{"latin.c": "int caf\xe9 = 1; /* \x1b[2J */\n", "a.out": "\x7fELF\x00", "x.min.js": "a=1"},
	)
	o := run(t, "scan", "--model", tiny)
	for _, want := range []string{`int caf\xe9 = 1; /* \x1b[2J */`, ": a.out", ": x.min.js"} {
		if o.exit != exitDone || !strings.Contains(o.stdout, want) || strings.Contains(o.stdout, "\x1b") {
			t.Errorf("want %q in %+v", want, o)
		}
	}
	if o := run(t, "scan", "--model", tiny, "--color", "always"); !strings.Contains(o.stdout, "\x1b[38;5;") {
		t.Errorf("no colour in %+v", o)
	}
}

func TestFailuresExitWithTwoAndSayWhy(t *testing.T) {
	enter(t, map[string]string{"a.py": code, "b.bin": "\x00"})
	for want, args := range map[string][]string{
		"nothing was scanned":      {"scan", "--model", tiny, "b.bin"},
		"bugmap: nothing":          {"scan", t.TempDir()},
		`cannot scan gone\x1b.py`:  {"scan", "a.py", "gone\x1b.py"},
		"bugmap models pull":       {"scan", "a.py"},
		"not a file, a folder":     {"scan", "--model", "nowhere"},
		`no device "tpu"`:          {"scan", "--model", tiny, "--device", "tpu"},
		"choose from text, json":   {"scan", "--format", "xml"},
		"a whole number":           {"scan", "--top", "-1"},
		"multiple of 512":          {"bench", "--batch", "700"},
		"Did you mean":             {"scna"},
		"smollm2-135m":             {"bench", "--shape", "huge"},
		"vulkan is switched off":   {"bench", "--shape", "tiny", "--device", "vulkan"},
		"no other hash is known":   {"models", "verify", tiny},
		"it is not in the cache, ": {"models", "pull"},
	} {
		if o := run(t, args...); o.exit != exitFailed || !strings.Contains(o.stderr, want) {
			t.Errorf("%q: want %q in %+v", args, want, o)
		}
	}
}

func TestAScanGoesOnWithoutItsCacheAndSaysSo(t *testing.T) {
	enter(t, map[string]string{"a.py": code})
	t.Setenv("BUGMAP_CACHE", "a.py/cache")
	o := run(t, "scan", "--model", tiny, "--format", "json")
	if r := o.report(t); o.exit != exitDone || len(r.Files) != 1 || len(r.Notices) == 0 ||
		!strings.Contains(o.stderr, "not being cached") {
		t.Errorf("%+v", o)
	}
	if o := run(t, "doctor"); o.exit != exitFailed || !strings.Contains(o.stdout, "a.py") {
		t.Errorf("doctor: %+v", o)
	}
}

func TestOtherCommands(t *testing.T) {
	enter(t, nil)
	for want, args := range map[string][]string{
		"bugmap version " + version: {"--version"},
		"not downloaded":            {"models"},
		"* cpu":                     {"doctor"},
		"Attention":                 {"bench", "--shape", "tiny", "--rounds", "1"},
		"json\n":                    {"__complete", "scan", "--format", ""},
		"complete -o default":       {"completion", "bash"},
	} {
		if o := run(t, args...); o.exit != exitDone || !strings.Contains(o.stdout, want) {
			t.Errorf("%q: want %q in %+v", args, want, o)
		}
	}
}

func TestTimeLeftCountsOnlyThisRunsWork(t *testing.T) {
	if got := progressBar(75, 100, 5, 10*time.Second); got != " ████████████░░░░  75%, 50s left" {
		t.Error(got)
	}
}

func TestDamagedWeightsAreRefusedEvenWithCachedScores(t *testing.T) {
	enter(t, map[string]string{"a.py": code})
	blobs := t.TempDir()
	if err := os.CopyFS("model", os.DirFS(tiny)); err != nil {
		t.Fatal(err)
	}
	// Lay the model out as the hub cache does: each file a link to a blob named by its hash.
	names, _ := filepath.Glob("model/*")
	for _, name := range names {
		data, _ := os.ReadFile(name)
		blob := filepath.Join(blobs, fmt.Sprintf("%x", sha256.Sum256(data)))
		if err := errors.Join(os.WriteFile(blob, data, 0o600), os.Remove(name), os.Symlink(blob, name)); err != nil {
			t.Skip(err)
		}
	}
	if o := run(t, "scan", "--model", "model", "a.py"); o.exit != exitDone {
		t.Fatalf("%+v", o)
	}
	const shard = "model/model-00001-of-00002.safetensors"
	data, _ := os.ReadFile(shard)
	clear(data[len(data)/2:])
	if err := os.WriteFile(shard, data, 0o600); err != nil {
		t.Fatal(err)
	}
	if o := run(t, "scan", "--model", "model", "a.py"); o.exit != exitFailed ||
		!strings.Contains(o.stderr, "is damaged") {
		t.Errorf("%+v", o)
	}
}

package model_test

import (
	"archive/tar"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/model"
)

// exportTiny gives an archive of the tiny model, and leaves an empty cache and no hub.
func exportTiny(t *testing.T, name string) []byte {
	t.Helper()
	server := serveTiny(t)
	var archive bytes.Buffer
	if err := open(t, name).Export(t.Context(), &archive, model.Options{}); err != nil {
		t.Fatal(err)
	}
	server.Close()
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	return archive.Bytes()
}

func importBytes(t *testing.T, archive []byte) (string, error) {
	return model.Import(t.Context(), bytes.NewReader(archive), int64(len(archive)), model.Options{})
}

func TestAnImportedModelOpensByItsNameAndExportsTheSameBytes(t *testing.T) {
	for _, name := range []string{"owner/tiny", "owner/tiny@v2", "owner/tiny@" + strings.Repeat("c", 40)} {
		archive := exportTiny(t, name)
		if imported, err := importBytes(t, archive); imported != name || err != nil {
			t.Fatalf("%s was imported as %q: %v", name, imported, err)
		}
		var again bytes.Buffer
		if err := open(t, name).Export(t.Context(), &again, model.Options{}); err != nil ||
			!bytes.Equal(again.Bytes(), archive) {
			t.Errorf("%s gives another archive: %v", name, err)
		}
	}
}

func TestDamageIsNotExportedAndAnImportMendsIt(t *testing.T) {
	archive := exportTiny(t, "owner/tiny")
	if _, err := importBytes(t, archive); err != nil {
		t.Fatal(err)
	}
	_, installed, _ := model.Installed()
	shard := filepath.Join(installed[0].Folder, "model-00002-of-00002.safetensors")
	weights, _ := os.ReadFile(shard)
	weights[len(weights)-1]++
	if err := os.WriteFile(shard, weights, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := open(t, "owner/tiny").Export(t.Context(), io.Discard, model.Options{}); err == nil ||
		!strings.Contains(err.Error(), "is damaged") {
		t.Errorf("the export of damaged weights: %v", err)
	}
	if _, err := importBytes(t, archive); err != nil {
		t.Fatal(err)
	}
	if err := open(t, "owner/tiny").Verify(); err != nil {
		t.Error(err)
	}
}

// withManifest replaces text in an archive's first entry.
func withManifest(t *testing.T, archive []byte, oldAndNew ...string) []byte {
	t.Helper()
	rest := bytes.NewReader(archive)
	entries := tar.NewReader(rest)
	entry, _ := entries.Next()
	manifest, _ := io.ReadAll(entries)
	var out bytes.Buffer
	const block = 512
	following := archive[(len(archive)-rest.Len()+block-1)/block*block:]
	edited, w := strings.NewReplacer(oldAndNew...).Replace(string(manifest)), tar.NewWriter(&out)
	entry.Size = int64(len(edited))
	if err := w.WriteHeader(entry); err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(w, edited)
	_ = w.Flush()
	return append(out.Bytes(), following...)
}

func TestABadArchiveLeavesNoModel(t *testing.T) {
	const defaultCommit = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
	archive, commit := exportTiny(t, "owner/tiny"), strings.Repeat("c", 40)
	flipped := bytes.Clone(archive)
	flipped[len(flipped)-4000]++
	for _, c := range []struct {
		want    string
		archive []byte
	}{
		{"not a model's archive", nil},
		{"not a model's archive", []byte("weights")},
		{"cut short", archive[:len(archive)/2]},
		{"cut short", archive[:len(archive)-2000]},
		{"00002.safetensors is damaged", flipped},
		{"update bugmap", withManifest(t, archive, `"version": 1`, `"version": 2`)},
		{"is not valid", withManifest(t, archive, `"config.json"`, `"../../../../config.json"`)},
		{"is not valid", withManifest(t, archive, "owner/tiny", "owner/../../tiny")},
		{"is not valid", withManifest(t, archive, `"main"`, `".."`)},
		{"is not valid", withManifest(t, archive, commit, "..")},
		{"other.json is damaged", withManifest(t, archive, `"config.json"`, `"other.json"`)},
		{"not the pinned ones", withManifest(t, archive, "owner/tiny", model.Default, commit, defaultCommit)},
	} {
		t.Setenv("HF_HUB_CACHE", t.TempDir())
		if _, err := importBytes(t, c.archive); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q: %v", c.want, err)
		}
		cache, installed, _ := model.Installed()
		partial, _ := filepath.Glob(filepath.Join(cache, "*", "blobs", "*.incomplete"))
		if len(installed)+len(partial) > 0 {
			t.Errorf("%q left %v %v", c.want, installed, partial)
		}
	}
}

func TestAFolderNeedsNoArchive(t *testing.T) {
	if err := open(t, tiny).Export(t.Context(), io.Discard, model.Options{}); err == nil ||
		!strings.Contains(err.Error(), "as it is") {
		t.Error(err)
	}
}

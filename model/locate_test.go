package model_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/model"
)

// serveTiny stands in for the hub, with the tiny model under any name, and an empty cache.
func serveTiny(t *testing.T) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file := filepath.Join(tiny, path.Base(r.URL.Path))
		data, _ := os.ReadFile(file)
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
		w.Header().Set("X-Repo-Commit", strings.Repeat("c", 40))
		http.ServeFile(w, r, file)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "")
	return server
}

func TestAShardedHubModelIsFetchedOnceListedAndVerified(t *testing.T) {
	server := serveTiny(t)
	first := open(t, "owner/tiny")
	server.Close()
	if again := open(t, "owner/tiny"); again.Fingerprint() != first.Fingerprint() {
		t.Error("the fingerprint changed")
	}

	_, installed, err := model.Installed()
	if err != nil || len(installed) != 1 || installed[0].Name != "owner/tiny" {
		t.Fatalf("installed: %v, %v", installed, err)
	}
	if err := first.Verify(); err != nil {
		t.Error(err)
	}
	if err := os.WriteFile(filepath.Join(installed[0].Folder, "tokenizer.json"), []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := first.Verify(); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("after damage: %v", err)
	}
	// As `sed -i` does, this puts a file in the place of a link.
	config := filepath.Join(installed[0].Folder, "config.json")
	if err := errors.Join(os.Remove(config), os.WriteFile(config, []byte("{}"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := first.Verify(); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("after damage behind a file with no hash: %v", err)
	}
}

func TestOfflineNeverFetches(t *testing.T) {
	serveTiny(t)
	for _, name := range []string{"owner/tiny", model.Default} {
		if _, err := model.Open(t.Context(), name, model.Options{Offline: true}); !errors.Is(err, model.ErrOffline) {
			t.Errorf("%s: %v", name, err)
		}
	}
	t.Setenv("HF_HUB_OFFLINE", "true")
	if _, err := model.Open(t.Context(), "owner/tiny", model.Options{}); !errors.Is(err, model.ErrOffline) {
		t.Errorf("with HF_HUB_OFFLINE: %v", err)
	}
}

func TestTheDefaultIsPinned(t *testing.T) {
	serveTiny(t)
	if _, err := model.Open(t.Context(), model.Default, model.Options{}); err == nil {
		t.Error("a hub that serves other files under the default's name was believed")
	}
}

func TestAProjectCannotPlantTheDefault(t *testing.T) {
	serveTiny(t)
	project := t.TempDir()
	if err := os.CopyFS(filepath.Join(project, model.Default), os.DirFS(tiny)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(project)
	if _, err := model.Open(
		t.Context(),
		model.Default,
		model.Options{Offline: true},
	); !errors.Is(
		err,
		model.ErrOffline,
	) {
		t.Errorf("error is %v", err)
	}
}

package core

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"bugmap/plugins"
)

var tiny, _ = filepath.Abs("../../../model/testdata/tiny")

func TestMain(m *testing.M) {
	plugins.HandOver()
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func coreWithModel(t *testing.T, model string) *Core {
	t.Helper()
	t.Setenv("BUGMAP_CACHE", t.TempDir())
	t.Setenv("BUGMAP_PLUGINS", t.TempDir())
	c, err := New(Options{Home: t.TempDir(), Engine: EngineOptions{Model: model, Device: "cpu", Offline: true}})
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

func TestAShortJobRunsBetweenTheBatchesOfALongOne(t *testing.T) {
	c := coreWithModel(t, tiny)
	var steps []string // only whoever has the turn touches it
	short := make(chan error)
	must(t, c.UseEngine(t.Context(), func(_ context.Context, _ *Engine, yield func()) error {
		go func() {
			short <- c.UseEngine(t.Context(), func(_ context.Context, _ *Engine, _ func()) error {
				steps = append(steps, "short")
				return nil
			})
		}()
		steps = append(steps, "first batch")
		for len(steps) == 1 {
			yield()
		}
		steps = append(steps, "last batch")
		return nil
	}))
	must(t, <-short)
	if !slices.Equal(steps, []string{"first batch", "short", "last batch"}) {
		t.Errorf("%q", steps)
	}
}

func TestAnotherEngineStopsTheWorkOfTheFormer(t *testing.T) {
	c := coreWithModel(t, tiny)
	started := make(chan struct{})
	ended := make(chan error)
	go func() {
		ended <- c.UseEngine(t.Context(), func(ctx context.Context, _ *Engine, _ func()) error {
			close(started)
			<-ctx.Done()
			return ctx.Err()
		})
	}()
	<-started
	must(t, c.SetEngine(EngineOptions{Model: tiny, Device: "reference"}))
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the work ended with %v", err)
	}
	eng, err := c.OpenEngine(t.Context(), nil)
	must(t, err)
	if kind := eng.Device().Kind; kind != "reference" {
		t.Errorf("the device is %s", kind)
	}
}

func TestAFailedPreloadIsToldOnceAndTriedAgain(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "model")
	c := coreWithModel(t, folder)
	var phases []EnginePhase
	c.Listen(Listener{Engine: func(status EngineStatus) { phases = append(phases, status.Phase) }})
	c.Preload(t.Context())
	if _, err := c.OpenEngine(t.Context(), nil); err == nil {
		t.Fatal("a missing model opened")
	}
	must(t, os.CopyFS(folder, os.DirFS(tiny)))
	_, err := c.OpenEngine(t.Context(), nil)
	must(t, err)
	if want := []EnginePhase{EngineOpening, EngineFailed, EngineOpening, EngineReady}; !slices.Equal(phases, want) {
		t.Errorf("got %v, want %v", phases, want)
	}
}

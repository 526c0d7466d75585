package web

import (
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/core"
	"bugmap/app/internal/score"
)

// ReaderStatus is the model and the device in use.
type ReaderStatus struct {
	// ID changes with the reader and the device of the settings.
	ID    int              `json:"id"`
	Phase core.EnginePhase `json:"phase"`
	Error string           `json:"error"`
	// Download is that of File.
	File     string   `json:"file"`
	Download Progress `json:"download"`

	Device     string `json:"device"`
	DeviceName string `json:"deviceName"`
	DeviceTier string `json:"deviceTier"`
	// Witnesses starts with the one that ranks the project.
	Witnesses []score.Method `json:"witnesses,omitempty"`
	// RankRates says how often, in a function with a bug, the line of each rank is a faulty one.
	RankRates []float64 `json:"rankRates,omitempty"`
}

// switchReader has the core use the model and the device of the settings, and open them if that needs no download.
func (w *Workbench) switchReader() {
	options := w.core.EngineOptions()
	options.Model = w.settings.Reader
	options.Device = w.settings.Device
	options.Download = nil // the page shows it
	if err := w.core.SetEngine(options); err != nil {
		w.Notify(fmt.Sprintf("The former model did not close: %v", err))
	}
	w.change(func() { w.reader = ReaderStatus{ID: w.revision, Phase: core.EngineOpening} })
	w.core.OpenIfPresent()
}

func (w *Workbench) showReader(status core.EngineStatus) {
	w.change(func() {
		shown := ReaderStatus{
			ID: w.reader.ID, Phase: status.Phase, File: status.File,
			Device: status.Device.Kind, DeviceName: status.Device.Name, DeviceTier: status.Device.Tier,
			Witnesses: status.Methods, RankRates: status.RankRates,
		}
		if status.Err != nil {
			shown.Error = status.Err.Error()
		}
		if status.Phase == core.EngineDownloading {
			if status.File == w.reader.File {
				shown.Download = w.reader.Download
			}
			shown.Download.advance(status.Done, status.Total)
		}
		w.reader = shown
	})
}

// Fetch downloads the reader ahead of its first use, or tries again one that failed.
func (w *Workbench) Fetch(ctx context.Context, _ struct{}) error {
	err := w.runJob(ctx, func(ctx context.Context) error {
		_, err := w.core.OpenEngine(ctx, nil)
		return err
	})
	if errors.Is(err, errCancelled) {
		return nil
	}
	return err
}

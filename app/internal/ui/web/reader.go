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
	// Methods starts with the one that ranks the project.
	Methods []score.Method `json:"methods,omitempty"`
	// RankRates says how often, in a function with a bug, the line of each rank is a faulty one.
	RankRates []float64 `json:"rankRates,omitempty"`
}

// switchReader has the core use the model and the device of the settings, and open them if that needs no download.
func (a *App) switchReader() {
	options := a.core.EngineOptions()
	options.Model = a.settings.Reader
	options.Device = a.settings.Device
	options.Download = nil // the page shows it
	if err := a.core.SetEngine(options); err != nil {
		a.Notify(fmt.Sprintf("The previous model did not close: %v", err))
	}
	a.change(func() { a.reader = ReaderStatus{ID: a.revision, Phase: core.EngineOpening} })
	a.core.OpenIfPresent()
}

func (a *App) showReader(status core.EngineStatus) {
	a.change(func() {
		shown := ReaderStatus{
			ID: a.reader.ID, Phase: status.Phase, File: status.File,
			Device: status.Device.Kind, DeviceName: status.Device.Name, DeviceTier: status.Device.Tier,
			Methods: status.Methods, RankRates: status.RankRates,
		}
		if status.Err != nil {
			shown.Error = status.Err.Error()
		}
		if status.Phase == core.EngineDownloading {
			if status.File == a.reader.File {
				shown.Download = a.reader.Download
			}
			shown.Download.advance(status.Done, status.Total)
		}
		a.reader = shown
	})
}

// Fetch downloads the reader ahead of its first use, or tries again one that failed.
func (a *App) Fetch(ctx context.Context, _ struct{}) error {
	err := a.runJob(ctx, func(ctx context.Context) error {
		_, err := a.core.OpenEngine(ctx, nil)
		return err
	})
	if errors.Is(err, errCancelled) {
		return nil
	}
	return err
}

package web

import (
	"context"
	"slices"

	"bugmap/app/internal/core"
)

// Choices are the devices and readers on this machine.
type Choices struct {
	Devices []Device `json:"devices"`
	Readers []string `json:"readers"`
}

// Device is one that the settings could name.
type Device struct {
	Selector string `json:"selector"`
	Name     string `json:"name"`
	Usable   bool   `json:"usable"`
	Why      string `json:"why"`
}

// Choices checks every device, as `bugmap doctor` does.
func (a *App) Choices(ctx context.Context, _ struct{}) (Choices, error) {
	choices := Choices{Readers: []string{core.DefaultModel}}
	for _, d := range a.core.Devices(ctx) {
		choices.Devices = append(choices.Devices, Device{d.Selector, d.Name, d.Usable, d.Why})
	}
	_, installed, err := core.InstalledModels()
	for _, m := range installed {
		if !slices.Contains(choices.Readers, m.Name) {
			choices.Readers = append(choices.Readers, m.Name)
		}
	}
	return choices, err
}

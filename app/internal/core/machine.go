package core

import (
	"context"
	"errors"
	"os"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/store/cache"
	"bugmap/gpu"
)

// Device is one of this machine's, and whether it is fit for work.
type Device = gpu.Status

// Devices checks every device, with no network.
func (c *Core) Devices(ctx context.Context) []Device {
	return engine.Survey(ctx, EngineOptions{Cache: c.store(), Notice: c.Notice})
}

// CheckCache gives the folder of the caches, once a file has been written in it.
func CheckCache() (string, error) {
	folder, err := cache.Folder()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(folder, "probe")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString("room for one block")
	return folder, errors.Join(err, file.Close(), os.Remove(file.Name()))
}

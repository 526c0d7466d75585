package model

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/mem"

	"bugmap/model/tensor"
)

// ErrMemory means that a model, or the text that it is to write, does not fit a device.
var ErrMemory = errors.New("there is not enough memory")

// bytesOn is the room that the weights and one batch take.
func (m *Model) bytesOn(device tensor.Info) int64 {
	c := m.config
	activations := device.BatchTokens * (2*c.Width + 2*(c.Heads+c.KVHeads)*c.HeadWidth + 2*c.Inner)
	weights := c.LayerWeights() + c.Vocabulary*c.Width
	bytes := 4 * int64(activations)
	// The CPU looks tokens up in the mapped file, where other devices hold a copy of the table, as halves at most.
	if !c.Tied && device.Kind != "cpu" {
		bytes += 2 * int64(c.Vocabulary) * int64(c.Width)
	}
	for encoding, count := range m.weightCounts {
		bytes += int64(device.BytesOfWeight(encoding) * float64(count))
		weights -= count
	}
	return bytes + int64(device.WeightBytes*float64(weights))
}

// checkRoom refuses at once what would otherwise end in swapping, or in a killed process.
func checkRoom(device tensor.Info, bytes int64) error {
	room, has := uint64(device.MemoryBytes), "the device has"
	if room == 0 {
		host, err := mem.VirtualMemory()
		if err != nil {
			return nil //nolint:nilerr // a system that does not say is no reason to refuse
		}
		room, has = host.Available, "this machine has free"
	}
	if uint64(bytes) > room {
		return fmt.Errorf(
			"%w: it needs %s on %s, and %s %s",
			ErrMemory,
			humanize.Bytes(uint64(bytes)),
			device.Name,
			has,
			humanize.Bytes(room),
		)
	}
	return nil
}

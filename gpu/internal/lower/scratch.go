package lower

import "bugmap/gpu/internal/driver"

// scratchKind stands in for a scratch buffer in a dispatch, until the plan knows how large each must be.
type scratchKind int

const (
	tableScratch   scratchKind = iota // ids, positions and ranges from the host
	stagedScratch                     // the input of a product, as halves or bytes
	scalesScratch                     // one float for each staged row
	logitsScratch                     // one slice of logits
	runningScratch                    // the running softmax of each row
	scratchKinds
)

type scratchBuffer struct {
	buffer driver.Buffer
	bytes  int
}

// reserve makes a scratch buffer large enough. It doubles, so that batches of varying size soon stop allocating.
func (d *Device) reserve(kind scratchKind, bytes int) error {
	s := &d.scratch[kind]
	if bytes <= s.bytes {
		return nil
	}
	d.release(s)
	size := 4 << 10
	for size < bytes {
		size *= 2
	}
	size = max(min(size, d.config.Features.BufferBytes&^3), bytes)
	buffer, err := d.newBuffer(size)
	if err == nil {
		*s = scratchBuffer{buffer, size}
	}
	return err
}

func (d *Device) release(s *scratchBuffer) {
	if s.buffer != nil {
		d.driver.Free(s.buffer)
	}
	*s = scratchBuffer{}
}

package lower

import (
	"cmp"
	"slices"

	"bugmap/gpu/internal/driver"
)

// placeBarriers makes a dispatch wait only if it shares a buffer with one since the last barrier,
// and either of the two writes it.
func (p *plan) placeBarriers() {
	var written, read []driver.Buffer // since the last barrier
	for i := range p.dispatches {
		d := &p.dispatches[i]
		writes, reads := d.Buffers[:driver.WrittenBindings], d.Buffers[driver.WrittenBindings:]
		d.Barrier = shareABuffer(d.Buffers[:], written) || shareABuffer(writes, read)
		if d.Barrier {
			written = written[:0]
			read = read[:0]
		}
		written = addBuffers(written, writes)
		read = addBuffers(read, reads)
	}
}

func shareABuffer(bound, known []driver.Buffer) bool {
	return slices.ContainsFunc(bound, func(b driver.Buffer) bool { return b != nil && slices.Contains(known, b) })
}

func addBuffers(known, bound []driver.Buffer) []driver.Buffer {
	for _, b := range bound {
		if b != nil && !slices.Contains(known, b) {
			known = append(known, b)
		}
	}
	return known
}

// budget is the work of one submission. Windows resets a GPU that is busy for two seconds, and a
// desktop stutters long before that, so a submission aims at 10 ms of products.
func (p *plan) budget() float64 { return cmp.Or(p.FLOPS, unmeasuredFLOPS) / 100 }

// unmeasuredFLOPS is about the slowest GPU in use.
const unmeasuredFLOPS = 100e9

func (p *plan) slices() [][]driver.Dispatch {
	const mostDispatches = 128 // the device starts on one slice while the next is recorded
	var all [][]driver.Dispatch
	for start := 0; start < len(p.steps); {
		end := start + 1
		spent := p.steps[start].flops
		for end < min(len(p.steps), start+mostDispatches) && spent+p.steps[end].flops <= p.budget() {
			spent += p.steps[end].flops
			end++
		}
		all = append(all, p.dispatches[start:end])
		start = end
	}
	return all
}

package sandbox

import (
	"fmt"

	"github.com/edsrzf/mmap-go"
	"github.com/tetratelabs/wazero/experimental"
)

// The caps in this file panic with a *Stop, which wazero turns into the error of the run. A module could ignore a
// refusal, and carry on until its time ran out.

// memory is the linear memory of one instance after another. Reusing it saves the page faults of a fresh one.
// It is mapped whole and outside Go's heap, so only the pages in use count, and growing leaves no garbage.
type memory struct {
	limit, used int
	mapped      mmap.MMap
}

// keptMemoryBytes is the most that stays allocated between runs.
const keptMemoryBytes = 32 << 20

func (m *memory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

func (m *memory) Reallocate(size uint64) []byte {
	if size > uint64(m.limit) {
		panic(&Stop{OutOfMemory, "it asked for more than " + mebibytes(m.limit)})
	}
	if m.mapped == nil {
		var err error
		if m.mapped, err = mmap.MapRegion(nil, m.limit, mmap.RDWR, mmap.ANON, 0); err != nil {
			panic(&Stop{OutOfMemory, err.Error()})
		}
	}
	m.used = int(size)
	return m.mapped[:size:size]
}

// Free leaves the work to reset, which is called even where an instance fails half made.
func (m *memory) Free() {}

func (m *memory) reset() {
	if m.used > keptMemoryBytes {
		_ = m.mapped.Unmap() // fails only for memory that is not mapped
		m.mapped = nil
	} else {
		clear(m.mapped[:m.used])
	}
	m.used = 0
}

type outputBudget struct{ limit, spent int }

type cappedBuffer struct {
	budget  *outputBudget
	written []byte
}

func (b *cappedBuffer) Write(more []byte) (int, error) {
	b.budget.spent += len(more)
	if b.budget.spent > b.budget.limit {
		panic(&Stop{Flooded, "it wrote more than " + mebibytes(b.budget.limit)})
	}
	b.written = append(b.written, more...)
	return len(more), nil
}

func mebibytes(bytes int) string { return fmt.Sprintf("%.4g MiB", float64(bytes)/(1<<20)) }

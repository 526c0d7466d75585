package tuned

import (
	"github.com/edsrzf/mmap-go"
	"golang.org/x/sys/unix"
)

// reserve gives zeros outside Go's heap. They are private, as shared memory gets no huge pages.
func reserve(size int) (mmap.MMap, error) { return mmap.MapRegion(nil, size, mmap.COPY, mmap.ANON, 0) }

func preferHugePages(region mmap.MMap) {
	_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // only advice, which a kernel may decline
}

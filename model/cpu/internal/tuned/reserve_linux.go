package tuned

import (
	"github.com/edsrzf/mmap-go"
	"golang.org/x/sys/unix"
)

// reserve asks for huge pages, which only private memory gets. Every step of decoding reads all the weights.
func reserve(size int) (mmap.MMap, error) {
	region, err := mmap.MapRegion(nil, size, mmap.COPY, mmap.ANON, 0)
	if err == nil {
		_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // only advice, which a kernel may decline
	}
	return region, err
}

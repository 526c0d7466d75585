// Package mapped maps files of weights into memory. It imports nothing else of bugmap.
package mapped

import (
	"fmt"
	"os"

	"github.com/edsrzf/mmap-go"
)

// File is a file's bytes, read-only. It may be nil.
type File mmap.MMap

// Open maps a regular file.
func Open(path string) (File, error) {
	// Opening a named pipe would block.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, fmt.Errorf("%s is empty or not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("mapping %s: %w", path, err)
	}
	return File(data), nil
}

// Evict lets the system take back the pages read so far. They are read again if they are needed.
func (f File) Evict() {
	if f != nil {
		evict(f)
	}
}

// Close unmaps the file.
func (f *File) Close() error {
	if *f == nil {
		return nil
	}
	return (*mmap.MMap)(f).Unmap()
}

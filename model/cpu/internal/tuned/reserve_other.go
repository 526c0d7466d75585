//go:build !linux

package tuned

import "github.com/edsrzf/mmap-go"

func reserve(size int) (mmap.MMap, error) { return mmap.MapRegion(nil, size, mmap.RDWR, mmap.ANON, 0) }

func preferHugePages(mmap.MMap) {}

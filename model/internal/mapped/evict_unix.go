//go:build unix

package mapped

import "golang.org/x/sys/unix"

func evict(mapped []byte) {
	_ = unix.Madvise(mapped, unix.MADV_DONTNEED) // advice only
}

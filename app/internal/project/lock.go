package project

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockTimeout = 30 * time.Second
	lockRetry   = 5 * time.Millisecond
)

// Lock keeps other writers from the file until the lock is closed. It locks the file's folder, which leaves nothing
// in the project. Where a folder cannot be locked, as on Windows and NFS, it locks a file in the user's cache.
func (s Stored) Lock() (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	folder := filepath.Dir(s.String())
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	_, err := lock.TryLockContext(ctx, lockRetry)
	if err != nil && ctx.Err() == nil {
		lock, err = lockInCache(ctx, folder)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("another program has it locked: try again")
	}
	return lock, err
}

func lockInCache(ctx context.Context, folder string) (*flock.Flock, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	locks := filepath.Join(cache, "bugmap", "locks")
	if err := os.MkdirAll(locks, 0o700); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%.12x", sha256.Sum256([]byte(RealPathOf(folder))))
	lock := flock.New(filepath.Join(locks, name))
	_, err = lock.TryLockContext(ctx, lockRetry)
	return lock, err
}

package hub

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Fetch puts a file in its snapshot, unless it is there. A file is only ever seen there whole and verified.
func (c *Client) Fetch(ctx context.Context, file File) error {
	if present, err := isPresent(c.Cache.pathOf(file), file); present {
		return err
	}
	if c.Offline {
		return ErrOffline
	}
	return c.place(ctx, file, func(blob string) error { return c.download(ctx, file, blob) })
}

// place links a file into its snapshot, under its lock. It calls fill to make the blob, if that is missing.
func (c *Client) place(ctx context.Context, file File, fill func(blob string) error) error {
	target, blob := c.Cache.pathOf(file), c.Cache.blobOf(file)
	lock := flock.New(filepath.Join(string(c.Cache), ".locks", folderName(file.Repo), file.Hash+".lock"))
	for _, path := range []string{target, blob, lock.Path()} {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
	}
	if err := c.acquire(ctx, lock, file, blob+partialSuffix); err != nil {
		return err
	}
	defer lock.Close()
	if present, err := isPresent(target, file); present { // another process may have held the lock
		return err
	}

	present, err := isPresent(blob, file)
	if !present {
		err = fill(blob)
	}
	if err != nil {
		return err
	}
	_ = os.Remove(target) // a link whose blob was deleted
	err = os.Symlink(filepath.Join("..", "..", "blobs", file.Hash), target)
	if err != nil {
		// Windows lets few users make symbolic links.
		err = os.Link(blob, target)
	}
	if err != nil && !present {
		err = os.Rename(blob, target)
	}
	return err
}

// acquire waits for a lock. Meanwhile it shows the progress of the process that holds it.
func (c *Client) acquire(ctx context.Context, lock *flock.Flock, file File, partial string) error {
	for {
		if locked, err := lock.TryLock(); locked || err != nil {
			return err
		}
		if info, err := os.Stat(partial); err == nil && c.Progress != nil {
			c.Progress(file.Name+" in another process", info.Size(), file.Size)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func isPresent(path string, file File) (bool, error) {
	info, err := os.Stat(path)
	if err == nil && info.Size() != file.Size {
		return true, damaged(path)
	}
	return err == nil, nil
}

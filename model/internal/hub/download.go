package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

const partialSuffix = ".incomplete"

func (c *Client) download(ctx context.Context, file File, blob string) error {
	partial := blob + partialSuffix
	// A server that ignores ranges sends the same bytes again, so only a file that grows has advanced.
	atStart := sizeOf(partial)
	longest := atStart
	err := c.retry(ctx, file.Name, func() (hasAdvanced bool, err error) {
		err = c.resume(ctx, file, partial, longest > atStart)
		size := sizeOf(partial)
		hasAdvanced = size > longest
		longest = max(longest, size)
		return hasAdvanced, err
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if diskError, ok := errors.AsType[*os.PathError](err); ok {
		// Resuming is worth less than leaving the user a disk with some room on it.
		return errors.Join(
			fmt.Errorf("cannot save %d bytes in %s: %w", file.Size, c.Cache, diskError.Err),
			os.RemoveAll(partial),
		)
	}
	if err != nil {
		return err
	}
	if Verify(partial, file.Hash) != nil {
		return errors.Join(
			errors.New("the download is corrupt (its hash is wrong) and was discarded: try again"),
			os.Remove(partial),
		)
	}
	return os.Rename(partial, blob)
}

// sizeOf is zero for a file that is not there.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// resume appends to the partial file whatever it lacks.
func (c *Client) resume(ctx context.Context, file File, partial string, hasBegun bool) (err error) {
	out, err := os.OpenFile(partial, os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, out.Close()) }()
	done, err := out.Seek(0, io.SeekEnd)
	if err != nil || done >= file.Size {
		return err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.Stall, func() { cancel(fmt.Errorf("nothing arrived for %v", c.Stall)) })
	defer watchdog.Stop()
	response, err := c.get(ctx, file, done, hasBegun)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent {
		if done, err = out.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}

	for buffer := make([]byte, 256<<10); done < file.Size; watchdog.Reset(c.Stall) {
		n, readErr := response.Body.Read(buffer[:min(int64(len(buffer)), file.Size-done)])
		if _, err := out.Write(buffer[:n]); err != nil {
			return err
		}
		done += int64(n)
		if c.Progress != nil {
			c.Progress(file.Name, done, file.Size)
		}
		if readErr != nil && done < file.Size {
			cause := fmt.Errorf("the download was cut (%w)", cmp.Or(context.Cause(ctx), readErr))
			return temporaryError{cause: cause, advice: "run the command again to resume it"}
		}
	}
	return out.Sync()
}

package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const partialSuffix = ".incomplete"

// attempts is how many times in a row a transfer may break before bugmap gives up.
const attempts = 3

// Describe asks the hub for the commit, hash and size of a file at a revision.
func (c *Client) Describe(ctx context.Context, repo, revision, name string) (File, error) {
	if c.Offline {
		return File{}, ErrOffline
	}
	ctx, cancel := context.WithTimeout(ctx, c.Stall)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, c.address(repo, revision, name), nil)
	if err != nil {
		return File{}, err
	}
	// The hash is in the hub's own answer; the storage behind its redirect has another.
	response, err := c.do(request, false)
	if err != nil {
		return File{}, unreachable(err)
	}
	defer response.Body.Close()
	if err := refusal(response); err != nil {
		return File{}, err
	}
	header := response.Header
	file := File{Repo: repo, Name: name, Commit: header.Get("X-Repo-Commit")}
	file.Hash = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
	file.Size, err = strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
	// Both become parts of paths.
	if err != nil || !commitPattern.MatchString(file.Commit) || !hashPattern.MatchString(file.Hash) {
		return File{}, fmt.Errorf("%s did not answer as a model hub does", c.Endpoint)
	}
	return file, nil
}

// Fetch puts a file in its snapshot, unless it is there. A file is only ever seen there whole and verified.
func (c *Client) Fetch(ctx context.Context, file File) error {
	target := filepath.Join(c.Cache.Snapshot(file.Repo, file.Commit), file.Name)
	if present, err := isPresent(target, file); present {
		return err
	}
	if c.Offline {
		return ErrOffline
	}
	blob := c.Cache.path(file.Repo, "blobs", file.Hash)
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
		err = c.download(ctx, file, blob)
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

func (c *Client) download(ctx context.Context, file File, blob string) error {
	partial := blob + partialSuffix
	var err error
	for range attempts {
		var broken brokenTransfer
		if err = c.resume(ctx, file, partial); !errors.As(err, &broken) || ctx.Err() != nil {
			break
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var diskError *os.PathError
	if errors.As(err, &diskError) {
		// Resuming is worth less than leaving the user a disk with some room on it.
		return errors.Join(fmt.Errorf("cannot save %d bytes in %s: %w", file.Size, c.Cache, diskError.Err), os.RemoveAll(partial))
	}
	if err != nil {
		return err
	}
	if Verify(partial, file.Hash) != nil {
		return errors.Join(errors.New("the download is corrupt (its hash is wrong) and was discarded: try again"), os.Remove(partial))
	}
	return os.Rename(partial, blob)
}

// brokenTransfer is a download that started and did not end. Another attempt may finish it.
type brokenTransfer struct{ cause error }

func (b brokenTransfer) Error() string {
	return fmt.Sprintf("the download was cut (%v): run the command again to resume it", b.cause)
}

// resume appends to the partial file whatever it lacks.
func (c *Client) resume(ctx context.Context, file File, partial string) (err error) {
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
	response, err := c.get(ctx, file, done)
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
			return brokenTransfer{cmp.Or(context.Cause(ctx), readErr)}
		}
	}
	return out.Sync()
}

func (c *Client) get(ctx context.Context, file File, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.address(file.Repo, file.Commit, file.Name), nil)
	if err != nil {
		return nil, err
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := c.do(request, true)
	if err != nil {
		return nil, unreachable(err)
	}
	if err := refusal(response); err != nil {
		return nil, errors.Join(err, response.Body.Close())
	}
	return response, nil
}

func (c *Client) address(repo, revision, name string) string {
	return fmt.Sprintf("%s/%s/resolve/%s/%s", c.Endpoint, repo, url.PathEscape(revision), url.PathEscape(name))
}

func unreachable(err error) error {
	var urlError *url.Error
	if errors.As(err, &urlError) {
		err = urlError.Err // the address of a redirect may hold a signature
	}
	return fmt.Errorf("cannot reach the model hub (%w): check the network, or name a model folder", err)
}

func refusal(response *http.Response) error {
	switch code := response.StatusCode; {
	case code == http.StatusNotFound:
		return ErrNotFound
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fmt.Errorf("the hub refused (status %d): check the name, or set HF_TOKEN if the model is private or gated", code)
	case code >= http.StatusBadRequest:
		return fmt.Errorf("the hub failed (status %d): try again later", code)
	}
	return nil
}

package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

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
	if urlError, ok := errors.AsType[*url.Error](err); ok {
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

// do sends a request. The token goes to the hub's own host only, never to the storage that it redirects to.
func (c *Client) do(request *http.Request, followToOtherHosts bool) (*http.Response, error) {
	request.Header.Set("User-Agent", "bugmap")
	request.Header.Set("Accept-Encoding", "identity") // sizes and ranges must be those of the file itself
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	client := http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		const mostRedirects = 10
		if len(earlier) > mostRedirects {
			return errors.New("too many redirects")
		}
		if next.URL.Host != request.URL.Host || next.URL.Scheme != request.URL.Scheme {
			if !followToOtherHosts {
				return http.ErrUseLastResponse
			}
			next.Header.Del("Authorization")
		}
		return nil
	}}
	return client.Do(request)
}

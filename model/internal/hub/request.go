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
func (c *Client) Describe(ctx context.Context, repo, revision, name string) (file File, err error) {
	if c.Offline {
		return File{}, ErrOffline
	}
	err = c.retry(ctx, name, func() (hasAdvanced bool, err error) {
		file, err = c.head(ctx, repo, revision, name)
		return false, err
	})
	return file, err
}

func (c *Client) head(ctx context.Context, repo, revision, name string) (File, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Stall)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, c.address(repo, revision, name), nil)
	if err != nil {
		return File{}, err
	}
	// The hash is in the hub's own answer; the storage behind its redirect has another.
	response, err := c.do(request, false)
	if err != nil {
		return File{}, unreachable(err, false)
	}
	defer response.Body.Close()
	if err := c.statusError(response); err != nil {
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

func (c *Client) get(ctx context.Context, file File, from int64, hasBegun bool) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.address(file.Repo, file.Commit, file.Name), nil)
	if err != nil {
		return nil, err
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := c.do(request, true)
	if err != nil {
		return nil, unreachable(err, hasBegun)
	}
	if err := c.statusError(response); err != nil {
		return nil, errors.Join(err, response.Body.Close())
	}
	return response, nil
}

func (c *Client) address(repo, revision, name string) string {
	return fmt.Sprintf("%s/%s/resolve/%s/%s", c.Endpoint, repo, url.PathEscape(revision), url.PathEscape(name))
}

// do sends a request with the token. The hub refuses a stale token even for a public model, so it then tries without.
func (c *Client) do(request *http.Request, followToOtherHosts bool) (*http.Response, error) {
	if c.Token == "" || c.isTokenRefused.Load() {
		return send(request, followToOtherHosts)
	}
	withToken := request.Clone(request.Context())
	withToken.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := send(withToken, followToOtherHosts)
	if err != nil || !isDenied(response) || response.Request.URL.Host != request.URL.Host {
		return response, err
	}
	anonymous, err := send(request, followToOtherHosts)
	if err == nil && isDenied(anonymous) {
		anonymous.Body.Close()
		return response, nil
	}
	defer response.Body.Close()
	if err == nil && anonymous.StatusCode < http.StatusBadRequest {
		c.isTokenRefused.Store(true)
		c.notice(fmt.Sprintf("the hub refused the token in %s (%s), so this public model is fetched "+
			"without it: renew or remove the token",
			c.TokenSource, statusOf(response)))
	}
	return anonymous, err
}

// send follows redirects. A token goes to the hub's own host only, never to the storage that it redirects to.
func send(request *http.Request, followToOtherHosts bool) (*http.Response, error) {
	request.Header.Set("User-Agent", "bugmap")
	request.Header.Set("Accept-Encoding", "identity") // sizes and ranges must be those of the file itself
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

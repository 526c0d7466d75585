package hub

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var (
	content = bytes.Repeat([]byte("0123456789"), 1000)
	weights = File{
		Repo: "owner/name", Commit: strings.Repeat("a", 40), Name: "model.safetensors",
		Hash: fmt.Sprintf("%x", sha256.Sum256(content)), Size: int64(len(content)),
	}
)

func whole(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

func firstHalf(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	_, _ = w.Write(content[:len(content)/2])
	w.(http.Flusher).Flush()
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func clientOf(t *testing.T, handler http.HandlerFunc) *Client {
	return &Client{Endpoint: serve(t, handler), Cache: Cache(t.TempDir()), Stall: time.Minute}
}

func target(c *Client) string {
	return filepath.Join(c.Cache.Snapshot(weights.Repo, weights.Commit), weights.Name)
}

func mustFetch(t *testing.T, c *Client) {
	t.Helper()
	if err := c.Fetch(t.Context(), weights); err != nil {
		t.Error(err)
	}
	if got, _ := os.ReadFile(target(c)); !bytes.Equal(got, content) {
		t.Errorf("the snapshot holds %d other bytes", len(got))
	}
}

// mustFail checks the error and that nothing was put in place, and then that a good hub mends it all.
func mustFail(t *testing.T, c *Client, fault string) {
	t.Helper()
	if err := c.Fetch(t.Context(), weights); err == nil || !strings.Contains(err.Error(), fault) {
		t.Errorf("want an error with %q, got %v", fault, err)
	}
	for _, path := range []string{target(c), c.Cache.path(weights.Repo, "blobs", weights.Hash)} {
		if _, err := os.Lstat(path); err == nil {
			t.Errorf("%s was left", path)
		}
	}
	c.Endpoint, c.Stall = serve(t, whole), time.Minute
	mustFetch(t, c)
}

func TestACutDownloadResumesWhereItStopped(t *testing.T) {
	var asked atomic.Value
	mustFetch(t, clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Range") == "" {
			firstHalf(w, r)
			return
		}
		asked.Store(r.Header.Get("Range"))
		whole(w, r)
	}))
	if asked.Load() != "bytes=5000-" {
		t.Errorf("the second request asked for %v", asked.Load())
	}
}

func TestFailuresAreNamedAndLeaveNothingBroken(t *testing.T) {
	for fault, handler := range map[string]http.HandlerFunc{
		"was cut":       firstHalf,
		"corrupt":       func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 2*len(content))) },
		"no such model": http.NotFound,
		"HF_TOKEN":      func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
		"status 503":    func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
	} {
		t.Run(fault, func(t *testing.T) { mustFail(t, clientOf(t, handler), fault) })
	}
}

func TestAStalledDownloadEnds(t *testing.T) {
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		firstHalf(w, r)
		<-r.Context().Done()
	})
	c.Stall = 100 * time.Millisecond
	mustFail(t, c, "nothing arrived")
}

func TestNoNetwork(t *testing.T) {
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	mustFail(t, clientOf(t, hangUp), "cannot reach the model hub")
}

func TestAFullDisk(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("needs /dev/full")
	}
	c := clientOf(t, whole)
	partial := c.Cache.path(weights.Repo, "blobs", weights.Hash+".incomplete")
	if err := errors.Join(os.MkdirAll(filepath.Dir(partial), 0o755), os.Symlink("/dev/full", partial)); err != nil {
		t.Fatal(err)
	}
	mustFail(t, c, "no space left")
}

func TestTheHashComesFromTheHubAndTheTokenStaysThere(t *testing.T) {
	storage := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the storage got the token")
		}
		whole(w, r)
	})
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret" {
			t.Error("the hub got no token")
		}
		w.Header().Set("X-Linked-Etag", `"`+weights.Hash+`"`)
		w.Header().Set("X-Linked-Size", fmt.Sprint(weights.Size))
		w.Header().Set("X-Repo-Commit", weights.Commit)
		http.Redirect(w, r, storage, http.StatusFound)
	})
	c.Token = "secret"
	if got, err := c.Describe(t.Context(), weights.Repo, "main", weights.Name); got != weights {
		t.Errorf("described as %v, %v", got, err)
	}
	mustFetch(t, c)
}

func TestAHubCannotNameAPathOutsideTheCache(t *testing.T) {
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Etag", `"../../escape"`)
		w.Header().Set("X-Repo-Commit", weights.Commit)
		whole(w, r)
	})
	if file, err := c.Describe(t.Context(), weights.Repo, "main", weights.Name); err == nil {
		t.Errorf("accepted %v", file)
	}
}

func TestParallelFetchesDownloadOnce(t *testing.T) {
	var requests atomic.Int32
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		whole(w, r)
	})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { mustFetch(t, c) })
	}
	group.Wait()
	if requests.Load() != 1 {
		t.Errorf("%d requests", requests.Load())
	}
}

func TestTheCacheFollowsTheHubsVariables(t *testing.T) {
	for _, name := range []string{"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", "user")
	t.Setenv("USERPROFILE", "user")
	for _, step := range [][3]string{
		{"XDG_CACHE_HOME", "xdg", "xdg/huggingface/hub"}, {"HF_HOME", "home", "home/hub"}, {"HF_HOME", "~", "user/hub"},
		{"HF_HUB_CACHE", "own", "own"}, {"HF_HUB_CACHE", "~/own", "user/own"}, {"HF_HUB_CACHE", "~own", "~own"},
	} {
		t.Setenv(step[0], step[1])
		if c, err := FromEnvironment(); err != nil || filepath.ToSlash(string(c.Cache)) != step[2] {
			t.Errorf("with %s: %v, %v", step[0], c, err)
		}
	}
}

package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func noticesOf(c *Client) *[]string {
	var notices []string
	c.Notice = func(message string) { notices = append(notices, message) }
	return &notices
}

func described(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Etag", `"`+weights.Hash+`"`)
	w.Header().Set("X-Repo-Commit", weights.Commit)
	whole(w, r)
}

func mustDescribe(t *testing.T, c *Client) {
	t.Helper()
	if got, err := c.Describe(t.Context(), weights.Repo, "main", weights.Name); got != weights {
		t.Errorf("described as %v, %v", got, err)
	}
}

func TestAStaleTokenDoesNotBlockAPublicModel(t *testing.T) {
	var refused atomic.Int32
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "" {
			described(w, r)
			return
		}
		refused.Add(1)
		w.Header().Set("X-Error-Message", "Token has expired")
		w.WriteHeader(http.StatusUnauthorized)
	})
	c.Token = "stale"
	c.TokenSource = "HF_TOKEN"
	notices := noticesOf(c)
	mustDescribe(t, c)
	mustFetch(t, c)
	if refused.Load() != 1 || len(*notices) != 1 ||
		!strings.Contains((*notices)[0], "token in HF_TOKEN (status 401: Token has expired)") {
		t.Errorf("refused %d times, with %q", refused.Load(), *notices)
	}
}

func TestAPrivateModelGivesTheReasonForItsToken(t *testing.T) {
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			w.Header().Set("X-Error-Message", "Token has expired")
		}
		w.WriteHeader(http.StatusUnauthorized)
	})
	c.Token = "stale"
	c.TokenSource = "the file"
	mustFail(t, c, "(status 401: Token has expired): check the name, and that the token in the file is valid")
}

func TestWhereTheTokenComesFrom(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(saved, []byte("saved\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_HUB_DISABLE_IMPLICIT_TOKEN"} {
		t.Setenv(name, "")
	}
	for _, step := range [][3]string{
		{"HF_TOKEN_PATH", saved, "saved"}, {"HUGGING_FACE_HUB_TOKEN", "older", "older"}, {"HF_TOKEN", "newer", "newer"},
		{"HF_HUB_DISABLE_IMPLICIT_TOKEN", "0", "newer"}, {"HF_HUB_DISABLE_IMPLICIT_TOKEN", "true", ""},
	} {
		t.Setenv(step[0], step[1])
		if c, err := FromEnvironment(); err != nil || c.Token != step[2] {
			t.Errorf("with %s=%s: %v, %v", step[0], step[1], c, err)
		}
	}
}

func TestABusyHubIsAskedAgainAfterLongerPauses(t *testing.T) {
	statuses := []int{429, 503, 500, 408, 502}
	var requests atomic.Int32
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		turn := int(requests.Add(1)-1) % (len(statuses) + 1)
		if turn == len(statuses) {
			described(w, r)
			return
		}
		w.WriteHeader(statuses[turn])
	})
	c.Pause = time.Millisecond
	notices := noticesOf(c)
	mustDescribe(t, c)
	mustFetch(t, c)
	if len(*notices) != 2*len(statuses) {
		t.Fatalf("%q", *notices)
	}
	for i, pause := range []int{1, 2, 4, 8, 8} {
		if want := fmt.Sprintf(
			"(status %d); trying again in %dms",
			statuses[i],
			pause,
		); !strings.HasSuffix(
			(*notices)[i],
			want,
		) {
			t.Errorf("want %q in %q", want, (*notices)[i])
		}
	}
}

func TestTheHubSetsTheWait(t *testing.T) {
	for _, test := range []struct{ header, value, want string }{
		{"Retry-After", "120", "trying again in 2m0s"},
		{"Retry-After", time.Now().Add(5*time.Minute + 30*time.Second).UTC().Format(http.TimeFormat), "trying again in 5m"},
		{"RateLimit", `"resolvers";r=0;t=55`, "trying again in 55s"},
		{"RateLimit", `"resolvers";r=9;t=55`, "trying again in 1m0s"},
		{"Retry-After", "86400", "asks for a wait of 24h0m0s"},
	} {
		c := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(test.header, test.value)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		if strings.Contains(test.value, "r=9") {
			c.Pause = time.Minute
		}
		ctx, cancel := context.WithCancel(t.Context())
		said := ""
		c.Notice = func(message string) {
			said = message
			cancel()
		}
		if err := c.Fetch(ctx, weights); !errors.Is(err, context.Canceled) {
			said = fmt.Sprint(err)
		}
		cancel()
		if !strings.Contains(said, test.want) {
			t.Errorf("%+v: %q", test, said)
		}
	}
}

func TestCutsDoNotEndADownloadThatAdvances(t *testing.T) {
	const piece = 500
	mustFetch(t, clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		from := 0
		_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &from) // the first request has no range
		w.Header().Set("Content-Length", fmt.Sprint(len(content)-from))
		w.WriteHeader(http.StatusPartialContent)
		_, _ = w.Write(content[from : from+piece])
	}))
}

func TestTheHubsReasonIsPassedOnAsPlainText(t *testing.T) {
	for _, test := range []struct{ code, message, kind, body, want string }{
		{"GatedRepo", "Access is restricted", "application/json", `{"error": "Access is restricted"}`, "403: GatedRepo; Access is restricted): ask for access"},
		{"", "", "application/json", `{"error": ["one", "two"], "errors": [{"message": "three"}]}`, "403: one; two; three)"},
		{"", "", "application/json", `{"error": "red\u001b[31m\nnext\u202eline"}`, "403: red [31m next line)"},
		{"", "", "text/plain", "Blocked by policy\r\n", "403: Blocked by policy)"},
		{"", "", "text/plain", strings.Repeat("a", 1000), "a…)"},
		{"", "", "text/html", "<html>Forbidden</html>", "(status 403)"},
	} {
		mustFail(t, clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Error-Code", test.code)
			w.Header().Set("X-Error-Message", test.message)
			w.Header().Set("Content-Type", test.kind)
			w.WriteHeader(http.StatusForbidden)
			_, _ = w.Write([]byte(test.body))
		}), test.want)
	}
}

package web

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bugmap/app/internal/core"
)

func newApp(t *testing.T) *App {
	c, err := core.New(core.Options{Home: t.TempDir(), Engine: core.EngineOptions{Model: "none", Device: "reference"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	app, err := New(c, core.Workspace{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(app.Close)
	return app
}

type client struct {
	t      *testing.T
	origin string
}

// send makes a request as the page does, but for the headers given as pairs.
func (c client) send(method, path, body string, headers ...string) (status int, reply string) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.origin+path, strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	headers = append([]string{"Origin", c.origin, "Bugmap-Call", "1"}, headers...)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content)
}

func TestOnlyThePageThatSpentTheTokenIsAnswered(t *testing.T) {
	s, err := Listen(newApp(t), 0)
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = s.Serve(t.Context()) }() // a failure fails every request below
	origin, token, _ := strings.Cut(s.Address(), "/#token=")
	c, key := client{t, origin}, ""
	port := strings.TrimPrefix(origin, "http://127.0.0.1:")
	if port == origin {
		t.Fatalf("it listens on %s", origin)
	}
	if status, _ := c.send(
		"POST",
		"/api/examples",
		"null",
		"Authorization",
		"Bearer "+token,
	); status != http.StatusUnauthorized {
		t.Errorf("the token served as a key: %d", status)
	}
	if _, reply := c.send(
		"POST",
		"/api/enter",
		"",
		"Authorization",
		"Bearer "+token,
	); json.Unmarshal(
		[]byte(reply),
		&key,
	) != nil {
		t.Fatal(reply)
	}

	for name, test := range map[string]struct {
		method, path, body string
		headers            []string
		want               int
	}{
		"a call":             {"POST", "/api/examples", "null", nil, 200},
		"as localhost":       {"POST", "/api/examples", "null", []string{"Host", "localhost:" + port, "Origin", "http://localhost:" + port}, 200},
		"the page":           {"GET", "/", "", []string{"Authorization", "", "Origin", ""}, 200},
		"the icon":           {"GET", "/appicon.png", "", nil, 200},
		"the token again":    {"POST", "/api/enter", "", []string{"Authorization", "Bearer " + token}, 401},
		"no key":             {"POST", "/api/examples", "null", []string{"Authorization", ""}, 401},
		"another host":       {"POST", "/api/examples", "null", []string{"Host", "other.test:" + port, "Origin", "http://other.test:" + port}, 403},
		"the page elsewhere": {"GET", "/", "", []string{"Host", "localhost.test", "Origin", ""}, 403},
		"another origin":     {"POST", "/api/examples", "null", []string{"Origin", "http://127.0.0.1:1"}, 403},
		"an opaque origin":   {"POST", "/api/examples", "null", []string{"Origin", "null"}, 403},
		"a plain form":       {"POST", "/api/examples", "null", []string{"Bugmap-Call", ""}, 404},
		"a link":             {"GET", "/api/examples", "", nil, 405},
		"a file":             {"GET", "/../server.go", "", nil, 404},
		"too much":           {"POST", "/api/read", `"` + strings.Repeat("x", requestLimit) + `"`, nil, 400},
		"tests with no key":  {"POST", "/api/test", "{}", []string{"Authorization", ""}, 401},
		"trust from afar":    {"POST", "/api/trust", `{"trusted":true}`, []string{"Origin", "null"}, 403},
		"a patch unasked":    {"POST", "/api/apply", "1", nil, 422},
		"no project":         {"POST", "/api/read", `"server.go"`, nil, 422},
	} {
		headers := append([]string{"Authorization", "Bearer " + key}, test.headers...)
		if status, reply := c.send(test.method, test.path, test.body, headers...); status != test.want {
			t.Errorf("%s: %d, want %d: %.200s", name, status, test.want, reply)
		}
	}
}

func TestAbandoningACallEndsItsWork(t *testing.T) {
	api, started := NewAPI(newApp(t)), make(chan struct{})
	call := func(name, id, body string) string {
		request := httptest.NewRequest(http.MethodPost, "/api/"+name, strings.NewReader(body))
		response := httptest.NewRecorder()
		request.Header.Set("Bugmap-Call", id)
		api.ServeHTTP(response, request)
		return response.Body.String()
	}
	Handle(api, "wait", func(ctx context.Context, _ struct{}) (any, error) {
		close(started)
		<-ctx.Done()
		return nil, ctx.Err()
	})
	go func() {
		<-started
		call("abandon", "2", `"1"`)
	}()
	if reply := call("wait", "1", "null"); !strings.Contains(reply, "canceled") {
		t.Error(reply)
	}
}

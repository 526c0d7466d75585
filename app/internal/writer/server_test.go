package writer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bugmap/app/internal/engine"
	"bugmap/model"
)

var hello = Request{
	Messages:    []model.Message{{Role: "user", Content: "Hello"}},
	Seeds:       []uint64{1},
	MaxTokens:   12,
	Temperature: 1,
}

const (
	piece  = "data: {\"choices\":[{\"delta\":{\"content\":\"ab\"}}]}\r\n\r\n"
	ending = ": still here\n\ndata: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n"
)

func connect(t *testing.T, options Options) (*server, *[]string) {
	t.Helper()
	notices := new([]string)
	options.Engine.Notice = func(message string) { *notices = append(*notices, message) }
	w, err := Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	w.(*server).firstWait = time.Millisecond
	return w.(*server), notices
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a client that has gone
		handler(w, r)
	}))
	t.Cleanup(mock.Close)
	return mock.URL
}

func sending(status int, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, text)
	}
}

func repeating(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for ; r.Context().Err() == nil; time.Sleep(time.Millisecond) {
			fmt.Fprint(w, text)
			w.(http.Flusher).Flush()
		}
	}
}

func TestAFailureThatMayPassIsTriedAgainAndThenNamed(t *testing.T) {
	for fault, handler := range map[string]http.HandlerFunc{
		"sent no text for":  func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"no text for 500ms": repeating(": ping\n\n"),
		"429 Too Many":      sending(http.StatusTooManyRequests, `{"error":{"message":"slow down"}}`),
		"503":               sending(http.StatusServiceUnavailable, "loading"),
		"ended before":      sending(http.StatusOK, piece),
		"cannot be read":    sending(http.StatusOK, piece+piece[:20]),
		"out of memory":     sending(http.StatusOK, piece+`data: {"error":{"message":"out of memory"}}`),
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			var calls atomic.Int32
			s, notices := connect(
				t,
				Options{
					ServerModel: "m",
					Patience:    500 * time.Millisecond,
					Name: serve(t, func(w http.ResponseWriter, r *http.Request) {
						if calls.Add(1) == 2 {
							fmt.Fprint(w, piece+piece+ending)
						} else {
							handler(w, r)
						}
					}),
				},
			)
			replies, err := s.Write(t.Context(), hello)
			if err != nil || replies[0] != (Reply{Text: "abab", Tokens: 2}) || !strings.Contains((*notices)[1], fault) {
				t.Errorf("%+v, %v, %q", replies, err, *notices)
			}
			if _, err := s.Write(t.Context(), hello); err == nil || !strings.Contains(err.Error(), fault) ||
				calls.Load() != 2+tries {
				t.Errorf("after %d calls: %v", calls.Load(), err)
			}
		})
	}
}

func TestARefusalOrJunkIsNotTriedAgainAndNeverShowsTheKey(t *testing.T) {
	t.Setenv(KeyVariable, "secret")
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	for fault, handler := range map[string]http.HandlerFunc{
		"not a stream of events": sending(http.StatusOK, "<html>Sign in</html>"),
		"line of over":           sending(http.StatusOK, strings.Repeat("x", 2*lineLimit)),
		"too long":               sending(http.StatusBadRequest, `{"error":{"message":"too long"}}`),
		"Bearer [the key]; its key goes in": func(w http.ResponseWriter, r *http.Request) {
			sending(http.StatusUnauthorized, r.Header.Get("Authorization"))(w, r)
		},
		"not followed": http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP,
		"a wait of 1h": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		},
	} {
		s, notices := connect(t, Options{ServerModel: "m", Name: serve(t, handler)})
		if _, err := s.Write(t.Context(), hello); err == nil || !strings.Contains(err.Error(), fault) ||
			len(*notices) != 1 {
			t.Errorf("want %q, got %v after %q", fault, err, *notices)
		}
	}
}

func TestAReplyWithNoEndIsCutOffOrCancelled(t *testing.T) {
	s, _ := connect(t, Options{ServerModel: "m", Name: serve(t, repeating(piece))})
	if replies, err := s.Write(t.Context(), hello); err != nil || !replies[0].CutOff {
		t.Errorf("%+v, %v", replies, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	request := hello
	request.MaxTokens, request.Stream = 1<<20, func(int, string) bool { cancel(); return true }
	if _, err := s.Write(ctx, request); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestTheUserIsToldOfSeveralModelsAndOfACutPrompt(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "for another host")
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("OpenAI's key was sent")
		}
		fmt.Fprint(w, map[string]string{
			"/v1/models":           `{"data":[{"id":"small"},{"id":"large"}]}`,
			"/v1/chat/completions": `data: {"choices":[],"usage":{"prompt_tokens":5}}` + "\n\n" + ending,
		}[r.URL.Path])
	})
	s, notices := connect(t, Options{Name: address + "/"})
	if _, err := s.Write(t.Context(), hello); err == nil || !strings.Contains(err.Error(), "small large") {
		t.Error(err)
	}
	s.model = "large"
	_, err := s.Write(
		t.Context(),
		Request{Messages: []model.Message{{Content: strings.Repeat("word ", 100)}}, Seeds: []uint64{1}},
	)
	if err != nil || !strings.Contains((*notices)[0], address+"/v1, on this machine") ||
		!strings.Contains((*notices)[1], "cut the prompt") {
		t.Errorf("%v, %q", err, *notices)
	}
}

func TestBadAddressesAreRefusedBeforeAnyCall(t *testing.T) {
	for name, fault := range map[string]string{"ftp://localhost": "must be like", "http://me:secret@localhost": "no password", "https://example.com": "--offline"} {
		if _, err := Open(
			t.Context(),
			Options{Name: name, Engine: engine.Options{Offline: true}},
		); err == nil || !strings.Contains(err.Error(), fault) ||
			strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAgainstARealLlamaCppServer(t *testing.T) {
	program := os.Getenv("BUGMAP_TEST_LLAMA_SERVER")
	if program == "" {
		t.Skip("set BUGMAP_TEST_LLAMA_SERVER to llama.cpp's llama-server")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(free.Addr().String())
	free.Close()
	// Random weights write stray bytes, which the server would refuse to pass on.
	command := exec.CommandContext(
		t.Context(),
		program,
		"-m",
		"../../../model/testdata/qwen2.gguf",
		"--host",
		"127.0.0.1",
		"--port",
		port,
		"--api-key",
		"secret",
		"-c",
		"512",
		"-t",
		"1",
		"--no-jinja",
		"--chat-template",
		"chatml",
		"--grammar",
		"root ::= [a-z]{200}",
	)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() })

	t.Setenv(KeyVariable, "secret")
	s, _ := connect(t, Options{Name: "http://127.0.0.1:" + port})
	s.firstWait = 3 * time.Second // it is still starting
	request := hello
	request.Seeds = []uint64{1, 2, 1}
	replies, err := s.Write(t.Context(), request)
	if err != nil || replies[0].Text == replies[1].Text || replies[0] != replies[2] ||
		slices.ContainsFunc(replies, func(r Reply) bool { return !r.CutOff || r.Tokens != 12 }) {
		t.Fatalf("%+v, %v", replies, err)
	}
	request.MaxTokens = 300
	if replies, err := s.Write(t.Context(), request); err != nil || replies[0].CutOff || len(replies[0].Text) != 200 {
		t.Errorf("with room to end: %+v, %v", replies, err)
	}
	request.Messages = []model.Message{{Role: "user", Content: strings.Repeat("long ", 1000)}}
	if _, err := s.Write(t.Context(), request); err == nil || !strings.Contains(err.Error(), "context") {
		t.Errorf("with a long prompt: %v", err)
	}
	s.key = "wrong"
	if _, err := s.Write(t.Context(), hello); err == nil || !strings.Contains(err.Error(), KeyVariable) {
		t.Errorf("with a wrong key: %v", err)
	}
}

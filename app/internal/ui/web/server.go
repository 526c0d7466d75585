package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"bugmap/frontend"
)

// Server listens on loopback. Any program there can reach it, and any web page can try, so calls need
// a key. The page gets that for the token in Address, once, and keeps it in its local storage: a
// cookie would go to every other port too.
type Server struct {
	listener   net.Listener
	api, page  http.Handler
	token, key string
	tokenSpent atomic.Bool
}

// Listen takes a port, or with 0 any that is free.
func Listen(app *App, port int) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	return &Server{
		listener: listener,
		api:      NewAPI(app),
		page:     http.FileServerFS(frontend.Bundle()),
		token:    rand.Text(),
		key:      rand.Text(),
	}, nil
}

// Address authorizes one browser. The token is in the fragment, which no request line or log carries.
func (s *Server) Address() string {
	return fmt.Sprintf("http://%s/#token=%s", s.listener.Addr(), s.token)
}

// Serve answers until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The page carries the rest of its policy itself, so that it holds in the window too.
	w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")

	switch origin := r.Header.Get("Origin"); {
	case !namesLoopback(r.Host):
		sendError(w, http.StatusForbidden, "this server answers only as 127.0.0.1 or localhost")
	case origin != "" && origin != "http://"+r.Host:
		sendError(w, http.StatusForbidden, "this server answers only its own page")
	case !strings.HasPrefix(r.URL.Path, "/api/"):
		s.page.ServeHTTP(w, r)
	case r.URL.Path == "/api/enter" && hasBearer(r, s.token) && s.tokenSpent.CompareAndSwap(false, true):
		send(w, http.StatusOK, s.key)
	case hasBearer(r, s.key):
		s.api.ServeHTTP(w, r)
	default:
		sendError(w, http.StatusUnauthorized, "this browser is not authorized")
	}
}

// namesLoopback stops a site that points its own name at 127.0.0.1. Any port will do, as ssh may forward one.
func namesLoopback(host string) bool {
	name, _, _ := strings.Cut(host, ":")
	return name == "127.0.0.1" || name == "localhost"
}

func hasBearer(r *http.Request, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+secret)) == 1
}

package writer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

// KeyVariable holds the server's key. OPENAI_API_KEY serves too, but is sent to no host except OpenAI's.
const KeyVariable = "BUGMAP_WRITER_KEY"

const (
	tries = 4
	// maxRetryWait is the most of a Retry-After that is worth waiting for.
	maxRetryWait = time.Minute
)

// server is an OpenAI-compatible server. Each sample is a request of its own, as ollama ignores a request for
// several, and llama.cpp refuses more than it has slots.
type server struct {
	address      *url.URL
	model, key   string
	client       *http.Client
	stallTimeout time.Duration
	// firstWait doubles with each failed try.
	firstWait time.Duration
	notice    func(message string)
	dialect   dialect
}

func parseAddress(name string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(name))
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("the writer's URL must be like http://localhost:11434 or https://HOST/v1")
	case address.User != nil || address.RawQuery != "":
		return nil, fmt.Errorf("the writer's URL may have no password or query: put a key in %s", KeyVariable)
	}
	address.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/chat/completions"), "/v1")
	return address, nil
}

func openServer(options Options) (Writer, error) {
	address, err := parseAddress(options.Name)
	if err != nil {
		return nil, err
	}
	s := &server{
		address:      address,
		model:        options.ServerModel,
		key:          strings.TrimSpace(os.Getenv(KeyVariable)),
		stallTimeout: cmp.Or(options.Patience, DefaultPatience),
		firstWait:    time.Second,
		notice:       options.Engine.Notice,
		// A redirect would send the source to a server that the user did not name.
		client: &http.Client{
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	if address.Scheme == "https" && strings.EqualFold(address.Hostname(), "api.openai.com") {
		s.key = cmp.Or(s.key, strings.TrimSpace(os.Getenv("OPENAI_API_KEY")))
	}
	ip, _ := netip.ParseAddr(address.Hostname())
	where := "which is not this machine"
	switch {
	case ip.IsLoopback() || strings.EqualFold(address.Hostname(), "localhost"):
		where = "on this machine"
	case options.Engine.Offline:
		return nil, fmt.Errorf("the writer %s is not on this machine, and --offline forbids the network", address)
	case address.Scheme == "http":
		where += ", unencrypted"
	}
	s.notice(fmt.Sprintf("whenever the writer is asked, the code in question, the failing tests' messages "+
		"and any traced values are sent to %s, %s", address, where))
	return s, nil
}

func (s *server) Name() string { return strings.TrimPrefix(s.model+" at "+s.address.String(), " at ") }

func (s *server) Model(ctx context.Context) (string, error) {
	if s.model == "" {
		if err := s.call(ctx, "models", nil, s.takeOnlyModel); err != nil {
			return "", fmt.Errorf("%s: %w", s.address, err)
		}
	}
	return s.model, nil
}

func (s *server) Close() error {
	s.client.CloseIdleConnections()
	return nil
}

func (s *server) Write(ctx context.Context, request Request) (replies []Reply, err error) {
	if _, err := s.Model(ctx); err != nil {
		return nil, err
	}
	for sample := range request.Seeds {
		reply, err := s.writeOne(ctx, request, sample)
		if err != nil {
			return replies, fmt.Errorf("%s: %w", s.address, err)
		}
		replies = append(replies, reply)
	}
	return replies, nil
}

// writeOne asks again whenever an answer shows what else the server needs.
func (s *server) writeOne(ctx context.Context, request Request, sample int) (Reply, error) {
	for {
		var last stream
		err := s.call(
			ctx,
			"chat/completions",
			s.dialect.body(s.model, request, sample),
			func(response io.Reader, alive func()) error {
				last = stream{request: request, index: sample, limit: s.dialect.limit(request), alive: alive}
				return last.read(response)
			},
		)
		if complaint, isRefusal := errors.AsType[refusal](err); isRefusal {
			notice, canRetry := s.dialect.adapt(complaint.Error())
			if notice != "" {
				s.notice(notice)
			}
			if canRetry {
				continue
			}
		}
		switch {
		case err != nil:
			return Reply{}, err
		case last.onlyReasoned() && s.dialect.reasons:
			return Reply{}, fmt.Errorf(
				"its model spent %d tokens on reasoning, and gave no answer: choose one that can do without",
				last.limit,
			)
		case last.onlyReasoned():
			s.dialect.reasons = true
			s.notice(
				fmt.Sprintf(
					"the writer's model reasons before it answers, so each reply may take %d more tokens",
					reasoningTokens,
				),
			)
			continue
		case last.promptWasCut():
			s.notice("the writer's server seems to have cut the prompt: give its model a longer context")
		}
		return last.reply, nil
	}
}

func (s *server) takeOnlyModel(response io.Reader, _ func()) error {
	var list struct{ Data []struct{ ID string } }
	if err := json.NewDecoder(io.LimitReader(response, lineLimit)).Decode(&list); err != nil {
		return errors.New("its list of models is not that of an OpenAI-compatible server")
	}
	if len(list.Data) != 1 {
		return fmt.Errorf(
			"it has %d models, so name one, as --writer-model does: %.400s",
			len(list.Data),
			strings.NewReplacer("{", "", "}", "").Replace(fmt.Sprint(list.Data)),
		)
	}
	s.model = list.Data[0].ID
	return nil
}

// transient is a failure that may not recur on another try, after a wait that the server may have asked for.
type transient struct {
	error
	wait time.Duration
}

// refusal is a complaint about a request's content.
type refusal struct{ error }

// call posts body, or with none gets, until a try succeeds. Its reader calls alive whenever the server shows progress.
func (s *server) call(
	ctx context.Context,
	path string,
	body any,
	read func(response io.Reader, alive func()) error,
) error {
	for try := 1; ; try++ {
		err := s.try(ctx, path, body, read)
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		failure, isTransient := errors.AsType[transient](err)
		_, isRefusal := errors.AsType[refusal](err)
		if s.key != "" {
			err = errors.New(strings.ReplaceAll(err.Error(), s.key, "[the key]"))
		}
		wait := max(failure.wait, s.firstWait<<(try-1))
		switch {
		case isRefusal:
			return refusal{err}
		case !isTransient:
			return err
		case wait > maxRetryWait:
			return fmt.Errorf("%w; it asks for a wait of %v", err, wait)
		case try == tries:
			return fmt.Errorf("%w, on the last of %d tries", err, tries)
		}
		s.notice(fmt.Sprintf("the writer's server failed (%v); trying again in %v", err, wait))
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *server) try(ctx context.Context, path string, body any, read func(io.Reader, func()) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stall := time.AfterFunc(s.stallTimeout, cancel)
	defer stall.Stop()
	response, err := s.send(ctx, path, body)
	if err == nil {
		defer response.Body.Close()
		err = statusError(response)
		if err == nil {
			err = read(response.Body, func() { stall.Reset(s.stallTimeout) })
		}
	}
	if err != nil && ctx.Err() != nil {
		return transient{error: fmt.Errorf("it sent no text for %v", s.stallTimeout)}
	}
	return err
}

func (s *server) send(ctx context.Context, path string, body any) (*http.Response, error) {
	method := http.MethodGet
	encoded := []byte(nil)
	if body != nil {
		method = http.MethodPost
		encoded, _ = json.Marshal(body) // it holds only texts and finite numbers
	}
	request, err := http.NewRequestWithContext(ctx, method, s.address.JoinPath(path).String(), bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, transient{error: errors.Unwrap(err)} // without the URL, which the caller adds
	}
	return response, nil
}

func statusError(response *http.Response) error {
	status := response.StatusCode
	if status == http.StatusOK {
		return nil
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10)) // the status says enough without it
	var parsed struct{ Error struct{ Message string } }
	_ = json.Unmarshal(body, &parsed)
	err := fmt.Errorf(
		"it answered %d %s: %.300s",
		status,
		http.StatusText(status),
		cmp.Or(parsed.Error.Message, strings.TrimSpace(string(body))),
	)
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("%w; its key goes in %s", err, KeyVariable)
	case status == http.StatusBadRequest || status == http.StatusUnprocessableEntity:
		return refusal{err}
	case status/100 == 3:
		return fmt.Errorf("it redirects to %.200q, which is not followed", response.Header.Get("Location"))
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 24)
		return transient{err, time.Duration(seconds) * time.Second}
	}
	return err
}

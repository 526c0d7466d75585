// Package retry repeats HTTP requests that fail for passing reasons.
package retry

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// ErrExhausted means that every attempt failed.
var ErrExhausted = errors.New("retry: out of attempts")

// Response is what a policy needs to know about a reply.
type Response struct {
	Status     int
	RetryAfter time.Duration
}

// Policy says how often to try and how long to wait in between.
type Policy struct {
	Attempts int
	Base     time.Duration
	Limit    time.Duration
	Sleep    func(time.Duration)
}

// Backoff returns the wait after an attempt, counted from 1. It doubles up to the limit.
func (p Policy) Backoff(attempt int) time.Duration {
	wait := p.Base
	for i := 1; i < attempt && wait < p.Limit; i++ {
		wait *= 2
	}
	return min(wait, p.Limit)
}

// Do calls send until it gets a final response or runs out of attempts.
func (p Policy) Do(method string, send func() Response) (Response, error) {
	for attempt := 1; ; attempt++ {
		resp := send()
		if !shouldRetry(method, resp.Status) {
			return resp, nil
		}
		if attempt >= p.Attempts {
			return resp, fmt.Errorf("%w: last status %d", ErrExhausted, resp.Status)
		}
		p.Sleep(max(p.Backoff(attempt), resp.RetryAfter))
	}
}

func shouldRetry(method string, status int) bool {
	if status < http.StatusBadRequest {
		return false
	}
	if status == http.StatusTooManyRequests {
		return true
	}
	return idempotent(method) || transient(status)
}

func idempotent(method string) bool {
	switch method {
	case http.MethodGet, http.MethodHead, http.MethodPut, http.MethodDelete:
		return true
	}
	return false
}

func transient(status int) bool {
	switch status {
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

package retry

import (
	"errors"
	"slices"
	"testing"
	"time"
)

// play answers every attempt with the same reply, and returns the waits in between.
func play(method string, reply Response) ([]time.Duration, error) {
	var waits []time.Duration
	p := Policy{Attempts: 3, Base: time.Second, Limit: time.Minute}
	p.Sleep = func(d time.Duration) { waits = append(waits, d) }
	_, err := p.Do(method, func() Response { return reply })
	return waits, err
}

func wantWaits(t *testing.T, method string, reply Response, want ...time.Duration) {
	t.Helper()
	if got, err := play(method, reply); !slices.Equal(got, want) {
		t.Errorf("waited %v (error: %v), want %v", got, err, want)
	}
}

func TestSuccessIsFinal(t *testing.T) {
	wantWaits(t, "GET", Response{Status: 200})
}

func TestUnavailableGetIsRepeated(t *testing.T) {
	wantWaits(t, "GET", Response{Status: 503}, time.Second, 2*time.Second)
}

func TestNotFoundIsFinal(t *testing.T) {
	wantWaits(t, "GET", Response{Status: 404})
}

func TestTimedOutPostIsFinal(t *testing.T) {
	wantWaits(t, "POST", Response{Status: 504})
}

func TestThrottledPostIsRepeated(t *testing.T) {
	wantWaits(t, "POST", Response{Status: 429}, time.Second, 2*time.Second)
}

func TestRetryAfterIsHonoured(t *testing.T) {
	wantWaits(t, "GET", Response{Status: 429, RetryAfter: time.Hour}, time.Hour, time.Hour)
}

func TestReportsExhaustion(t *testing.T) {
	if _, err := play("PUT", Response{Status: 429}); !errors.Is(err, ErrExhausted) {
		t.Errorf("got %v, want %v", err, ErrExhausted)
	}
}

func TestBackoffStopsAtTheLimit(t *testing.T) {
	p := Policy{Base: time.Second, Limit: time.Minute}
	if got := p.Backoff(100); got != time.Minute {
		t.Errorf("got %v, want %v", got, time.Minute)
	}
}

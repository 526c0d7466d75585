package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"
)

// The first two are as in huggingface_hub.
const (
	// maxRetries is how many times in a row a request is repeated while nothing new arrives.
	maxRetries = 5
	// maxDoublings is how often the pause between two attempts doubles.
	maxDoublings = 3
	// maxRetryWait is the most that a hub may ask for. Its limits count requests over five minutes.
	maxRetryWait = 10 * time.Minute
)

// temporaryError is a failure that may not recur on another attempt.
type temporaryError struct {
	cause error
	// advice is for when bugmap gives up.
	advice string
	// wait is how long the hub asked to wait, or zero.
	wait time.Duration
}

func (e temporaryError) Error() string { return fmt.Sprintf("%v: %s", e.cause, e.advice) }

func (e temporaryError) Unwrap() error { return e.cause }

// retry repeats an attempt that ends in a temporaryError. One that has advanced starts the count again.
func (c *Client) retry(ctx context.Context, name string, attempt func() (hasAdvanced bool, err error)) error {
	for retries := 0; ; retries++ {
		hasAdvanced, err := attempt()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if hasAdvanced {
			retries = 0
		}
		failure, isTemporary := errors.AsType[temporaryError](err)
		if !isTemporary || retries == maxRetries {
			return err
		}
		if failure.wait > maxRetryWait {
			return fmt.Errorf("%w, and asks for a wait of %v: run the command again then", failure.cause, failure.wait)
		}
		pause := max(failure.wait, c.Pause<<min(retries, maxDoublings))
		c.notice(fmt.Sprintf("%s: %v; trying again in %v", name, failure.cause, pause))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// exhaustedRateLimit matches the hub's RateLimit header when no request is left, and gives the seconds until there are
// more.
var exhaustedRateLimit = regexp.MustCompile(`;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+)`)

// askedWait gives the wait that a response asks for, or zero.
func askedWait(response *http.Response) time.Duration {
	asked := response.Header.Get("Retry-After")
	limit := exhaustedRateLimit.FindStringSubmatch(response.Header.Get("RateLimit"))
	if limit != nil && response.StatusCode == http.StatusTooManyRequests {
		asked = limit[1]
	}
	if seconds, err := strconv.ParseUint(asked, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(asked); err == nil {
		return max(time.Until(date).Truncate(time.Second)+time.Second, 0)
	}
	return 0
}

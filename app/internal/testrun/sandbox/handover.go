package sandbox

import (
	"errors"
	"os"
	"sync/atomic"
)

// handedOver guards against starting a binary that would not know that it is a helper, and would start another.
var handedOver atomic.Bool

var errNoHandOver = errors.New("main or TestMain must call sandbox.HandOver first")

// HandOver must come first in main, and in the TestMain of every package whose tests open a [Box]. Helpers are
// further copies of the program; in those, HandOver does their work and never returns.
func HandOver() {
	if code, isHelper := runHelper(os.Args[1:]); isHelper {
		os.Exit(code)
	}
	handedOver.Store(true)
}

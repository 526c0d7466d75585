//go:build desktop || dev

package desktop

import "sync/atomic"

// closing lets one request to close the window through, once the window's event loop runs.
//
// Requests come from the close button, from Wails' signal handler and from ours, each on a thread of
// its own. GTK loses one that comes before its loop runs, and a second may touch the loop that the
// first has freed.
type closing struct {
	loopRuns chan struct{}
	asked    atomic.Bool
}

func newClosing() *closing { return &closing{loopRuns: make(chan struct{})} }

// shouldPrevent answers a request as Wails' OnBeforeClose does. The first one waits for the loop.
func (c *closing) shouldPrevent() bool {
	if c.asked.Swap(true) {
		return true
	}
	<-c.loopRuns
	return false
}

package gpu

import (
	"errors"
	"fmt"
	"sync"
)

// guard stands around each step that a driver might not survive. A child process takes the steps first, and tells
// which it is in. The parent then takes only those that the child came back from.
type guard struct {
	memory Memory
	// failures has, by step, what went wrong in the child.
	failures map[string]failure
	// tell is nil in the parent.
	tell func(message)
}

// failure is why a step must not be taken again.
type failure struct {
	Why string
	// IsFault means that a driver crashed or hung, which the user hears of even if no GPU was asked for.
	IsFault bool
}

func (f failure) Error() string { return f.Why }

func isFault(err error) bool {
	f, isFailure := errors.AsType[failure](err)
	return isFailure && f.IsFault
}

// crashKey is where a step's crash is remembered. A step names its driver's version, so a new driver is tried again.
func crashKey(step string) string { return step + "/crash" }

func newGuard(memory Memory) *guard {
	return &guard{memory: &overlay{behind: memory, values: map[string][]byte{}}, failures: map[string]failure{}}
}

// try takes a step, unless that is known to fail.
func (g *guard) try(step string, work func() error) error {
	if known, hasFailed := g.failures[step]; hasFailed {
		return known
	}
	if why := g.memory.Recall(crashKey(step)); len(why) > 0 {
		return failure{fmt.Sprintf("%s in an earlier run, and `bugmap doctor` tries it again", why), true}
	}
	if g.tell == nil {
		return work()
	}
	g.tell(message{Kind: beginMessage, Key: step})
	err := work()
	end := message{Kind: endMessage, Key: step}
	if err != nil {
		end.Failure = &failure{err.Error(), isFault(err)}
	}
	g.tell(end)
	return err
}

// overlay is a Memory that forgets nothing in one run. What is behind it may be nil.
type overlay struct {
	mutex  sync.Mutex // a search that was left behind may still be running
	behind Memory
	values map[string][]byte
}

func (o *overlay) Recall(key string) []byte {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if _, isKnown := o.values[key]; !isKnown && o.behind != nil {
		o.values[key] = o.behind.Recall(key)
	}
	return o.values[key]
}

func (o *overlay) Remember(key string, value []byte) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.values[key] = value
	if o.behind != nil {
		o.behind.Remember(key, value)
	}
}

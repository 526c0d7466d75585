package tuned

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// team shares the items of one step among threads. A forward pass is hundreds of steps of well under
// a millisecond, and waking a parked goroutine for each costs too much: so helpers poll while the
// team is gathered. Items are claimed one by one, which lets fast cores take more of them.
type team struct {
	workspaces []workspace
	current    atomic.Pointer[step]
	steps      int // counted for profiles
}

// workspace is one thread's scratch memory.
type workspace struct {
	row, spare, tile, scores []float32
	pairs                    []int32
	bytes                    []byte
}

type step struct {
	work              func(w *workspace, item int)
	items             int64
	claimed, finished atomic.Int64
}

func newTeam(threads int) *team { return &team{workspaces: make([]workspace, threads)} }

func (t *team) size() int { return len(t.workspaces) }

// gather starts the helpers, and returns the function that ends them.
func (t *team) gather() (dismiss func()) {
	var helpers sync.WaitGroup
	var dismissed atomic.Bool
	for i := 1; i < t.size(); i++ {
		helpers.Go(func() {
			for !dismissed.Load() {
				if s := t.current.Load(); s != nil {
					s.help(&t.workspaces[i])
				}
				runtime.Gosched()
			}
		})
	}
	return func() {
		dismissed.Store(true)
		helpers.Wait()
		t.current.Store(nil)
	}
}

// each runs work on every item, and returns when all are done.
func (t *team) each(items int, work func(w *workspace, item int)) {
	s := &step{work: work, items: int64(items)}
	t.current.Store(s)
	t.steps++
	s.help(&t.workspaces[0])
	for s.finished.Load() < s.items {
		runtime.Gosched()
	}
}

// eachRow is each, with rows claimed in runs, for work too light to claim one at a time.
func (t *team) eachRow(rows int, work func(w *workspace, row int)) {
	const run = 16
	t.each(blocks(rows, run), func(w *workspace, item int) {
		for row := item * run; row < min(rows, (item+1)*run); row++ {
			work(w, row)
		}
	})
}

func (s *step) help(w *workspace) {
	for s.claimed.Load() < s.items {
		if item := s.claimed.Add(1) - 1; item < s.items {
			s.work(w, int(item))
			s.finished.Add(1)
		}
	}
}

// blocks is how many runs of size cover n.
func blocks(n, size int) int { return (n + size - 1) / size }

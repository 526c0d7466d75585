package tuned

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"bugmap/model/tensor"
)

// team shares the items of one step among threads. A forward pass is hundreds of steps of well under
// a millisecond, and waking a parked goroutine for each costs too much: so helpers poll while the
// team is gathered.
//
// Each thread starts on its own share of the items, so the rows that it wrote in one step are in its cache for the next.
// It then helps with the others' shares, which lets fast cores take more.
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
	wordScratch
	_ cpu.CacheLinePad
}

type step struct {
	work     func(w *workspace, item int)
	shares   []share // by thread
	finished atomic.Int64
}

// share is the items from next to end, which threads claim one by one.
type share struct {
	next atomic.Int64
	end  int64
	_    cpu.CacheLinePad
}

func newTeam(threads int) *team { return &team{workspaces: make([]workspace, threads)} }

func (t *team) size() int { return len(t.workspaces) }

// gather starts the helpers, and returns the function that ends them.
func (t *team) gather() (dismiss func()) {
	var helpers sync.WaitGroup
	var dismissed atomic.Bool
	for i := 1; i < t.size(); i++ {
		helpers.Go(func() {
			var last *step
			for {
				poll(func() bool { return t.current.Load() != last || dismissed.Load() })
				last = t.current.Load()
				if dismissed.Load() {
					return
				}
				t.help(last, i)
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
	if items == 1 {
		work(&t.workspaces[0], 0)
		return
	}
	s := &step{work: work, shares: make([]share, t.size())}
	for i := range s.shares {
		own := evenPart(items, t.size(), i)
		s.shares[i].next.Store(int64(own.Start))
		s.shares[i].end = int64(own.End)
	}
	t.current.Store(s)
	t.steps++
	t.help(s, 0)
	poll(func() bool { return s.finished.Load() == int64(items) })
}

// poll waits for a condition. It yields only now and then, as every yield takes a lock that all cores share.
func poll(holds func() bool) {
	const pollsPerYield = 1000
	for polls := 1; !holds(); polls++ {
		if polls%pollsPerYield == 0 {
			runtime.Gosched()
		}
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

func (t *team) help(s *step, thread int) {
	var finished int64
	for offset := range s.shares {
		from := &s.shares[(thread+offset)%len(s.shares)]
		for from.next.Load() < from.end {
			item := from.next.Add(1) - 1
			if item < from.end {
				s.work(&t.workspaces[thread], int(item))
				finished++
			}
		}
	}
	if finished > 0 {
		s.finished.Add(finished)
	}
}

// evenPart gives one of so many runs that cover n, and differ in length by at most one.
func evenPart(n, parts, index int) tensor.Range {
	return tensor.Range{Start: index * n / parts, End: (index + 1) * n / parts}
}

// blocks is how many runs of size cover n.
func blocks(n, size int) int { return (n + size - 1) / size }

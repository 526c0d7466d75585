package sandbox

import (
	"bufio"
	"encoding/gob"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// handedOver guards against starting a binary that would not know that it is a child, and would start another.
var handedOver atomic.Bool

// HandOver serves the parent and exits if this process is a child. Otherwise it returns at once.
func HandOver() {
	if len(os.Args) != 2 || os.Args[1] != childFlag {
		handedOver.Store(true)
		return
	}
	// Ctrl-C reaches the whole process group, and is the parent's to act on.
	signal.Ignore(os.Interrupt)
	// A running module never yields its thread, and the two watchers below need another.
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))

	requests := make(chan request)
	go readRequests(requests)
	results := gob.NewEncoder(os.Stdout)
	send := func(answer result) {
		if err := results.Encode(answer); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	guests := newGuests(func(output []byte) []byte {
		send(result{Output: output, Waiting: true})
		return (<-requests).Input
	})
	for next := range requests {
		done := make(chan struct{})
		go watchHeap(next.Limits, done)
		answer := guests.handle(next)
		close(done)
		send(answer)
	}
}

// readRequests ends the process when the parent closes the pipe or dies, even while a module runs.
func readRequests(requests chan<- request) {
	input := gob.NewDecoder(bufio.NewReader(os.Stdin))
	for {
		var next request
		if input.Decode(&next) != nil {
			os.Exit(0)
		}
		requests <- next
	}
}

// watchHeap catches what the cap on linear memory does not: huge tables, and modules that swell when compiled.
func watchHeap(limits Limits, done <-chan struct{}) {
	// Growing a buffer leaves as much again in garbage. The rest is for tables, the compiler and the call stack.
	ceiling := uint64(limits.Memory) + 4*uint64(limits.Output) + 512<<20
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for ticks := time.Tick(20 * time.Millisecond); ; {
		select {
		case <-done:
			return
		case <-ticks:
			metrics.Read(heap)
			if heap[0].Value.Uint64() > ceiling {
				os.Exit(exitOutOfMemory)
			}
		}
	}
}

package sandbox

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// failureCounters are the kernel's counts of connections that were refused or had no route.
var failureCounters = []string{"Ip:OutNoRoutes", "Tcp:AttemptFails", "Udp:NoPorts", "Ip6OutNoRoutes", "Udp6NoPorts"}

// Connections counts the connections that commands failed to make. It sees only commands that have a network of their
// own, as they do under bubblewrap with no grant of the loopback. It must be closed.
type Connections struct {
	mutex sync.Mutex
	// statistics stay readable after their command has ended, as an open one keeps its network alive.
	statistics []*os.File
}

// watch adds the network of a process. One that has already ended is not counted.
func (c *Connections) watch(pid int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, name := range []string{"snmp", "snmp6"} {
		file, err := os.Open(fmt.Sprintf("/proc/%d/net/%s", pid, name))
		if err == nil {
			c.statistics = append(c.statistics, file)
		}
	}
}

// Failed gives the count so far.
func (c *Connections) Failed() (count int, err error) {
	const mostBytes = 1 << 20
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, file := range c.statistics {
		text, err := io.ReadAll(io.NewSectionReader(file, 0, mostBytes))
		if err != nil {
			return 0, err
		}
		count += countFailures(string(text))
	}
	return count, nil
}

// Close lets the networks go.
func (c *Connections) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	closeAll(c.statistics...)
	c.statistics = nil
}

// countFailures reads both of Linux's layouts: a row of names over a row of values, or a name and a value on each row.
func countFailures(statistics string) (count int) {
	var above []string
	for line := range strings.Lines(statistics) {
		row := strings.Fields(line)
		for i := 1; i < len(row); i++ {
			name := row[0]
			if len(above) == len(row) && above[0] == row[0] {
				name += above[i]
			}
			if slices.Contains(failureCounters, name) {
				value, _ := strconv.Atoi(row[i]) // the kernel writes only numbers here
				count += value
			}
		}
		above = row
	}
	return count
}

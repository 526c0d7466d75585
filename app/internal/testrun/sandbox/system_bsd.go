//go:build unix && !linux

package sandbox

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
)

var isolatingKinds = map[string][]Kind{"darwin": {Seatbelt}}[runtime.GOOS]

func probe(ctx context.Context, kind Kind) error { return runTrial(ctx, kind) }

func startTree(l launch, pipes streams) (tree, error) { return startSupervised(l.jobSpec(), pipes) }

func startConfined(job jobSpec) (pid int, err error) { return job.start() }

func landlockVersion() int { return 0 }

// killOrphans finds none here, where every command has a supervisor.
func killOrphans(string) int { return 0 }

func listProcesses() (list []processEntry) {
	table, _ := exec.Command("/bin/ps", "-ax", "-o", "pid=", "-o", "ppid=", "-o", "rss=").Output()
	for line := range strings.Lines(string(table)) {
		var entry processEntry
		if _, err := fmt.Sscan(line, &entry.pid, &entry.parent, &entry.residentBytes); err == nil {
			entry.residentBytes <<= 10
			list = append(list, entry)
		}
	}
	return list
}

func proportionalBytes(process processEntry) int64 { return process.residentBytes }

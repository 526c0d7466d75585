package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

func processIDs() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// procFile is empty for a process that has ended.
func procFile(pid int, name string) []byte {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return content
}

func listProcesses() (list []processEntry) {
	const parentField, residentField = 1, 21 // counted from after the name, which may hold anything
	for _, pid := range processIDs() {
		stat := procFile(pid, "stat")
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > residentField {
			parent, _ := strconv.Atoi(fields[parentField])
			pages, _ := strconv.ParseInt(fields[residentField], 10, 64)
			list = append(list, processEntry{pid, parent, pages * int64(os.Getpagesize())})
		}
	}
	return list
}

func proportionalBytes(process processEntry) int64 {
	_, rest, _ := bytes.Cut(procFile(process.pid, "smaps_rollup"), []byte("\nPss:"))
	var kibibytes int64
	if _, err := fmt.Sscan(string(rest), &kibibytes); err != nil {
		return process.residentBytes
	}
	return kibibytes << 10
}

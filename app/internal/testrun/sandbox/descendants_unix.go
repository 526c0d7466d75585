//go:build unix

package sandbox

type processEntry struct {
	pid, parent   int
	residentBytes int64
}

func descendants(ancestor int) []processEntry {
	children := map[int][]processEntry{}
	for _, entry := range listProcesses() {
		children[entry.parent] = append(children[entry.parent], entry)
	}
	var found []processEntry
	adopt := func(parent int) {
		found = append(found, children[parent]...)
		delete(children, parent) // the list is not of one instant, and could hold a cycle
	}
	adopt(ancestor)
	for i := 0; i < len(found); i++ {
		adopt(found[i].pid)
	}
	return found
}

func treeExceeds(ancestor int, memoryBytes int64) bool {
	members := descendants(ancestor)
	var resident, proportional int64
	for _, member := range members {
		resident += member.residentBytes
	}
	if resident <= memoryBytes {
		return false
	}
	// That counted the pages which forks share once for each. The fair count is slow, so it only confirms.
	for _, member := range members {
		proportional += proportionalBytes(member)
	}
	return proportional > memoryBytes
}

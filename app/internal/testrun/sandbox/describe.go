package sandbox

import (
	"fmt"
	"strings"
)

// Describe says in one sentence what is isolated and what is not.
func (b *Box) Describe() string { return b.kind.Describe(b.options.Grants) }

// Describe says the same before there is a box.
func (k Kind) Describe(grants Grants) string { return describe(k, grants, landlockVersion()) }

func describe(kind Kind, grants Grants, landlock int) string {
	if kind == None {
		return "Tests run on a copy with no sandbox: they get a cleared environment, but can read and change all " +
			"that you can, and use the network."
	}
	writable := "write only to private folders with a copy of the project"
	granted, readable := grants.SplitPaths()
	if kind == Landlock {
		granted = append([]string{"/dev/shm"}, granted...)
	}
	if len(granted) > 0 {
		writable += " and to " + strings.Join(granted, ", ")
	}
	if len(readable) > 0 {
		writable += ", may read " + strings.Join(readable, ", ")
	}
	network := "have no network"
	switch {
	case grants.Loopback && kind == Seatbelt:
		network = "reach no network but loopback"
	case grants.Loopback:
		network = "can use the whole network, as loopback cannot be granted alone"
	case kind == Bubblewrap:
		network = "have no network but a loopback of their own"
	case kind == Landlock && landlock < 4:
		network = "can use the whole network"
	case kind == Landlock:
		network = "cannot use plain TCP, even to their own servers"
	}
	gaps := ""
	if kind == Landlock {
		gaps = fmt.Sprintf(
			"; this kernel's Landlock (ABI %d) does not stop %s",
			landlock,
			strings.Join(landlockGaps(landlock), ", "),
		)
	}
	return fmt.Sprintf(
		"Under %s, tests %s, cannot read your home folder or environment, and %s%s.",
		kind,
		writable,
		network,
		gaps,
	)
}

func landlockGaps(version int) (gaps []string) {
	for _, gap := range []struct {
		closedIn int
		what     string
	}{{3, "emptying your files"}, {6, "signals to your processes"}, {9, "your Unix sockets"}, {10, "UDP"}} {
		if version < gap.closedIn {
			gaps = append(gaps, gap.what)
		}
	}
	return append(gaps, "rarer protocols such as Multipath TCP", "or changes to your files' modes and times")
}

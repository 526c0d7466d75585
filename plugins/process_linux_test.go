package plugins_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"bugmap/plugins"
)

// status gives the fields of a process's stat file from its state on, or none if it is gone.
func status(pid string) []string {
	stat, _ := os.ReadFile(filepath.Join("/proc", pid, "stat"))
	return strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
}

func childrenOf(parent int) (pids []string) {
	for _, entry := range must(os.ReadDir("/proc")) {
		if fields := status(entry.Name()); len(fields) > 1 && fields[1] == strconv.Itoa(parent) {
			pids = append(pids, entry.Name())
		}
	}
	return pids
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never:", what)
		}
	}
}

func TestOneChildStartsAtTheFirstCallAndEndsAtClose(t *testing.T) {
	before := len(childrenOf(os.Getpid()))
	var counts []int
	count := func() { counts = append(counts, len(childrenOf(os.Getpid()))-before) }
	host := open(t, plugins.Options{CacheDir: cacheDir})
	host.ForFile("a.py").Hash()
	count()
	wantWorking(t, host)
	wantWorking(t, host)
	count()
	host.Close()
	count()
	if !slices.Equal(counts, []int{0, 1, 0}) {
		t.Errorf("children when opened, used and closed: %v", counts)
	}
}

func TestABusyChildDiesWithItsParent(t *testing.T) {
	if folder := os.Getenv("BUGMAP_TEST_DOOMED"); folder != "" {
		_, err := must(open(t, plugins.Options{MaxTime: time.Minute}).Load(folder)).Outline(t.Context(), nil)
		t.Fatal("the plugin returned:", err)
	}
	parent := exec.Command(must(os.Executable()), "-test.run=^"+t.Name()+"$")
	folder := pluginFolder(t, rogueManifest(), branchingModule())
	parent.Env = append(os.Environ(), "BUGMAP_TEST_DOOMED="+folder, "TMPDIR="+t.TempDir())
	check(parent.Start())
	var child string
	eventually(t, "the child has spun for 0.2 s", func() bool {
		for _, child = range childrenOf(parent.Process.Pid) {
			const userTicks = 11
			if fields := status(child); len(fields) > userTicks && must(strconv.Atoi(fields[userTicks])) > 20 {
				return true
			}
		}
		return false
	})
	check(parent.Process.Kill())
	_ = parent.Wait()
	eventually(
		t,
		"the child has ended",
		func() bool { fields := status(child); return len(fields) == 0 || fields[0] == "Z" },
	)
}

package sandbox

import (
	"fmt"
	"os"
	"runtime"

	"github.com/landlock-lsm/go-landlock/landlock"
	kernel "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// landlockVersion is the kernel's ABI, or zero.
func landlockVersion() int {
	version, err := kernel.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return version
}

// startConfined makes this process the parent of the command's orphans, and starts it.
func startConfined(job jobSpec) (pid int, err error) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, fmt.Errorf("becoming a subreaper: %w", err)
	}
	if !job.Landlock {
		return job.start()
	}
	// Only the thread that forks is confined, so the command cannot signal or trace its supervisor.
	onTemporaryThread(func() {
		if err = confineThread(job); err == nil {
			pid, err = job.start()
		}
	})
	return pid, err
}

// onTemporaryThread runs work on a thread that ends with it.
func onTemporaryThread(work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if unix.Gettid() != unix.Getpid() {
			work()
			return
		}
		// The main thread never ends. While it is held here, the next try gets another.
		defer runtime.UnlockOSThread()
		onTemporaryThread(work)
	}()
	<-done
}

func confineThread(job jobSpec) error {
	rules := []landlock.Rule{
		landlock.RODirs("/proc"),
		landlock.RWFiles("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom").
			WithIoctlDev().
			IgnoreIfMissing(),
	}
	for _, path := range job.Readable {
		if isFolder(path) {
			rules = append(rules, landlock.RODirs(path))
		} else {
			rules = append(rules, landlock.ROFiles(path).IgnoreIfMissing())
		}
	}
	for _, path := range job.Writable {
		if isFolder(path) {
			rules = append(rules, landlock.RWDirs(path).WithRefer().WithResolveUnix())
		} else {
			rules = append(rules, landlock.RWFiles(path).WithIoctlDev().WithResolveUnix())
		}
	}
	config := landlock.V11.BestEffort()
	if job.Network {
		config.HandledAccessNet = 0 // its rules know ports, and no addresses
	}
	ruleset, flags, err := config.NewRulesetFD(rules...)
	if err != nil {
		return err
	}
	if ruleset < 0 {
		return fmt.Errorf("ABI %d of Landlock cannot hold the rules", landlockVersion())
	}
	defer unix.Close(ruleset)
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("forgoing new privileges: %w", err)
	}
	var noCapabilities [2]unix.CapUserData
	if err := unix.Capset(
		&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3},
		&noCapabilities[0],
	); err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	return kernel.LandlockRestrictSelf(ruleset, flags)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

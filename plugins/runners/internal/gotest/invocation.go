package gotest

import (
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
)

// invocation is a go test command, taken apart.
type invocation struct {
	folder    string // of -C
	packages  []string
	run, skip string
	linkFlags string
	// buildFlags are for the go command, and testFlags for the test binary.
	buildFlags, testFlags []string
}

var (
	buildSwitches = strings.Fields("race msan asan trimpath modcacherw linkshared")
	buildSettings = strings.Fields(
		"tags mod modfile gcflags asmflags gccgoflags compiler buildmode installsuffix pgo pkgdir toolexec p",
	)
	testSwitches = strings.Fields("short fullpath")
	testSettings = strings.Fields("parallel shuffle cpu count")
	// These say how to report or when to stop, which is the plan's business.
	droppedSwitches = strings.Fields("a v x json work cover failfast benchmem buildvcs artifacts")
	droppedSettings = strings.Fields(
		`timeout vet o covermode coverpkg coverprofile outputdir bench benchtime trace cpuprofile
		memprofile memprofilerate blockprofile blockprofilerate mutexprofile mutexprofilefraction`,
	)
	// With these, go test does something other than run test binaries built from the project's files.
	foreignFlags = strings.Fields("c n list fuzz exec overlay")
)

// parseCommand reports whether this runner can stand in for the command.
func parseCommand(command []string) (asked invocation, ours bool) {
	if len(command) < 2 || paths.Program(command[0]) != "go" {
		return asked, false
	}
	args := command[1:]
	if folder, found := strings.CutPrefix(args[0], "-C="); found {
		asked.folder = folder
		args = args[1:]
	} else if args[0] == "-C" && len(args) > 1 {
		asked.folder = args[1]
		args = args[2:]
	}
	if len(args) == 0 || args[0] != "test" {
		return asked, false
	}
	return asked.withArguments(args[1:])
}

func (v invocation) withArguments(args []string) (_ invocation, ours bool) {
	// As in go test, a word after an unknown flag is the test binary's.
	packagesEnded := false
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if !strings.HasPrefix(arg, "-") {
			if packagesEnded {
				v.testFlags = append(v.testFlags, arg)
			} else if v.packages = append(v.packages, arg); strings.HasSuffix(arg, ".go") {
				return v, false
			}
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(strings.TrimLeft(arg, "-"), "test."), "=")
		takesValue := slices.Contains(
			slices.Concat(buildSettings, testSettings, droppedSettings, []string{"C", "run", "skip", "ldflags"}),
			name,
		)
		if takesValue && !hasValue {
			if len(args) == 0 {
				return v, false
			}
			value = args[0]
			hasValue = true
			args = args[1:]
		}
		setting := name
		if hasValue {
			setting += "=" + value
		}
		switch {
		case slices.Contains(foreignFlags, name):
			return v, false
		case name == "args":
			v.testFlags = append(v.testFlags, args...)
			args = nil
		case name == "C":
			v.folder = value
		case name == "run":
			v.run = value
		case name == "skip":
			v.skip = value
		case name == "ldflags":
			v.linkFlags = value
		case slices.Contains(buildSwitches, name) || slices.Contains(buildSettings, name):
			v.buildFlags = append(v.buildFlags, "-"+setting)
		case slices.Contains(testSwitches, name) || slices.Contains(testSettings, name):
			v.testFlags = append(v.testFlags, "-test."+setting)
		case !slices.Contains(droppedSwitches, name) && !slices.Contains(droppedSettings, name):
			v.testFlags = append(v.testFlags, arg)
			packagesEnded = true
		}
	}
	return v, true
}

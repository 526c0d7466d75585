package jvm

import (
	"bugmap/plugins/runners/internal/paths"

	"path"
	"slices"
	"strings"
)

// invocation is the user's Maven command, taken apart.
type invocation struct {
	// flags shape the build, and settings are those that name a file with credentials.
	flags, settings []string
	// properties are NAME=VALUE, which Surefire hands to the tests.
	properties []string
	// These select tests.
	tests, groups, excludedGroups string
	projects                      []string
	alsoMakes                     bool
	// laterPhases would run integration tests too.
	laterPhases []string
}

var (
	flagsWithValues = strings.Fields(
		`-D --define -P --activate-profiles -pl --projects -f --file -s --settings -gs --global-settings
		-t --toolchains -gt --global-toolchains -T --threads -l --log-file -rf --resume-from -b --builder --color`,
	)
	// These would hide or shuffle the log that the build is learned from, or need the network.
	droppedFlags = strings.Fields(
		"-q --quiet -T --threads -l --log-file -b --builder --color -U --update-snapshots -fn --fail-never",
	)
)

func parseInvocation(args []string) (in invocation) {
	for i := 0; i < len(args); i++ {
		flag, value := splitFlag(args[i])
		if value == "" && slices.Contains(flagsWithValues, flag) && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch {
		case !strings.HasPrefix(flag, "-"):
			if slices.Contains([]string{"integration-test", "verify", "install", "deploy"}, flag) {
				in.laterPhases = append(in.laterPhases, flag)
			}
		case slices.Contains(droppedFlags, flag):
		case flag == "-D" || flag == "--define":
			in.define(value)
		case flag == "-s" || flag == "--settings":
			in.settings = []string{flag, value}
		case value == "":
			in.alsoMakes = in.alsoMakes || strings.HasPrefix(flag, "-am") || strings.HasPrefix(flag, "--also-make")
			in.flags = append(in.flags, flag)
		default:
			if flag == "-pl" || flag == "--projects" {
				in.projects = append(in.projects, strings.Split(value, ",")...)
			}
			in.flags = append(in.flags, flag, value)
		}
	}
	if len(in.projects) > 0 {
		// Otherwise the tests would run installed jars of the other modules, and not their sources.
		in.flags = append(in.flags, "-am")
	}
	return in
}

func splitFlag(arg string) (flag, value string) {
	if len(arg) > 2 && arg[0] == '-' && strings.ContainsRune("DPT", rune(arg[1])) {
		return arg[:2], strings.TrimPrefix(arg[2:], "=")
	}
	flag, value, _ = strings.Cut(arg, "=")
	return flag, value
}

func (in *invocation) define(property string) {
	name, value, valued := strings.Cut(property, "=")
	switch name {
	case "test":
		in.tests = value
	case "groups":
		in.groups = value
	case "excludedGroups":
		in.excludedGroups = value
	default:
		in.flags = append(in.flags, "-D"+property)
		if !valued {
			property += "=true"
		}
		in.properties = append(in.properties, property)
	}
}

// selects reports whether -pl names a module, when Maven runs in a folder.
func (in *invocation) selects(m *module, folder string) bool {
	// Maven itself leaves out the excluded ones.
	included := slices.DeleteFunc(
		slices.Clone(in.projects),
		func(name string) bool { return strings.IndexAny(name, "!-") == 0 },
	)
	return in.alsoMakes || len(included) == 0 || slices.ContainsFunc(included, func(name string) bool {
		name = strings.TrimLeft(paths.Slashed(name), "+?")
		if _, artifact, found := strings.Cut(name, ":"); found {
			return artifact == m.artifact
		}
		return strings.HasSuffix(m.folder, path.Clean("/"+strings.TrimSuffix(name, "pom.xml"))) ||
			path.Join(folder, name) == m.folder
	})
}

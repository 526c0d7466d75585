package cargo

import (
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
)

// invocation is a cargo test command, taken apart.
type invocation struct {
	// start is the program, with any +toolchain.
	start []string
	// flags shape the build, and targets choose what is built. manifest is among the flags too.
	flags, targets, manifest []string
	// filters choose tests by name. harness has the test programs' other flags.
	filters, harness []string
	// choosesPackages means that it may leave out some of a workspace's.
	choosesPackages bool
}

var (
	flagsWithValues = strings.Fields(`-p --package --exclude -F --features -j --jobs --profile --target --target-dir
		--manifest-path --config -Z --color --message-format --bin --example --test --bench
		--skip --test-threads --format --logfile --shuffle-seed`)
	targetFlags = strings.Fields(
		"--lib --bin --bins --example --examples --test --tests --bench --benches --all-targets --doc",
	)
	// droppedFlags would change the output that is read, or the place of the build.
	droppedFlags = strings.Fields(
		`-q --quiet -v -vv --verbose --no-run --no-fail-fast --color --message-format --target-dir
		--nocapture --no-capture --show-output --format --logfile`,
	)
)

// takeFlag gives the first of some arguments with its value, and its name alone.
func takeFlag(args []string) (name string, words []string) {
	name, _, hasValue := strings.Cut(args[0], "=")
	if !hasValue && len(args) > 1 && slices.Contains(flagsWithValues, name) {
		return name, args[:2]
	}
	return name, args[:1]
}

func parseCommand(command []string) (in invocation, isOurs bool) {
	in.start = command[:1]
	if len(command) > 1 && strings.HasPrefix(command[1], "+") {
		in.start = command[:2]
	}
	args := command[len(in.start):]
	verb := ""
	for len(args) > 0 && args[0] != "--" {
		name, words := takeFlag(args)
		args = args[len(words):]
		switch {
		case slices.Contains(droppedFlags, name):
		case slices.Contains(targetFlags, name):
			in.targets = append(in.targets, words...)
		case name == "--manifest-path":
			in.manifest = words
			in.flags = append(in.flags, words...)
		case strings.HasPrefix(name, "-p"), name == "--package", name == "--exclude":
			in.choosesPackages = true
			in.flags = append(in.flags, words...)
		case strings.HasPrefix(name, "-"):
			in.flags = append(in.flags, words...)
		case verb == "":
			verb = name
		default:
			in.filters = append(in.filters, words...)
		}
	}
	in.readHarness(args[min(1, len(args)):])
	return in, paths.Program(command[0]) == "cargo" && (verb == "test" || verb == "t")
}

func (in *invocation) readHarness(args []string) {
	for len(args) > 0 {
		name, words := takeFlag(args)
		args = args[len(words):]
		switch {
		case slices.Contains(droppedFlags, name):
		case name == "--skip" || name == "--exact" || !strings.HasPrefix(name, "-"):
			in.filters = append(in.filters, words...)
		default:
			in.harness = append(in.harness, words...)
		}
	}
}

// test gives a cargo test command with the user's flags for the build, and some more.
func (in *invocation) test(more ...string) []string {
	return slices.Concat(in.start, []string{"test"}, in.flags, more)
}

func (in *invocation) isOnlyDocs() bool { return slices.Contains(in.targets, "--doc") }

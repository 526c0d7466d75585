package node

import (
	"slices"
	"strings"
)

var (
	// flagsWithValues are those of Node 20 to 26 that can go with tests, and whose value may be the next word.
	flagsWithValues = strings.Fields(`-C -e -r --allow-fs-read --allow-fs-write --build-snapshot-config --conditions
		--cpu-prof-dir --cpu-prof-interval --cpu-prof-name --debug-port --diagnostic-dir --disable-proto --disable-warning
		--dns-result-order --env-file --env-file-if-exists --eval --experimental-config-file --experimental-default-type
		--experimental-loader --experimental-package-map --experimental-policy --experimental-sea-config
		--experimental-test-isolation --experimental-test-tag-filter
		--heap-prof-dir --heap-prof-interval --heap-prof-name --heapsnapshot-near-heap-limit --heapsnapshot-signal
		--icu-data-dir --import --input-type --inspect-port --inspect-publish-uid --loader --localstorage-file
		--max-http-header-size --max-old-space-size-percentage --network-family-autoselection-attempt-timeout
		--openssl-config --policy-integrity --redirect-warnings --report-dir --report-directory --report-filename --report-signal
		--require --run --secure-heap --secure-heap-min --snapshot-blob --test-concurrency --test-coverage-branches
		--test-coverage-exclude --test-coverage-functions --test-coverage-include --test-coverage-lines --test-global-setup
		--test-isolation --test-name-pattern --test-random-seed --test-reporter --test-reporter-destination
		--test-rerun-failures --test-shard --test-skip-pattern --test-timeout --title --tls-cipher-list --tls-keylog
		--trace-event-categories --trace-event-file-pattern --trace-require-module --unhandled-rejections --use-largepages
		--v8-pool-size --vfs-load --vfs-mount --watch-kill-signal --watch-path`)
	testFilters = strings.Fields(
		"--test-name-pattern --test-skip-pattern --test-only --test-shard --experimental-test-tag-filter",
	)
	// droppedFlags are prefixes. They are for the process that `node --test` keeps above those of the files, or they
	// change the order of the tests, or they wait for a debugger.
	droppedFlags = strings.Fields(
		`--test-reporter --test-concurrency --test-coverage --experimental-test-coverage --test-isolation
		--experimental-test-isolation --test-rerun-failures --test-random --watch --inspect --debug-port`,
	)
	coverageThresholds = strings.Fields("--test-coverage-branches --test-coverage-functions --test-coverage-lines")

	// With one of these, the tool runs no tests.
	jestInquiries   = strings.Fields("-h --help --version --clearCache --collectTests --init --listTests --showConfig")
	vitestInquiries = strings.Fields("-h --help -v --version --clearCache --listTags --mergeReports --merge-reports")
	mochaInquiries  = strings.Fields("-h --help -V --version --list-interfaces --list-reporters --dry-run")
	vitestCommands  = strings.Fields("bench complete init list typecheck")
)

// nodeFlag is one of Node's arguments, which need not be a flag.
type nodeFlag struct {
	name, value string
	// words are as they were given.
	words []string
}

// firstFlag reads the first of some arguments, with its value.
func firstFlag(args []string) nodeFlag {
	if !strings.HasPrefix(args[0], "-") {
		return nodeFlag{name: args[0], words: args[:1]}
	}
	name, value, hasValue := strings.Cut(args[0], "=")
	name = strings.ReplaceAll(name, "_", "-") // Node takes either
	if !hasValue && len(args) > 1 && slices.Contains(flagsWithValues, name) {
		return nodeFlag{name, args[1], args[:2]}
	}
	return nodeFlag{name, value, args[:1]}
}

func (f nodeFlag) String() string {
	if f.value == "" {
		return f.name
	}
	return f.name + "=" + f.value
}

func (f nodeFlag) isDropped() bool {
	return slices.ContainsFunc(droppedFlags, func(prefix string) bool { return strings.HasPrefix(f.name, prefix) })
}

// note says how the result may differ without a dropped flag, or is "".
func (f nodeFlag) note() string {
	switch {
	case strings.HasSuffix(f.name, "test-isolation") && f.value == "none":
		return "`" + f.String() + "` is left out: each test file runs in a process of its own"
	case slices.Contains(coverageThresholds, f.name):
		return "`" + f.String() + "` is left out: low coverage fails no test"
	}
	return ""
}

func hasAnyFlag(args, flags []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(flags, name)
	})
}

// readNode reads Node's arguments, which may start its own test runner or another tool.
func (v *invocation) readNode(args []string) bool {
	var flags, selection, notes []string
	var globalSetup string
	testing := false
	for len(args) > 0 {
		flag := firstFlag(args)
		isFile := !strings.HasPrefix(flag.name, "-")
		switch {
		case flag.name == "--test":
			testing = true
		case flag.name == "--":
		case isFile && !testing:
			return v.readScript(args, flags)
		case isFile, slices.Contains(testFilters, flag.name):
			selection = append(selection, flag.String())
		case flag.name == "--test-global-setup":
			globalSetup = flag.value
		case !flag.isDropped():
			flags = append(flags, flag.words...)
		case flag.note() != "":
			notes = append(notes, flag.note())
		}
		args = args[len(flag.words):]
	}
	if !testing {
		return false
	}
	v.Tool = nodeTest
	v.NodeFlags = flags
	v.Args = selection
	v.GlobalSetup = globalSetup
	v.Notes = notes
	return true
}

// readScript reads a command such as `node --experimental-vm-modules jest.js`, from the script on.
func (v *invocation) readScript(words, nodeFlags []string) bool {
	script := toolName(words[0])
	if !slices.Contains([]string{"jest", "vitest", "mocha", "_mocha"}, script) {
		return false
	}
	isTool := v.readTool(words)
	if isTool {
		v.NodeFlags = nodeFlags
	}
	return isTool
}

// Package cargo runs the tests of Rust's crates. Cargo builds them with the toolchain's own coverage, and the runner
// starts the test programs as cargo would. It imports only the SDK and the runners' shared packages.
package cargo

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/runners/internal/toolchains"
	"bugmap/plugins/sdk"
)

// Runner implements [sdk.Runner].
type Runner struct {
	machine sdk.Machine
	setup   sdk.Setup
	asked   invocation
	// workspace is the folder that the compiler's paths start at.
	workspace string
	// llvm is nil if there is no coverage.
	llvm *llvmTools
	// docFlags are the user's RUSTDOCFLAGS.
	docFlags string

	// targets have the test programs that have been built, by their sources. programs are the crates' own.
	targets  map[string]*target
	programs []string
	// hasTouched means that the project's crates have been built from this copy.
	hasTouched bool
	// broken is why the last build failed. It holds until a file changes.
	broken string
	// docs are the doc tests of the code as it is now, or nil if they are yet to be listed.
	docs  []docTest
	notes runs.Notes
}

// Prepare implements [sdk.Runner].
func (r *Runner) Prepare(machine sdk.Machine, setup sdk.Setup) (sdk.Needs, error) {
	*r = Runner{machine: machine, setup: setup, targets: map[string]*target{}, docFlags: machine.Getenv("RUSTDOCFLAGS")}
	r.asked, _ = parseCommand(paths.AllInCopy(setup, setup.Suite.Command))
	cargo := machine.Find(r.asked.start[0])
	if cargo == "" {
		return sdk.Needs{Missing: []sdk.Missing{{Tool: "cargo", Install: "rustup default stable"}}}, nil
	}
	if setup.Suite.Options["each"]+setup.Suite.Options["lcov"] != "" {
		r.notes.Add("--each and --lcov are not used: cargo's tests have coverage without them")
	}
	env := toolchains.Cargo(machine, r.scratch("unused")).Env
	workspace, err := r.output(env, slices.Concat(
		r.asked.start, []string{"locate-project", "--workspace", "--message-format=plain"}, r.asked.manifest,
	))
	if err != nil {
		return sdk.Needs{}, err
	}
	r.workspace = path.Dir(paths.Slashed(workspace))
	wrapper, err := r.prepareCoverage(env)
	if err != nil {
		return sdk.Needs{}, err
	}
	// Cargo does not build anew when a wrapper of the compiler comes or goes, so each has its own folder.
	folder := "cargo-plain"
	if r.llvm != nil {
		folder = "cargo-covered"
	}
	needs := toolchains.Cargo(machine, path.Join(setup.Cache, folder))
	needs.Env = append(needs.Env, "RUSTC_WRAPPER="+wrapper, "LLVM_PROFILE_FILE="+r.scratch("discarded.profraw"))
	needs.Show = append(needs.Show, program.Folders(machine, setup, cargo)...)
	if r.llvm != nil {
		needs.Show = append(needs.Show, program.Folders(machine, setup, r.llvm.cov)...)
	}
	if r.asked.choosesPackages {
		r.notes.Add("no patch is checked against the packages that the command leaves out")
	}
	own := r.asked.test(slices.Concat(r.asked.targets, []string{"--"}, r.asked.harness, r.asked.filters)...)
	needs.Own = &sdk.OwnCommand{Command: sdk.Command{Args: own}, Shown: setup.Suite.Command, SamePrograms: true}
	return needs, nil
}

func (r *Runner) output(env, args []string) (string, error) {
	ending, err := r.machine.Run(sdk.Command{Args: args, Env: env})
	if err == nil && ending.Code != 0 {
		err = fmt.Errorf("%s failed: %s", paths.Program(args[0]), strings.TrimSpace(string(ending.Stderr)))
	}
	return strings.TrimSpace(string(ending.Stdout)), err
}

// List implements [sdk.Runner].
func (r *Runner) List(machine sdk.Machine) (tests []sdk.Test, err error) {
	r.machine = machine
	all, err := r.everything()
	if r.broken != "" {
		return nil, errors.New("the tests do not build:\n" + r.broken)
	}
	for _, t := range all {
		tests = append(tests, t.Test)
	}
	return tests, err
}

func (r *Runner) scratch(name string) string { return path.Join(r.setup.Scratch, name) }

// fromRoot gives the project's name for an absolute path in the copy, and any other path as it is.
func (r *Runner) fromRoot(file string) string { return strings.TrimPrefix(file, r.setup.Root+"/") }

package command

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// adoptCargo makes any cargo command work offline, and reads cargo test's own output.
func (r *Runner) adoptCargo(needs *sdk.Needs) error {
	cargoHome, rustupHome := r.userFolder("CARGO_HOME", ".cargo"), r.userFolder("RUSTUP_HOME", ".rustup")
	// The rest of cargo's home has credentials in it.
	for _, name := range []string{"bin", "registry", "git", "config", "config.toml"} {
		needs.Show = append(needs.Show, path.Join(cargoHome, name))
	}
	needs.Show = append(needs.Show, rustupHome)
	needs.Env = append(
		needs.Env,
		"CARGO_HOME="+cargoHome,
		"RUSTUP_HOME="+rustupHome,
		"CARGO_NET_OFFLINE=true",
		"RUSTUP_AUTO_INSTALL=0",
		"CARGO_TARGET_DIR="+path.Join(r.setup.Cache, "cargo-target"),
		"CARGO_TERM_COLOR=never",
		"RUST_BACKTRACE=1",
	)
	for _, name := range []string{"RUSTUP_TOOLCHAIN", "RUSTFLAGS", "RUSTDOCFLAGS", "CARGO_BUILD_TARGET"} {
		if value := r.machine.Getenv(name); value != "" {
			needs.Env = append(needs.Env, name+"="+value)
		}
	}
	own, harness := r.command, []string(nil)
	if i := slices.Index(own, "--"); i >= 0 {
		own, harness = own[:i], own[i+1:]
	}
	if err := r.touchCrates(own, needs.Env); err != nil {
		return err
	}
	verb := slices.IndexFunc(
		own[1:],
		func(arg string) bool { return !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") },
	)
	if verb < 0 || own[verb+1] != "test" && own[verb+1] != "t" {
		return nil
	}
	own = without(own, "-q", "--quiet", "--no-fail-fast")
	harness = without(harness, "-q", "--quiet", "--nocapture", "--no-capture", "--show-output")
	start := slices.Concat(own, []string{"--no-fail-fast", "--"})
	r.command = slices.Concat(start, harness)
	r.parse = parseRustResults
	if slices.Contains(own, "--doc") {
		return nil
	}
	r.build = append(without(own, "--no-run"), "--no-run")
	r.list = slices.Concat(r.command, []string{"--list"})
	r.batch, r.selecting = 100, func(tests []testCase) []string {
		args := slices.Concat(start, without(harness, "--exact"), []string{"--exact"})
		for _, test := range tests {
			args = append(args, test.name)
		}
		return args
	}
	return nil
}

func without(args []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return slices.Contains(unwanted, arg) })
}

// touchCrates has the project's own crates built anew. Cargo goes by times of change, so it would take what an
// earlier run built from an edit for a build of this copy's older files.
func (r *Runner) touchCrates(command, env []string) error {
	args := []string{command[0], "metadata", "--no-deps", "--format-version=1"}
	for i, arg := range command {
		if strings.HasPrefix(arg, "+") && i == 1 {
			args = slices.Insert(args, 1, arg)
		} else if strings.HasPrefix(arg, "--manifest-path=") || arg == "--manifest-path" || i > 0 &&
			command[i-1] == "--manifest-path" {
			args = append(args, arg)
		}
	}
	ending, err := r.machine.Run(sdk.Command{Args: args, Env: env})
	if err != nil {
		return err
	}
	var metadata struct {
		Packages []struct {
			Targets []struct {
				Source string `json:"src_path"`
			}
		}
	}
	if json.Unmarshal(ending.Stdout, &metadata) != nil {
		return fmt.Errorf("cargo metadata failed: %s", ending.Stderr)
	}
	for _, p := range metadata.Packages {
		for _, target := range p.Targets {
			if !paths.Within(paths.Slashed(target.Source), r.setup.Root) {
				continue
			}
			source, err := r.machine.Read(paths.Slashed(target.Source))
			if err == nil {
				err = r.machine.Write(paths.Slashed(target.Source), source)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func rustCase(name string, outcome sdk.Outcome) testCase {
	for _, mode := range []string{" - should panic", " - compile fail", " - compile"} {
		name = strings.TrimSuffix(name, mode)
	}
	return testCase{Result: sdk.Result{Test: sdk.Test{ID: name}, Outcome: outcome}, name: name}
}

func parseRustListing(stdout string) (cases []testCase) {
	for line := range strings.Lines(stdout) {
		if name, found := strings.CutSuffix(strings.TrimSpace(line), ": test"); found {
			cases = append(cases, rustCase(name, ""))
		}
	}
	return cases
}

// parseRustResults reads the test harness's plain output. A failure's details come when its binary ends, so one
// whose binary never got there is left out, to be run again.
func parseRustResults(stdout string) (cases []testCase) {
	var failed []testCase
	details, section := map[string][]string{}, ""
	for line := range strings.Lines(stdout) {
		line = strings.TrimRight(line, "\r\n")
		name, status, isResult := strings.Cut(strings.TrimPrefix(line, "test "), " ... ")
		switch isResult = isResult && strings.HasPrefix(line, "test "); {
		case strings.HasPrefix(line, "test result: "):
			for _, c := range failed {
				c.Output = strings.TrimSpace(strings.Join(details[c.ID], "\n"))
				c.Message = rustMessage(c.Output)
				c.Frames = anyFrames(c.Output)
				cases = append(cases, c)
			}
			failed = nil
			details = map[string][]string{}
			section = ""
		case strings.HasPrefix(line, "---- ") && strings.HasSuffix(line, " stdout ----"):
			section = strings.TrimSuffix(strings.TrimPrefix(line, "---- "), " stdout ----")
		case line == "failures:":
			section = ""
		case section != "":
			details[section] = append(details[section], line)
		case strings.HasPrefix(line, "running "):
			failed = nil
		case isResult && strings.HasPrefix(status, "ignored"):
			cases = append(cases, rustCase(name, sdk.Skipped))
		case isResult && strings.HasPrefix(status, "FAILED"):
			failed = append(failed, rustCase(name, sdk.Failed))
		case isResult && strings.HasPrefix(status, "ok"):
			cases = append(cases, rustCase(name, sdk.Passed))
		}
	}
	return cases
}

func rustMessage(output string) string {
	if _, afterThread, found := strings.Cut(output, " panicked at "); found {
		output = "panicked at " + afterThread
	}
	output, _, _ = strings.Cut(output, "\nstack backtrace:")
	output, _, _ = strings.Cut(output, "\nnote: run with")
	if output == "" {
		return "failed with no message"
	}
	return stableMessage(output)
}

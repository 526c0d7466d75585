package command

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/toolchains"
	"bugmap/plugins/sdk"
)

// adoptCargo makes any cargo command work offline.
func (r *Runner) adoptCargo(needs *sdk.Needs) error {
	offline := toolchains.Cargo(r.machine, path.Join(r.setup.Cache, "cargo-target"))
	needs.Show = append(needs.Show, offline.Show...)
	needs.Env = append(needs.Env, offline.Env...)
	return r.touchCrates(r.command, needs.Env)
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

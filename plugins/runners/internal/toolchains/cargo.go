// Package toolchains lets cargo and Gradle work offline in the sandbox, for their own runners and for any command. It
// imports only the SDK and the runners' shared packages.
package toolchains

import (
	"cmp"
	"path"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// UserFolder is what a variable names, or else a folder in the user's home.
func UserFolder(machine sdk.Machine, variable, inHome string) string {
	home := cmp.Or(machine.Getenv("HOME"), machine.Getenv("USERPROFILE"))
	return paths.Slashed(cmp.Or(machine.Getenv(variable), home+"/"+inHome))
}

// Cargo gives what it needs to build in a folder, from the crates that the user has fetched.
func Cargo(machine sdk.Machine, target string) (needs sdk.Needs) {
	cargoHome := UserFolder(machine, "CARGO_HOME", ".cargo")
	rustupHome := UserFolder(machine, "RUSTUP_HOME", ".rustup")
	// The rest of cargo's home has credentials in it.
	for _, name := range []string{"bin", "registry", "git", "config", "config.toml"} {
		needs.Show = append(needs.Show, path.Join(cargoHome, name))
	}
	needs.Show = append(needs.Show, rustupHome)
	needs.Env = []string{
		"CARGO_HOME=" + cargoHome, "RUSTUP_HOME=" + rustupHome, "CARGO_TARGET_DIR=" + target,
		"CARGO_NET_OFFLINE=true", "RUSTUP_AUTO_INSTALL=0", "CARGO_TERM_COLOR=never", "RUST_BACKTRACE=1",
	}
	for _, name := range []string{"RUSTUP_TOOLCHAIN", "RUSTFLAGS", "RUSTDOCFLAGS", "CARGO_BUILD_TARGET"} {
		if value := machine.Getenv(name); value != "" {
			needs.Env = append(needs.Env, name+"="+value)
		}
	}
	return needs
}

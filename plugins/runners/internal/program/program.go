// Package program helps a runner's Prepare to make the user's tools usable in the sandbox. It imports only the SDK.
package program

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// Folders gives what must be shown for a program to run: its folder, and the installation that it is a link into.
func Folders(machine sdk.Machine, setup sdk.Setup, program string) (folders []string) {
	if program == "" {
		return nil
	}
	places := []string{program}
	if setup.System != "windows" {
		if ending, err := machine.Run(
			sdk.Command{Args: []string{"readlink", "-f", program}, Seconds: 30},
		); err == nil &&
			ending.Code == 0 {
			places = append(places, strings.TrimSuffix(string(ending.Stdout), "\n"))
		}
	}
	home := machine.Getenv("HOME")
	for _, place := range slices.Compact(places) {
		folder := path.Dir(place)
		switch prefix := path.Dir(folder); {
		case folder == home:
			folders = append(folders, place)
		case path.Base(folder) != "bin" || prefix == home || prefix == "/":
			folders = append(folders, folder)
		case path.Dir(prefix) == home && strings.HasPrefix(path.Base(prefix), "."):
			// The rest of ~/.local or ~/.cargo is private.
			folders = append(folders, folder, path.Join(prefix, "lib"))
		default:
			folders = append(folders, prefix)
		}
	}
	return folders
}

// Path is the user's PATH with a folder put first.
func Path(machine sdk.Machine, setup sdk.Setup, first string) string {
	if setup.System == "windows" {
		return first + ";" + machine.Getenv("PATH")
	}
	return first + ":" + machine.Getenv("PATH")
}

// Installer is a command that installs a package, given its names in Debian, Homebrew and WinGet.
func Installer(system, apt, brew, winget string) string {
	switch system {
	case "darwin":
		return "brew install " + brew
	case "windows":
		return "winget install " + winget
	}
	return "sudo apt install " + apt
}

// Unpack writes the [sdk.Setup.Helpers] that lie in one folder, which may be ".", to another. It gives the paths that
// it wrote.
func Unpack(machine sdk.Machine, setup sdk.Setup, from, to string) (written []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(setup.Helpers)) {
		if path.Dir(name) != from {
			continue
		}
		target := path.Join(to, path.Base(name))
		if err := machine.Write(target, []byte(setup.Helpers[name])); err != nil {
			return nil, err
		}
		written = append(written, target)
	}
	if len(written) == 0 {
		return nil, errors.New("this runner lacks its helper scripts, which bugmap gives only to its built-in copy")
	}
	return written, nil
}

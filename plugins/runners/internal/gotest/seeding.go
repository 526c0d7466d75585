package gotest

import (
	"encoding/base64"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// copyEntries copies the files that its further arguments match, from the first folder to the second.
const copyEntries = `cd "$1" && mkdir -p "$2" && to=$2 && shift 2 && tar -cf - $* | tar -xmf - -C "$to"`

// seedCache starts the project's build cache with what the user's own has of the packages that the tests import, which
// spares a build of the standard library. Tests never see the user's cache. Whatever fails here is built as usual.
func (r *Runner) seedCache(env []string, cache, version string) error {
	marker, shell := cache+".seeded", r.machine.Find("sh")
	if seeded, _ := r.machine.Read(marker); string(seeded) == version || shell == "" || r.setup.System == "windows" {
		return nil
	}
	// The user's cache is read-only here, and both -test and the index of packages would write to it.
	imported, _ := r.goList(
		env,
		[]string{"{{.ImportPath}}"},
		slices.Concat([]string{"-deps", "-test"}, r.patterns())...)
	packages := slices.DeleteFunc(
		slices.Concat(imported...),
		func(name string) bool { return strings.Contains(name, " ") || strings.HasSuffix(name, ".test") },
	)
	// With -n it builds nothing, and names only what is cached.
	rows, _ := r.goList(
		[]string{"GOPROXY=off", "GOCACHEPROG=", "GODEBUG=goindex=0"},
		[]string{"{{.BuildID}}", "{{.Export}}"},
		slices.Concat([]string{"-n", "-export"}, packages)...)
	if from, entries := cacheEntries(rows); len(entries) > 0 {
		if _, err := r.machine.Run(
			sdk.Command{Args: slices.Concat([]string{shell, "-c", copyEntries, "sh", from, cache}, entries)},
		); err != nil {
			return err
		}
	}
	return r.machine.Write(marker, []byte(version))
}

var cachedOutput = regexp.MustCompile(`^(/.*)/([0-9a-f]{2}/[0-9a-f]{64}-d)$`)

// cacheEntries gives the folder of a Go build cache, and a pattern for each of the two files that it has for a package.
// A row is a build ID, which starts as the name of the first does, and the path of the second.
func cacheEntries(rows [][]string) (folder string, patterns []string) {
	for _, row := range rows {
		encoded, _, _ := strings.Cut(row[0], "/")
		action, err := base64.RawURLEncoding.DecodeString(encoded)
		if output := cachedOutput.FindStringSubmatch(row[1]); err == nil && len(action) > 1 && output != nil {
			folder = path.Clean(output[1])
			patterns = append(patterns, output[2], fmt.Sprintf("%02x/%x*-a", action[0], action))
		}
	}
	return folder, patterns
}

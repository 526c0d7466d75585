package vcs

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoGit means that there is no git to run.
var ErrNoGit = errors.New("git was not found: install it and put it on PATH, or set GIT to its path")

// program is the user's git.
type program struct {
	path        string
	environment []string
}

// findProgram takes the git that the variable GIT names, or else the first on PATH. It takes none from an untrusted
// folder.
func findProgram(untrusted []string) (program, error) {
	isUntrusted := func(path string) bool {
		return slices.ContainsFunc(untrusted, func(folder string) bool { return leadsInto(folder, path) })
	}
	var candidates, safeFolders []string
	if named := os.Getenv("GIT"); filepath.IsAbs(named) {
		candidates = append(candidates, named)
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		candidates = append(candidates, filepath.Join(folder, "git"))
		if !isUntrusted(folder) {
			safeFolders = append(safeFolders, folder)
		}
	}
	failure := ErrNoGit
	for _, candidate := range candidates {
		path, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		if !isUntrusted(path) {
			return program{path, environmentWith(safeFolders)}, nil
		}
		failure = fmt.Errorf("%s is inside the project, so it is not run, and another %w", path, ErrNoGit)
	}
	return program{}, failure
}

// leadsInto reports whether a path, or any folder on the way to it, really lies in a folder.
func leadsInto(folder, path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		resolved, err := filepath.EvalSymlinks(path)
		if err == nil && isWithin(folder, resolved) {
			return true
		}
	}
	return false
}

// outermostTop gives the top of the outermost repository that holds one, as a superproject is no more trusted than its
// submodule. A repository of the user's home folder, or above it, is the user's own.
func outermostTop(top string) string {
	home, _ := os.UserHomeDir() // with none, the search goes on to the root
	for at := filepath.Dir(top); at != filepath.Dir(at) && !leadsInto(at, home); at = filepath.Dir(at) {
		if exists(filepath.Join(at, dotGit)) {
			top = at
		}
	}
	return top
}

// environmentWith drops every variable of git's, as a hook's would lead back to the project's own folder. The rest
// stay, since git may be a wrapper that needs them.
func environmentWith(searched []string) []string {
	inherited := slices.DeleteFunc(
		os.Environ(),
		func(variable string) bool { return strings.HasPrefix(strings.ToUpper(variable), "GIT_") },
	)
	return append(inherited,
		"PATH="+strings.Join(searched, string(os.PathListSeparator)),
		"LC_ALL=C",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_GLOBAL=/dev/null", // Git for Windows knows this name too
		"GIT_ATTR_NOSYSTEM=1",
		"GIT_ALLOW_PROTOCOL=", // a list of no transports
		"GIT_NO_LAZY_FETCH=1",
		"GIT_NO_REPLACE_OBJECTS=1",
		"GIT_OPTIONAL_LOCKS=0",
		fmt.Sprintf("GIT_ALLOC_LIMIT=%d", allocationLimit),
	)
}

package ctest

import (
	"bugmap/plugins/runners/internal/paths"

	"path"
	"regexp"
	"slices"
	"strings"
)

// entry is one line of a CMakeCache.txt.
type entry struct{ name, kind, value string }

type cache []entry

func parseCache(text string) (c cache) {
	for line := range strings.Lines(text) {
		key, value, found := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		if colon := strings.LastIndex(key, ":"); found && colon > 0 && line[0] != '#' && line[0] != '/' {
			c = append(c, entry{strings.Trim(key[:colon], `"`), key[colon+1:], value})
		}
	}
	return c
}

func (c cache) get(name string) string {
	if i := slices.IndexFunc(c, func(e entry) bool { return e.name == name }); i >= 0 {
		return c[i].value
	}
	return ""
}

// ownEntries belong to one generator or build folder, or would spoil coverage.
var ownEntries = strings.Fields(
	`CMAKE_MAKE_PROGRAM CMAKE_CONFIGURATION_TYPES CMAKE_DEFAULT_BUILD_TYPE CMAKE_C_COMPILER_LAUNCHER
	CMAKE_CXX_COMPILER_LAUNCHER CMAKE_EXPORT_COMPILE_COMMANDS FETCHCONTENT_BASE_DIR`,
)

// options gives the -D flags that carry the user's choices to another build folder. move maps a path to the copy.
func (c cache) options(move func(string) string) (options []string) {
	build, source := c.get("CMAKE_CACHEFILE_DIR"), c.get("CMAKE_HOME_DIRECTORY")
	for _, e := range c {
		switch {
		case e.kind == "INTERNAL" || e.kind == "STATIC" || e.value == "" ||
			strings.HasSuffix(e.value, "-NOTFOUND") || slices.Contains(ownEntries, e.name):
		case e.name == "CMAKE_PROJECT_INCLUDE":
			options = append(options, "-DBUGMAP_PROJECT_INCLUDE="+move(e.value))
		// A package manager's files in the user's build are inputs, but what the build writes there must move.
		case build != source && paths.Within(e.value, build) && (strings.Contains(e.name, "OUTPUT") ||
			strings.Contains(e.value, "/CMakeFiles/")):
		default:
			options = append(options, "-D"+e.name+":"+e.kind+"="+move(e.value))
		}
	}
	return options
}

var installed = regexp.MustCompile(`^(.+?)/(?:bin|include|lib|lib64|share)(?:/|$)`)

// folders gives the installations that the entries point into.
func (c cache) folders(home string) (folders []string) {
	for _, e := range c {
		if e.name == "CMAKE_INSTALL_PREFIX" || strings.HasPrefix(e.name, "CMAKE_INSTALL_") {
			continue
		}
		for value := range strings.SplitSeq(e.value, ";") {
			if paths.IsAbsolute(value) {
				folders = append(folders, installation(value, home)...)
			}
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// installation gives what must be shown for a file to work, which is never the home folder as a whole.
func installation(file, home string) []string {
	prefix := path.Clean(file)
	if parts := installed.FindStringSubmatch(prefix); parts != nil {
		prefix = parts[1]
	}
	if prefix != "/" && !paths.Within(home+"/.local", prefix) {
		return []string{prefix}
	}
	parts := []string{
		path.Join(prefix, "bin"),
		path.Join(prefix, "include"),
		path.Join(prefix, "lib"),
		path.Join(prefix, "lib64"),
	}
	if path.Clean(file) != prefix {
		parts = append(parts, file)
	}
	return parts
}

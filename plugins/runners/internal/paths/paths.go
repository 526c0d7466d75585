// Package paths reads the paths of any system, as a runner is built for none of them.
package paths

import (
	"path"
	"strings"
)

// Slashed gives a path with forward slashes.
func Slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// IsAbsolute takes a slashed path, which may start with a drive.
func IsAbsolute(name string) bool { return path.IsAbs(name) || strings.Index(name, ":/") == 1 }

// Within reports whether a slashed path is a folder, or lies in it.
func Within(name, folder string) bool {
	return folder == "." || strings.HasPrefix(name+"/", strings.TrimSuffix(folder, "/")+"/")
}

// Package paths reads the paths of any system, as a runner is built for none of them. It imports only the SDK.
package paths

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// Slashed gives a path with forward slashes.
func Slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// IsAbsolute takes a slashed path, which may start with a drive.
func IsAbsolute(name string) bool { return path.IsAbs(name) || strings.Index(name, ":/") == 1 }

// Within reports whether a slashed path is a folder, or lies in it.
func Within(name, folder string) bool {
	return folder == "." || strings.HasPrefix(name+"/", strings.TrimSuffix(folder, "/")+"/")
}

// Program gives a program's name without its folder, or the ending that it has on Windows.
func Program(file string) string {
	name := path.Base(Slashed(file))
	if ending := path.Ext(name); slices.Contains([]string{".exe", ".cmd", ".bat"}, strings.ToLower(ending)) {
		return strings.TrimSuffix(name, ending)
	}
	return name
}

var escaper = strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

// Escape gives the pattern that matches just this relative path.
func Escape(name string) string { return escaper.Replace(name) }

// EscapeIn is [Escape] for an absolute path. [sdk.Machine.Glob] takes the setup's folders as they are spelt.
func EscapeIn(setup sdk.Setup, name string) string {
	for _, folder := range []string{setup.Scratch, setup.Root} {
		if Within(name, folder) {
			return folder + Escape(name[len(folder):])
		}
	}
	return Escape(name)
}

// beforePath matches what may come before a path in an argument: nothing, a separator, or a flag such as -I.
var beforePath = regexp.MustCompile(`(?:^|[\s=,;:"']|file://|(?:^|\s)-[A-Za-z]+)$`)

// InCopy has an argument name the copy wherever it names the user's own folder, or a path in that.
func InCopy(setup sdk.Setup, arg string) string {
	slashed := arg
	if setup.System == "windows" {
		slashed = Slashed(arg)
	}
	pieces := strings.Split(slashed, setup.Original)
	moved := pieces[0]
	for _, after := range pieces[1:] {
		if beforePath.MatchString(moved) && (after == "" || strings.ContainsAny(after[:1], `/,;:"'`)) {
			moved += setup.Root + after
		} else {
			moved += setup.Original + after
		}
	}
	if moved == slashed {
		return arg
	}
	return moved
}

// AllInCopy gives a new list, which is never nil, with [InCopy] of each argument.
func AllInCopy(setup sdk.Setup, args []string) []string {
	moved := make([]string, len(args))
	for i, arg := range args {
		moved[i] = InCopy(setup, arg)
	}
	return moved
}

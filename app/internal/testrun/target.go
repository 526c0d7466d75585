package testrun

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/plugins"
)

// Request is what the user asked to have tested.
type Request struct {
	// Here is where they are, and where their Command runs. Paths, which may be none, limit the suspects.
	Here    string
	Paths   []string
	Command []string
	// Options are for the runners.
	Options map[string]string
	// Spare may be nil.
	Spare *Spare
}

// Target is the project that a request is about, and the suites to run in it.
type Target struct {
	Project
	Suites []Suite
	// here and scope are absolute.
	here  string
	scope []string
}

// ErrNoSuites means that no runner found tests.
var ErrNoSuites = errors.New("no tests were found: give the command that runs them after --, as in `-- pytest tests`")

// FindTarget finds the project and its suites, and runs nothing of it. The project is the whole repository, as a
// package may need its neighbours. With ErrNoSuites the rest of the target is still of use.
func FindTarget(ctx context.Context, host *plugins.Host, request Request, notify func(string)) (t Target, err error) {
	if t.here, err = realPath(request.Here, "."); err != nil {
		return t, err
	}
	for _, name := range request.Paths {
		named, err := realPath(t.here, name)
		if err != nil {
			return t, fmt.Errorf("cannot scan %s: %w", name, err)
		}
		t.scope = append(t.scope, named)
	}
	folder := t.here
	if len(t.scope) > 0 && (len(request.Command) == 0 || !holds(topOf(t.here), t.scope[0])) {
		folder = commonFolder(t.scope)
	}
	roots := []string{topOf(folder), folder}
	if roots[0] == folder && holds(t.here, folder) && !isRepository(folder) {
		roots = append(roots, t.here) // the tests of src lie beside it
	}
	var first Target
	for _, root := range slices.Compact(roots) {
		if t.Project, err = Survey(ctx, root); err != nil {
			return t, err
		}
		for _, note := range t.notes {
			notify(note)
		}
		t.Command = request.Command
		t.Options = request.Options
		t.Folder = relative(root, folder)
		t.spare = request.Spare
		if !slices.ContainsFunc(t.Files, func(file string) bool { return within(t.Folder, file) }) {
			continue // the repository ignores it
		}
		if t.Suites, err = t.detect(ctx, host, notify); err != nil || len(t.Suites) > 0 {
			return t, err
		}
		if first.Root == "" {
			first = t
		}
	}
	return first, ErrNoSuites
}

// detect prefers the tests inside the folder. If it has none, it takes those of the package around it.
func (t *Target) detect(ctx context.Context, host *plugins.Host, notify func(string)) ([]Suite, error) {
	near := t.Project
	near.Files = slices.DeleteFunc(
		slices.Clone(t.Files),
		func(file string) bool { return !within(t.Folder, file) && !within(path.Dir(file), t.Folder) },
	)
	if len(t.Command) == 0 && len(near.Files) < len(t.Files) {
		suites, err := Detect(ctx, host, near, notify)
		suites = slices.DeleteFunc(suites, func(s Suite) bool { return !within(t.Folder, s.Folder) })
		if len(suites) > 0 ||
			err != nil {
			return suites, err
		}
	}
	suites, err := Detect(ctx, host, t.Project, notify)
	if len(t.Command) > 0 || t.Folder == "." {
		return suites, err
	}
	suites = slices.DeleteFunc(suites, func(s Suite) bool { return !within(s.Folder, t.Folder) })
	return slices.DeleteFunc(slices.Clone(suites), func(s Suite) bool {
		return slices.ContainsFunc(
			suites,
			func(inner Suite) bool { return inner.Folder != s.Folder && within(s.Folder, inner.Folder) },
		)
	}), err
}

// InScope reports whether a file of the project is among the paths that the user named.
func (t Target) InScope(file string) bool {
	return len(t.scope) == 0 ||
		slices.ContainsFunc(t.scope, func(named string) bool { return holds(named, filepath.Join(t.Root, file)) })
}

// Named gives the real paths that the user named or, with none, their folder.
func (t Target) Named() []string {
	if len(t.scope) == 0 {
		return []string{t.here}
	}
	return t.scope
}

// NamesFile reports whether the user named the file itself, and not just a folder above it.
func (t Target) NamesFile(file string) bool {
	return slices.Contains(t.scope, filepath.Join(t.Root, file))
}

// Holds reports whether a path, which need not exist yet, lies in the project.
func (t Target) Holds(name string) bool {
	name, _ = filepath.Abs(name) // it fails only with no current folder, and then so has FindTarget
	for ; name != filepath.Dir(name); name = filepath.Dir(name) {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			return holds(t.Root, resolved)
		}
	}
	return false
}

// IsNamed is like InScope, but with no paths it takes only the folder that the user is in.
func (t Target) IsNamed(file string) bool {
	return t.InScope(file) && (len(t.scope) > 0 || within(t.Folder, file))
}

// Shown gives a file of the project as the user would type it.
func (t Target) Shown(file string) string {
	if !holds(t.Root, t.here) && !holds(t.here, t.Root) {
		return filepath.ToSlash(filepath.Join(t.Root, file))
	}
	return relative(t.here, filepath.Join(t.Root, file))
}

func realPath(here, name string) (string, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(here, name)
	}
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

// topOf gives the top of the repository that holds a folder, or else the folder. A home folder that is kept in git
// is not a project.
func topOf(folder string) string {
	home, _ := os.UserHomeDir()
	for top := folder; top != home && top != filepath.Dir(top); top = filepath.Dir(top) {
		if isRepository(top) {
			return top
		}
	}
	return folder
}

func isRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

func commonFolder(paths []string) string {
	folder := paths[0]
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		folder = filepath.Dir(folder)
	}
	for folder != filepath.Dir(folder) && slices.ContainsFunc(paths, func(other string) bool { return !holds(folder, other) }) {
		folder = filepath.Dir(folder)
	}
	return folder
}

// holds takes the system's absolute paths, and within the project's own.
func holds(folder, name string) bool {
	inside, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(inside)
}

func within(folder, name string) bool {
	return folder == "." || strings.HasPrefix(name+"/", folder+"/")
}

func relative(from, to string) string {
	name, err := filepath.Rel(from, to)
	if err != nil {
		name = to
	}
	return filepath.ToSlash(name)
}

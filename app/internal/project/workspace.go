package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// ownFolder holds a project's settings and decisions.
const ownFolder = ".bugmap"

// Workspace says where the settings of a project, and the decisions about it, are kept.
type Workspace struct {
	// Root is the real path of the top of the project.
	Root string
	// State, if set, is the user's folder that stands in for the project's own: decisions are kept only there, and
	// its settings come after the project's.
	State string
	// Disregard leaves unread the project's own folder, and the suppressions in its source.
	Disregard bool
}

// Around sets Root to the top of the project that holds some paths: the nearest folder with .bugmap or .git in it.
// With neither, it is the current folder if that holds the paths, and else the nearest that does.
func (w Workspace) Around(paths ...string) (Workspace, error) {
	common := ""
	for _, path := range paths {
		folder, info, err := findNamed(path)
		if err != nil {
			return w, err
		}
		if !info.IsDir() {
			folder = filepath.Dir(folder)
		}
		common = cmp.Or(nearest(cmp.Or(common, folder), func(at string) bool { return holds(at, folder) }), common)
	}
	w.Root = nearest(common, w.isTop)
	if here, err := resolve("."); err == nil && holds(here, common) {
		common = here
	}
	w.Root = cmp.Or(w.Root, common)
	return w, nil
}

// AroundFolder is Around for one real folder, and never falls back on the current one: a window's is often the user's
// home.
func (w Workspace) AroundFolder(folder string) Workspace {
	w.Root = cmp.Or(nearest(folder, w.isTop), folder)
	return w
}

func (w Workspace) isTop(folder string) bool {
	return isRepository(folder) || !w.Disregard && exists(filepath.Join(folder, ownFolder))
}

// nearest gives the first folder that fits, from one upwards, or "".
func nearest(folder string, fits func(string) bool) string {
	for !fits(folder) {
		if folder == filepath.Dir(folder) {
			return ""
		}
		folder = filepath.Dir(folder)
	}
	return folder
}

func holds(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func isRepository(folder string) bool { return exists(filepath.Join(folder, ".git")) }

// Repository gives the top of the git repository that holds the project, or "".
func (w Workspace) Repository() string { return nearest(w.Root, isRepository) }

// NameIn gives a real path from the top of a folder, with slashes.
func NameIn(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil { // else it is on another drive
		path = relative
	}
	return filepath.ToSlash(path)
}

// excluded gives the rules of bugmap's own ignore files.
func (w Workspace) excluded(notice func(string)) (ignoreRules, error) {
	var rules ignoreRules
	err := w.eachSetting("ignore", notice, func(_, text string) error {
		rules = rules.with(w.Root, text)
		return nil
	})
	return rules, err
}

// Excluder tells whether bugmap's own ignore files exclude a file, as they do in [Workspace.List]. They do not apply
// to a path that the user named, or to the folders above it. All paths are real ones.
func (w Workspace) Excluder(named []string, notice func(string)) (func(file string) bool, error) {
	rules, err := w.excluded(notice)
	return func(file string) bool {
		for at := file; holds(w.Root, at) && at != w.Root && !slices.Contains(named, at); at = filepath.Dir(at) {
			if rules.ignore(at, at != file) {
				return true
			}
		}
		return false
	}, err
}

// KeepsDecisionsIn reports whether a real path is that of the triage or the baseline.
func (w Workspace) KeepsDecisionsIn(path string) bool {
	return slices.Contains(w.SettingsFolders(), filepath.Dir(path)) &&
		slices.Contains([]string{triageName, baselineName}, strings.ToLower(filepath.Base(path)))
}

// List finds the files to scan: those that the user names and, in folders, the program source that no ignore file
// excludes.
func (w Workspace) List(
	ctx context.Context,
	paths []string,
	hasPlugin func(name string) bool,
	notice func(string),
) (Listing, error) {
	excluded, err := w.excluded(notice)
	if err != nil {
		return Listing{}, err
	}
	listing, err := newWalker(anyName, excluded, w.Root).list(ctx, paths)
	for _, note := range listing.Notes {
		notice(note)
	}
	listing.keepPrograms(hasPlugin)
	return listing, err
}

// SettingsFolders lists the folders whose files hold the project's settings. They need not exist.
func (w Workspace) SettingsFolders() (folders []string) {
	if !w.Disregard {
		folders = append(folders, filepath.Join(w.Root, ownFolder))
	}
	if w.State != "" {
		folders = append(folders, w.State)
	}
	return folders
}

// eachSetting visits a file of settings: the project's, and then the user's.
func (w Workspace) eachSetting(name string, notice func(string), visit func(path, text string) error) error {
	var files []source.Location
	if !w.Disregard {
		files = append(files, source.Location{Root: w.Root, Name: filepath.Join(ownFolder, name)})
	}
	if w.State != "" {
		files = append(files, source.Location{Root: w.State, Name: name})
	}
	for _, file := range files {
		if isIrregular(file.Root, file.Name) {
			notice(irregular(realPath(file)))
			continue
		}
		content, err := file.Bytes()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			skip := source.SkipFor("", err)
			return fmt.Errorf("cannot read %s: %s", realPath(file), cmp.Or(skip.Detail, string(skip.Reason)))
		}
		if err := visit(realPath(file), source.Decode(content)); err != nil {
			return fmt.Errorf("cannot read %s: %w", realPath(file), err)
		}
	}
	return nil
}

// isIrregular matches a link, a pipe and the like, and whatever lies behind one.
func isIrregular(root, name string) bool {
	if folder, err := os.Lstat(filepath.Join(root, filepath.Dir(name))); err == nil && filepath.Dir(name) != "." &&
		!folder.IsDir() {
		return true
	}
	file, err := os.Lstat(filepath.Join(root, name))
	return err == nil && !file.Mode().IsRegular()
}

const notPlain = "it is not a plain file in a plain folder"

func irregular(path string) string { return path + " was not read: " + notPlain }

// decisionFile finds a file of decisions. There is none if the project's is disregarded, and the user named no folder.
func (w Workspace) decisionFile(name string) (_ Stored, hasPlace bool) {
	stored := Stored{Root: w.Root, Name: filepath.Join(ownFolder, name), Version: 1}
	if w.State != "" {
		stored.Root, stored.Name = w.State, name
	}
	if name == baselineName {
		stored.Limit = baselineLimit
	}
	return stored, w.State != "" || !w.Disregard
}

// ErrNoStateFolder means that a decision cannot be kept.
var ErrNoStateFolder = errors.New("with --no-project-config, decisions need a folder of their own: add --state")

func (w Workspace) writableFile(name string) (Stored, error) {
	stored, hasPlace := w.decisionFile(name)
	if !hasPlace {
		return stored, ErrNoStateFolder
	}
	if isIrregular(stored.Root, stored.Name) {
		return stored, fmt.Errorf("cannot write %s: %s", stored, notPlain)
	}
	return stored, os.MkdirAll(stored.Root, 0o777)
}

// Decided gives the triage, and the baseline or nil. A file of theirs that is a link or a pipe gets a notice, and is
// not read.
func (w Workspace) Decided(notice func(string)) (decisions []Decision, baseline *Baseline, err error) {
	isReadable := func(name string) bool {
		stored, hasPlace := w.decisionFile(name)
		if hasPlace && isIrregular(stored.Root, stored.Name) {
			notice(irregular(stored.String()))
			return false
		}
		return hasPlace
	}
	if isReadable(triageName) {
		decisions, err = w.Triage()
	}
	if err == nil && isReadable(baselineName) {
		baseline, err = w.readBaseline()
	}
	return decisions, baseline, err
}

// RealPathOf gives the real path of an entry of a folder, even if it is a link itself. If the folder is gone, the
// path stays as it is.
func RealPathOf(path string) string {
	folder, err := resolve(filepath.Dir(path))
	if err != nil {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, filepath.Base(path))
}

package exercise

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// selection decides which files of a project are handed out. A file stays out unless there is a reason to take it.
type selection struct {
	target testrun.Target
	scope  scope
	host   *plugins.Host
	// folder is the one that is handed out, where the names start.
	folder   string
	contents Contents
	// links has the file that each link leads to. A link is handed out as a copy, which survives a zip.
	links map[string]string
	// named are the files whose exact paths --include gave. Nothing that they hold keeps them out.
	named map[string]bool
	// hiddenTexts has the functions of each file of hidden tests.
	hiddenTexts map[string][]string
	// The finders know the whole files of hidden tests, their single functions, and the source that the tests run.
	hiddenFiles, hiddenFunctions, sources copyFinder
}

// newSelection sorts a project's files by their names.
func newSelection(ctx context.Context, target testrun.Target, host *plugins.Host) (*selection, error) {
	s := &selection{
		target: target, scope: scopeOf(target), host: host, contents: Contents{},
		links: map[string]string{}, named: map[string]bool{}, hiddenTexts: map[string][]string{},
	}
	s.folder = s.scope.folder(target)
	listing, err := project.List(ctx, []string{s.folder}, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	for _, location := range listing.Files {
		name := filepath.ToSlash(location.Name)
		s.contents[name] = s.reasonFor(name)
	}
	for _, skip := range listing.Skipped {
		name := strings.TrimPrefix(skip.Path, filepath.ToSlash(filepath.Clean(s.folder))+"/")
		s.contents[name] = s.reasonForSkipped(name, skip.Reason)
	}
	for name, r := range s.contents {
		original := originalOf(name)
		if original != name && s.contents[original] != "" && (r.isHandedOut() || r == unneeded) {
			s.contents[name] = backup
		}
	}
	s.markEnvironments()
	return s, nil
}

func (s *selection) reasonFor(name string) reason {
	byName := reasonByName(name)
	switch {
	case byName != "":
		return byName
	case s.host.ForFile(name) == nil && matchesAny(secretNames, name):
		return secret
	case s.host.ForFile(name) == nil || source.IsNotebook(name): // its outputs may give the answer away
		return unneeded
	case testrun.IsTestCode(s.target.Suites, s.scope.outer(name)):
		return shownTests
	}
	return ownSource
}

func (s *selection) reasonForSkipped(name string, skipped source.Reason) reason {
	switch {
	case project.IsInDependency(name+"/") || matchesAny(installed, name):
		return dependency
	case skipped == source.Ignored:
		return ignored
	case skipped == source.Symlink:
		return s.reasonForLink(name)
	case skipped == source.NotSource && s.isFile(name):
		return s.reasonFor(name)
	case skipped == source.NotSource:
		return generated
	}
	return notPlain
}

func (s *selection) reasonForLink(name string) reason {
	resolved, err := filepath.EvalSymlinks(filepath.Join(s.folder, name))
	if err != nil || !s.isFile(name) {
		return notPlain
	}
	inner, err := filepath.Rel(s.folder, resolved)
	if err != nil {
		return notPlain
	}
	s.links[name] = filepath.ToSlash(inner)
	if reasonByName(s.links[name]) == secret {
		return secret
	}
	return s.reasonFor(name)
}

// isFile follows only links that stay in the folder.
func (s *selection) isFile(name string) bool {
	root, err := os.OpenRoot(s.folder)
	if err != nil {
		return false
	}
	defer root.Close()
	info, err := root.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// markEnvironments lists each of Python's virtual environments as one dependency, whatever its name.
func (s *selection) markEnvironments() {
	for _, marker := range slices.Collect(maps.Keys(s.contents)) {
		folder := path.Dir(marker)
		if path.Base(marker) == "pyvenv.cfg" && folder != "." {
			maps.DeleteFunc(s.contents, func(name string, _ reason) bool { return strings.HasPrefix(name, folder+"/") })
			s.contents[folder] = dependency
		}
	}
}

func cleanPattern(typed string) string { return path.Clean(filepath.ToSlash(typed)) }

// include adds the files that the lecturer asks for. A pattern may name a folder, and what git ignores.
func (s *selection) include(patterns []string) error {
	root, err := os.OpenRoot(s.folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, typed := range patterns {
		names, err := filesMatching(root.FS(), cleanPattern(typed))
		if err != nil || len(names) == 0 {
			return fmt.Errorf("--include %s matches no file: its path starts at %s", typed, s.folder)
		}
		for _, name := range names {
			s.named[name] = s.named[name] || name == cleanPattern(typed)
			known := cmp.Or(s.contents[name], reasonByName(name))
			switch {
			case s.contents[name].isHandedOut():
			case !s.named[name] && slices.Contains([]reason{secret, backup, compiled, archive}, known):
				s.contents[name] = known
			default:
				s.contents[name] = included
			}
		}
	}
	return nil
}

func filesMatching(files fs.FS, pattern string) ([]string, error) {
	if info, err := fs.Stat(files, pattern); err == nil && info.Mode().IsRegular() {
		return []string{pattern}, nil
	}
	names, err := doublestar.Glob(files, pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	if err != nil {
		return nil, err
	}
	inside, err := doublestar.Glob(files, pattern+"/**", doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	return append(names, inside...), err
}

// hide holds back the files that patterns name, and the files of tests that are copies of them. A pattern may name a
// folder.
func (s *selection) hide(ctx context.Context, patterns []string) error {
	for _, typed := range patterns {
		pattern := cleanPattern(typed)
		names := slices.DeleteFunc(slices.Collect(maps.Keys(s.contents)), func(name string) bool {
			isMatch := doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
			return !isMatch || s.contents[name] == ignored || !s.isFile(name)
		})
		if len(names) == 0 {
			return fmt.Errorf("--hidden %s matches no file: its path starts at %s", typed, s.folder)
		}
		for _, name := range names {
			s.contents[name] = hiddenTests
		}
	}
	for _, name := range s.contents.with(hiddenTests) {
		if err := s.learnHidden(ctx, name); err != nil {
			return err
		}
	}
	for _, name := range s.contents.with(shownTests) {
		text, err := s.text(name)
		if err != nil {
			return err
		}
		for _, functions := range s.hiddenTexts {
			if !s.named[name] && hasMostLinesOf(text, strings.Join(functions, "\n")) {
				s.contents[name] = hiddenCopy
			}
		}
	}
	return nil
}

// The shares of its phrases that a copy has, of a whole file and of one function.
const fileShare, functionShare = 0.5, 0.8

func (s *selection) learnHidden(ctx context.Context, name string) error {
	f, err := s.read(name)
	if err != nil {
		return err
	}
	file := source.New(name, f.content)
	outline := new(sdk.Outline)
	if plugin := s.host.ForFile(name); plugin != nil {
		outline, err = plugin.Outline(ctx, []byte(file.Text))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	s.hiddenTexts[name] = functionTexts(file, outline)
	s.hiddenFiles.add(name, strings.Join(s.hiddenTexts[name], "\n"), fileShare)
	for _, function := range s.hiddenTexts[name] {
		s.hiddenFunctions.add(name, function, functionShare)
	}
	return nil
}

// isHidden reports whether a test's file is held back.
func (s *selection) isHidden(test sdk.Test) bool {
	name, _ := s.scope.inner(test.File)
	return slices.Contains([]reason{hiddenTests, hiddenCopy, backup}, s.contents[name])
}

// mayBeEdited reports whether a file of the project is source to hand out, should the tests run it.
func (s *selection) mayBeEdited(file string) bool {
	name, isInside := s.scope.inner(file)
	return isInside && (s.contents[name].isHandedOut() || s.contents[name] == generated)
}

// screenAll takes the tests and the source that were seen to run. It leaves out any other file that gives something
// away.
func (s *selection) screenAll(tested *TestedProject) error {
	isRun := map[string]bool{}
	for _, f := range tested.files {
		name, _ := s.scope.inner(f.Path)
		isRun[name] = true
		s.contents[name] = ownSource
		s.sources.add(name, strings.Join(functionTexts(f.File, f.outline), "\n"), fileShare)
	}
	for _, test := range tested.shown(tested.tests) {
		name, isInside := s.scope.inner(test.File)
		if isInside && s.contents[name] != "" && !isRun[name] {
			isRun[name] = true
			s.contents[name] = shownTests
		}
	}
	for _, name := range s.contents.with(reasonsToHandOut...) {
		if isRun[name] {
			continue
		}
		if err := s.take(name, s.contents[name]); err != nil {
			return err
		}
	}
	return s.holdBackHelpers(isRun)
}

// take hands a file out for a reason, unless its content gives something away.
func (s *selection) take(name string, r reason) error {
	text, err := s.text(name)
	if err != nil {
		return err
	}
	kind := s.reasonFor(name)
	if kind == generated && s.host.ForFile(name) != nil {
		kind = ownSource
	}
	switch {
	case s.named[name]:
		s.contents[name] = r
	case len(s.hiddenFiles.copiedIn(name, text)) > 0,
		kind != shownTests && len(s.hiddenFunctions.copiedIn(name, text)) > 0:
		s.contents[name] = hiddenCopy
	case mayHoldSecret(name, text, kind):
		s.contents[name] = secret
	case r != neededByTest && len(s.sources.copiedIn(name, text)) > 0:
		s.contents[name] = sourceCopy
	default:
		s.contents[name] = r
	}
	return nil
}

func (s *selection) read(name string) (handoutFile, error) {
	content, err := source.Location{Root: s.folder, Name: name, Path: name}.BytesUpTo(handoutLimit)
	info, statErr := os.Stat(filepath.Join(s.folder, name))
	if err := cmp.Or(err, statErr); err != nil {
		return handoutFile{}, fmt.Errorf("%s cannot be handed out: %s", name, source.SkipFor(name, err).Note())
	}
	return handoutFile{content, info.Mode().Perm() | 0o600}, nil
}

func (s *selection) text(name string) (string, error) {
	f, err := s.read(name)
	return source.Decode(f.content), err
}

// handout reads all that is handed out.
func (s *selection) handout() (handout, error) {
	files := handout{}
	size := 0
	for _, name := range s.contents.with(reasonsToHandOut...) {
		f, err := s.read(name)
		if err != nil {
			return nil, err
		}
		size += len(f.content)
		if size > handoutLimit {
			return nil, fmt.Errorf("the handout would be over %d MiB, which is too much to copy for "+
				"each student: take a smaller project", handoutLimit>>20)
		}
		files[name] = f
	}
	return files, nil
}

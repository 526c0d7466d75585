package corpus

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
	"bugmap/plugins"
)

const (
	// maxFixedFiles is the most source files that a small fix changes.
	maxFixedFiles = 3
	// minMatchBytes is how many bytes of code must be the same in a row for a line among them to be the same line.
	// A lone brace is in every file.
	minMatchBytes = 20
	// tracedFormat is part of the cache's keys. Change it with the rules of what a fix is, or of which lines it labels
	// faulty.
	tracedFormat = "traced/1"
)

// Place is a line of a file.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Fault is what one later commit fixed, as far as that was in the old tree.
type Fault struct {
	Commit string  `json:"commit"`
	Lines  []Place `json:"lines"`
}

// Faults are the later fixes of an old tree.
type Faults struct {
	Found []Fault
	// Large counts the fixes that change too much to point at a fault, and Newer those of code that the tree lacks.
	Large, Newer int
}

// LaterFaults finds what the commits after old, up to HEAD, fixed in the files that old had.
func LaterFaults(
	ctx context.Context,
	repository *vcs.Repository,
	old string,
	files map[string]*source.File,
	host *plugins.Host,
	store *cache.Store,
	progress func(found int),
	notice func(message string),
) (faults Faults, err error) {
	head, err := repository.Resolve("HEAD")
	if err != nil {
		return faults, err
	}
	earlier := map[string]bool{}
	err = repository.Walk(ctx, old, func(commit vcs.Commit) (bool, error) {
		earlier[commit.ID] = true
		return true, nil
	})
	if err != nil && !errors.Is(err, vcs.ErrShallow) {
		return faults, err
	}
	tracer := newTracer(files, host)
	seen := map[string]bool{}
	err = repository.Walk(ctx, head, func(commit vcs.Commit) (bool, error) {
		if earlier[commit.ID] {
			return true, nil
		}
		if !saysFix.MatchString(commit.Subject) && !hintsAtFix.MatchString(commit.Subject) {
			return true, nil
		}
		fix, err := cache.Remember(
			store,
			cache.KeyOf(tracedFormat, tracer.identity, commit.ID),
			func() (tracedFix, error) { return tracer.trace(ctx, commit) },
		)
		err = skipFailure(err, commit, notice)
		switch key := fmt.Sprint(fix.Lines); {
		case err != nil:
			return false, fmt.Errorf("commit %s: %w", commit.ID, err)
		case !fix.IsFix:
		case fix.IsLarge:
			faults.Large++
		case len(fix.Lines) == 0:
			faults.Newer++
		case !seen[key]: // a fix that was carried to another branch is still one fault
			seen[key] = true
			faults.Found = append(faults.Found, Fault{commit.ID, fix.Lines})
			progress(len(faults.Found))
		}
		return true, nil
	})
	return faults, err
}

// tracer finds the lines of later files in an old tree.
type tracer struct {
	files  map[string]*source.File
	byStem map[string][]*source.File
	host   *plugins.Host
	// identity names the files, and the plugins that read them.
	identity string
}

func newTracer(files map[string]*source.File, host *plugins.Host) tracer {
	t := tracer{files: files, byStem: map[string][]*source.File{}, host: host}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file := files[name]
		parts = append(parts, name, file.Hash, host.ForFile(name).Hash())
		t.byStem[stemOf(name)] = append(t.byStem[stemOf(name)], file)
	}
	t.identity = fmt.Sprintf("%x", cache.KeyOf(parts...))
	return t
}

// tracedFix is what one later commit says of the old tree.
type tracedFix struct {
	IsFix, IsLarge bool
	Lines          []Place
}

func (t tracer) trace(ctx context.Context, commit vcs.Commit) (tracedFix, error) {
	changes, _, err := ChangesOfFix(ctx, commit, t.host)
	if err != nil ||
		!slices.ContainsFunc(changes, func(change vcs.Change) bool { return t.oldFile(change.Path) != nil }) {
		return tracedFix{IsFix: len(changes) > 0}, err
	}
	lines, isSmall, err := t.faultyLines(ctx, changes)
	if err != nil {
		return tracedFix{}, err
	}
	return tracedFix{IsFix: true, IsLarge: !isSmall, Lines: lines}, nil
}

// oldFile is nil for a file that the old tree lacks.
func (t tracer) oldFile(name string) *source.File {
	if sameName := t.byStem[stemOf(name)]; t.files[name] == nil && len(sameName) == 1 {
		return sameName[0]
	}
	return t.files[name]
}

// stemOf is what a file keeps when it moves to another folder, or from JavaScript to TypeScript.
func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

func (t tracer) faultyLines(ctx context.Context, changes []vcs.Change) (places []Place, isSmall bool, err error) {
	if len(changes) > maxFixedFiles {
		return nil, false, nil
	}
	size := 0
	versions := make([][2]*source.File, len(changes))
	for i, change := range changes {
		before, after, err := change.Contents(minedFileLimit)
		if err != nil || before == "" || after == "" {
			return nil, false, err
		}
		versions[i] = [2]*source.File{source.New(change.Path, []byte(before)), source.New(change.Path, []byte(after))}
		_, changed := patch.Hunks(versions[i][0], versions[i][1])
		size += changed
		if size > maxChangedLines {
			return nil, false, nil
		}
	}
	for _, pair := range versions {
		before, after := pair[0], pair[1]
		old := t.oldFile(before.Path)
		if old == nil {
			continue
		}
		origins := originsOf(before, old)
		plugin := t.host.ForFile(before.Path)
		hunks, _ := patch.Hunks(before, after)
		// Not worth two outlines.
		if !slices.ContainsFunc(hunks, func(h patch.Hunk) bool { return isNearOld(h, origins) }) {
			continue
		}
		bug, err := Label(ctx, plugin, before.Text, after.Text)
		if err != nil {
			return nil, false, err
		}
		for _, line := range bug.FaultyLines {
			if origins[line] > 0 {
				places = append(places, Place{old.Path, origins[line]})
			}
		}
	}
	return places, true, nil
}

// isNearOld reports whether the old tree had a line of a hunk, or one of the next few, which an insertion labels as
// faulty.
func isNearOld(h patch.Hunk, origins []int) bool {
	const next = 3
	return slices.ContainsFunc(
		origins[h.Line:min(h.Line+h.Deleted+next, len(origins))],
		func(line int) bool { return line > 0 },
	)
}

// originsOf gives, by line number, where each line of a later file stood in the old one, or 0. Indentation may differ.
func originsOf(later, old *source.File) []int {
	later, old = unindented(later), unindented(old)
	hunks, _ := patch.Hunks(old, later)
	origins := make([]int, later.LineCount()+1)
	oldLine := 1
	laterLine := 1
	for _, h := range append(hunks, patch.Hunk{Line: old.LineCount() + 1, NewLine: later.LineCount() + 1}) {
		if same := h.NewLine - laterLine; later.LinesSpan(laterLine, h.NewLine-1).Len()-same >= minMatchBytes {
			for i := range same {
				origins[laterLine+i] = oldLine + i
			}
		}
		oldLine = h.Line + h.Deleted
		laterLine = h.NewLine + h.Inserted
	}
	return origins
}

func unindented(file *source.File) *source.File {
	var text []byte
	for line := range strings.Lines(file.Text) {
		text = append(append(text, strings.Trim(line, source.Whitespace)...), '\n')
	}
	return source.New(file.Path, text)
}

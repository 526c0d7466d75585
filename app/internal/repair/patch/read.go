package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"bugmap/app/internal/source"
)

// Diff is the part of a unified diff that is of one file.
type Diff struct {
	// Path is as the diff has it, without git's a/ and b/.
	Path string
	// IsNew means that it makes the file, and IsMoved that it deletes or renames it.
	IsNew, IsMoved bool
	hunks          []*gitdiff.TextFragment
}

// ReadDiff takes any line ends, and hunks whose headers miscount their lines, as models often write them. Where the
// old and the new file have different paths, isFile tells which is the project's.
func ReadDiff(text string, isFile func(path string) bool) (diffs []Diff, err error) {
	tidied, err := tidy(source.Decode([]byte(text)), isFile)
	if err != nil {
		return nil, err
	}
	files, _, err := gitdiff.Parse(strings.NewReader(tidied))
	if err != nil {
		return nil, fmt.Errorf("the patch is not a unified diff: %w", err)
	}
	hasGitHeader := strings.Contains("\n"+text, "\ndiff --git ")
	for _, file := range files {
		d := Diff{
			Path:    file.NewName,
			IsNew:   file.IsNew,
			IsMoved: file.IsDelete || file.IsRename || file.IsCopy,
			hunks:   file.TextFragments,
		}
		if d.IsMoved {
			d.Path = file.OldName
		}
		if !hasGitHeader && (strings.HasPrefix(d.Path, "a/") || strings.HasPrefix(d.Path, "b/")) &&
			strings.Contains(tidied, "+++ b/") {
			d.Path = d.Path[len("b/"):]
		}
		diffs = append(diffs, d)
	}
	if len(diffs) == 0 {
		return nil, errors.New(
			"the patch is not a unified diff: it needs the lines --- a/FILE and +++ b/FILE, and hunks that start with @@",
		)
	}
	return diffs, nil
}

// Edits gives the diff as edits of a file's text. A hunk goes to the nearest place that has its old lines, as in git.
func (d Diff) Edits(file *source.File) (edits []source.Edit, err error) {
	hunks := slices.Clone(d.hunks)
	slices.SortStableFunc(
		hunks,
		func(a, b *gitdiff.TextFragment) int { return cmp.Compare(a.OldPosition, b.OldPosition) },
	)
	// Rough line numbers may be out of order where the hunks are not, so the order as written comes first.
	edits, err = d.place(d.hunks, file)
	if err == nil {
		return edits, nil
	}
	edits, sortedErr := d.place(hunks, file)
	if sortedErr != nil {
		return nil, err
	}
	return edits, nil
}

// place fits hunks into a file one below the other.
func (d Diff) place(hunks []*gitdiff.TextFragment, file *source.File) (edits []source.Edit, err error) {
	next := 1 // the first line that no hunk has taken
	for number, hunk := range hunks {
		old, replacement := sidesOf(hunk)
		stated := int(hunk.OldPosition)
		if old == nil { // it names the line before it
			stated++
		}
		first := nearestPlace(file, old, stated, next)
		if first == 0 {
			return nil, fmt.Errorf("hunk %d does not fit %s: %s", number+1, d.Path, whyNoPlace(file, old, replacement))
		}
		next = first + len(old)
		edit := source.Edit{Span: file.LinesSpan(first, next-1), Replacement: strings.Join(replacement, "")}
		edits = append(edits, edit.Narrow(file.Text))
	}
	return edits, nil
}

func sidesOf(hunk *gitdiff.TextFragment) (old, replacement []string) {
	for _, line := range hunk.Lines {
		text := strings.TrimPrefix(strings.TrimSuffix(line.Line, "\n"), "\ufeff") + "\n"
		if line.Old() {
			old = append(old, text)
		}
		if line.New() {
			replacement = append(replacement, text)
		}
	}
	return old, replacement
}

func whyNoPlace(file *source.File, old, replacement []string) string {
	has := func(lines ...string) bool { return len(lines) > 0 && nearestPlace(file, lines, 1, 1) > 0 }
	switch {
	case has(old...):
		return "its old lines are those of an earlier hunk, or come before them"
	case has(replacement...):
		return "the file has this change already, so give the patch before you apply it"
	}
	for _, line := range old {
		if !has(line) {
			return fmt.Sprintf("the file has no line %q", strings.TrimSuffix(line, "\n"))
		}
	}
	return "the file has its old lines, but not one after the other"
}

// nearestPlace gives the first line of some lines in a file, or 0.
func nearestPlace(file *source.File, lines []string, stated, least int) int {
	wanted := strings.Join(lines, "")
	last := file.LineCount() - len(lines) + 1
	stated = min(stated, last)
	for distance := range file.LineCount() + 1 {
		for _, first := range []int{stated - distance, stated + distance} {
			if least <= first && first <= last && file.Lines(first, first+len(lines)-1) == wanted {
				return first
			}
		}
	}
	return 0
}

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

// Edits gives the diff as edits of a file's text. A hunk goes to the nearest place that has its old lines, under its
// heading if it has one.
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
		places := underHeading(file, placesOf(file, old, stated, next), hunk.Comment, stated)
		if len(places) == 0 {
			return nil, fmt.Errorf("hunk %d does not fit %s: %s", number+1, d.Path, whyNoPlace(file, old, replacement))
		}
		first := places[0]
		if isAmbiguous(places, stated) && !hasOldLines(hunks[number+1:], old) {
			return nil, fmt.Errorf(
				"hunk %d fits %s at both line %d and line %d: give it its true line, or more context",
				number+1,
				d.Path,
				first,
				places[1],
			)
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
	has := func(lines ...string) bool { return len(lines) > 0 && len(placesOf(file, lines, 1, 1)) > 0 }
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

// placesOf gives each line, from least on, at which some lines start. The nearest to the stated one is first.
func placesOf(file *source.File, lines []string, stated, least int) (places []int) {
	wanted := strings.Join(lines, "")
	for first := least; first <= file.LineCount()-len(lines)+1; first++ {
		if file.Lines(first, first+len(lines)-1) == wanted {
			places = append(places, first)
		}
	}
	slices.SortStableFunc(places, func(a, b int) int { return distance(a, stated) - distance(b, stated) })
	if len(lines) == 0 { // they are everywhere
		return places[:min(len(places), 1)]
	}
	return places
}

func distance(a, b int) int { return max(a-b, b-a) }

// underHeading keeps the first place below each line that starts with a hunk's heading. It keeps all if the stated line
// is one of them, or if the heading leads to none.
func underHeading(file *source.File, places []int, heading string, stated int) []int {
	heading = strings.TrimSpace(heading)
	if heading == "" || slices.Contains(places, stated) {
		return places
	}
	var kept []int
	isBelowHeading := false
	for line := 1; line <= file.LineCount(); line++ {
		isBelowHeading = isBelowHeading || strings.HasPrefix(strings.TrimSpace(file.Line(line)), heading)
		if isBelowHeading && slices.Contains(places, line) {
			kept = append(kept, line)
			isBelowHeading = false
		}
	}
	if kept == nil {
		return places
	}
	return slices.DeleteFunc(places, func(place int) bool { return !slices.Contains(kept, place) })
}

// isAmbiguous reports whether the stated line is not much nearer to the first place than to the second.
func isAmbiguous(places []int, stated int) bool {
	const leastRatio = 3
	return len(places) > 1 && distance(places[1], stated) < leastRatio*distance(places[0], stated)
}

// hasOldLines reports whether one of some hunks would take another place of the same lines.
func hasOldLines(hunks []*gitdiff.TextFragment, lines []string) bool {
	return slices.ContainsFunc(hunks, func(hunk *gitdiff.TextFragment) bool {
		old, _ := sidesOf(hunk)
		return slices.Equal(old, lines)
	})
}

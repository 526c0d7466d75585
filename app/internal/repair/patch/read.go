package patch

import (
	"errors"
	"fmt"
	"regexp"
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

// ReadDiff takes any line ends, and hunks whose headers miscount their lines, as models often write them.
func ReadDiff(text string) (diffs []Diff, err error) {
	files, _, err := gitdiff.Parse(strings.NewReader(recount(source.Decode([]byte(text)))))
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
			strings.Contains(text, "+++ b/") {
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

var hunkHeader = regexp.MustCompile(`^@@(?: -(\d+)(?:,\d+)? \+(\d+))?`)

func recount(text string) string {
	lines := slices.Collect(strings.Lines(text))
	startsFile := func(i int) bool {
		return strings.HasPrefix(lines[i], "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ ") ||
			lines[i] == "-- \n"
	}
	for i, line := range lines {
		header := hunkHeader.FindStringSubmatch(line)
		if header == nil {
			continue
		}
		end := i + 1
		for end < len(lines) && strings.ContainsAny(lines[end][:1], " +-\\\n") && !startsFile(end) {
			end++
		}
		for end > i+1 && lines[end-1] == "\n" {
			end--
		}
		counts := map[byte]int{}
		for _, own := range lines[i+1 : end] {
			counts[own[0]]++
		}
		if header[1] == "" {
			header = []string{"", "1", "1"}
		}
		kept := counts[' '] + counts['\n']
		lines[i] = fmt.Sprintf("@@ -%s,%d +%s,%d @@\n", header[1], kept+counts['-'], header[2], kept+counts['+'])
	}
	return strings.Join(lines, "")
}

// Edits gives the diff as edits of a file's text. A hunk goes to the nearest place that has its old lines, as in git.
func (d Diff) Edits(file *source.File) (edits []source.Edit, err error) {
	next := 1 // the first line that no hunk has taken
	for number, hunk := range d.hunks {
		var old []string
		replacement := ""
		for _, line := range hunk.Lines {
			text := strings.TrimPrefix(strings.TrimSuffix(line.Line, "\n"), "\ufeff") + "\n"
			if line.Old() {
				old = append(old, text)
			}
			if line.New() {
				replacement += text
			}
		}
		stated := int(hunk.OldPosition)
		if old == nil { // it names the line before it
			stated++
		}
		first := nearestPlace(file, old, stated, next)
		if first == 0 {
			return nil, fmt.Errorf("hunk %d does not fit %s: the file does not have its old lines", number+1, d.Path)
		}
		next = first + len(old)
		edit := source.Edit{Span: file.LinesSpan(first, next-1), Replacement: replacement}
		edits = append(edits, edit.Narrow(file.Text))
	}
	return edits, nil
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

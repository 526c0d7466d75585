package patch

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// People and models write diffs that a strict reader refuses or, worse, cuts short. This file puts them in order first.

var (
	hunkHeader = regexp.MustCompile(`^@@(?: -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?)?(?: @@)? *(.*)`)
	listItem   = regexp.MustCompile(`^- \S`)
)

// rawDiff is the lines of a diff as it was given, with their ends.
type rawDiff []string

func (lines rawDiff) startsFile(i int) bool {
	return strings.HasPrefix(lines[i], "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ ")
}

// endsHunks reports whether a line starts a hunk, a file or a mail's signature, or closes a block of Markdown.
func (lines rawDiff) endsHunks(i int) bool {
	line := lines[i]
	return lines.startsFile(i) || line == "-- \n" || hunkHeader.MatchString(line) ||
		strings.HasPrefix(line, "diff ") || strings.HasPrefix(line, "```")
}

// tidy gives each hunk the counts that its lines have, and each file a name inside the project.
func tidy(text string, isFile func(path string) bool) (string, error) {
	lines := rawDiff(slices.Collect(strings.Lines(text)))
	for i, line := range lines {
		if lines.startsFile(i) {
			lines.nameInProject(i, isFile)
		}
		if header := hunkHeader.FindStringSubmatch(line); header != nil {
			if err := lines.recount(i, header); err != nil {
				return "", err
			}
		}
	}
	return strings.Join(lines, ""), nil
}

// nameInProject makes the two lines that start a file's part name one file. diff writes the paths that it was given: of a
// copy elsewhere, of standard input, or of the file in two copies of the project.
func (lines rawDiff) nameInProject(start int, isFile func(path string) bool) {
	// The time after a name tells a file that is new or deleted.
	oldName, oldTime, _ := strings.Cut(strings.TrimSpace(lines[start][len("--- "):]), "\t")
	newName, newTime, _ := strings.Cut(strings.TrimSpace(lines[start+1][len("+++ "):]), "\t")
	isGits := strings.HasPrefix(oldName, "a/") && strings.HasPrefix(newName, "b/")
	if isGits || oldName == newName || oldName == "/dev/null" || newName == "/dev/null" {
		return
	}
	shared := sharedEnds(oldName, newName)
	names := slices.Concat(shared, []string{newName, oldName})
	index := slices.IndexFunc(names, isFile)
	if index < 0 && len(shared) == 0 {
		return
	}
	name := names[max(index, 0)]
	lines[start] = strings.TrimSpace("--- a/"+name+"\t"+oldTime) + "\n"
	lines[start+1] = strings.TrimSpace("+++ b/"+name+"\t"+newTime) + "\n"
}

// sharedEnds gives the paths that two paths end with, the longest first.
func sharedEnds(first, second string) (ends []string) {
	for end, isLeft := first, true; isLeft; _, end, isLeft = strings.Cut(end, "/") {
		if strings.HasSuffix("/"+second, "/"+end) {
			ends = append(ends, end)
		}
	}
	return ends
}

// sizeOf gives how many old and new lines some lines of a hunk stand for, as a header writes that.
func sizeOf(body []string) [2]string {
	counts := map[byte]int{}
	for _, line := range body {
		counts[line[0]]++
	}
	kept := counts[' '] + counts['\n']
	return [2]string{fmt.Sprint(kept + counts['-']), fmt.Sprint(kept + counts['+'])}
}

// recount rewrites the header of a hunk, which is at start.
func (lines rawDiff) recount(start int, header []string) error {
	stated := [2]string{cmp.Or(header[2], "1"), cmp.Or(header[4], "1")}
	end := start + 1
	for end < len(lines) && strings.ContainsAny(lines[end][:1], " +-\\\n") && !lines.endsHunks(end) {
		end++
	}
	body := withoutRemarks(lines[start+1:end], stated)
	size := sizeOf(body)
	for next := end; next < len(lines) && !lines.endsHunks(next); next++ {
		isRemark := size == stated && listItem.MatchString(lines[next]) || lines[next] == "---\n"
		if strings.ContainsAny(lines[next][:1], "+-") && !isRemark {
			return fmt.Errorf(
				"line %d of the patch is inside a hunk, and starts with neither a space, + nor -: "+
					"put a space before an unchanged line, and remarks outside the diff", end+1)
		}
	}
	lines[start] = fmt.Sprintf(
		"@@ -%s,%s +%s,%s @@ %s\n",
		cmp.Or(header[1], "1"),
		size[0],
		cmp.Or(header[3], "1"),
		size[1],
		header[5],
	)
	return nil
}

// withoutRemarks leaves out the blank lines at the end of a hunk, and a list that follows its stated size after one.
func withoutRemarks(body []string, stated [2]string) []string {
	end := len(body)
	for end > 0 && (body[end-1] == "\n" || listItem.MatchString(body[end-1])) {
		end--
	}
	for ; end < len(body); end++ {
		if body[end] == "\n" && sizeOf(body[:end]) == stated {
			return body[:end]
		}
	}
	for end > 0 && body[end-1] == "\n" {
		end--
	}
	return body[:end]
}

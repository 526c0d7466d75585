package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Terminal is what the output can show.
type Terminal struct {
	Colour bool
	// Width is in cells. With 0, lines are never cut.
	Width int
}

// ramp runs from dark purple to yellow in the 256-colour palette. It rises in lightness, so it reads
// the same with any kind of colour blindness. Each step names the text colour that stands out on it.
var ramp = []struct{ heat, text int }{{53, 231}, {89, 231}, {125, 231}, {161, 231}, {202, 16}, {208, 16}, {214, 16}, {220, 16}}

const (
	bold     = "1"
	faint    = "2"
	barCells = 6
)

func (t Terminal) paint(codes, text string) string {
	if !t.Colour || text == "" {
		return text
	}
	return "\x1b[" + codes + "m" + text + "\x1b[0m"
}

// hunk is a run of lines around one or more findings.
type hunk struct {
	path     string
	start    int
	lines    []string
	findings []Finding // the best first
}

// hunksOf merges findings whose excerpts touch, and orders the hunks by their best finding.
func hunksOf(findings []Finding) []hunk {
	byPlace := slices.SortedFunc(slices.Values(findings), func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line.Line, b.Line.Line))
	})
	var hunks []hunk
	for _, f := range byPlace {
		if last := len(hunks) - 1; last < 0 || hunks[last].path != f.Path || f.excerptStart > hunks[last].start+len(hunks[last].lines) {
			hunks = append(hunks, hunk{path: f.Path, start: f.excerptStart})
		}
		h := &hunks[len(hunks)-1]
		h.lines, h.findings = append(h.lines[:f.excerptStart-h.start], f.excerpt...), append(h.findings, f)
	}
	for _, h := range hunks {
		slices.SortStableFunc(h.findings, func(a, b Finding) int { return a.Rank - b.Rank })
	}
	slices.SortStableFunc(hunks, func(a, b hunk) int { return a.findings[0].Rank - b.findings[0].Rank })
	return hunks
}

// heatmap draws the findings of a report, in their context.
func (r *Report) heatmap(out *strings.Builder, t Terminal) {
	if len(r.Findings) == 0 {
		return
	}
	hunks, lastLine := hunksOf(r.Findings), 0
	for _, h := range hunks {
		lastLine = max(lastLine, h.start+len(h.lines)-1)
	}
	rankWidth, numberWidth := 1+len(strconv.Itoa(len(r.Findings))), len(strconv.Itoa(lastLine))

	for _, h := range hunks {
		index, _ := slices.BinarySearchFunc(r.Files, h.path, func(f File, path string) int { return cmp.Compare(f.Path, path) })
		ranks := map[int]string{}
		for _, f := range h.findings {
			ranks[f.Line.Line] = "#" + strconv.Itoa(f.Rank)
		}
		fmt.Fprintln(out, t.paint(bold, fmt.Sprintf("%s:%d", Plain(h.path), h.findings[0].Line.Line)))
		for i, line := range h.lines {
			number := h.start + i
			score, scored := r.Files[index].scoreOf(number)
			heat := min(score/cmp.Or(r.Findings[0].Score, 1), 1)
			step := ramp[min(int(heat*float64(len(ramp))), len(ramp)-1)]

			text := Plain(line)
			if room := t.Width - (rankWidth + numberWidth + barCells + 6); t.Width > 0 {
				text = runewidth.Truncate(text, max(room, 20), "…")
			}
			switch code := strings.TrimLeft(text, " "); {
			case ranks[number] != "":
				text = text[:len(text)-len(code)] + t.paint(fmt.Sprintf("38;5;%d;48;5;%d", step.text, step.heat), code)
			case !scored:
				text = t.paint(faint, text)
			}
			row := fmt.Sprintf(" %s %s %s %s",
				t.paint(bold, fmt.Sprintf("%*s", rankWidth, ranks[number])),
				t.paint(fmt.Sprintf("38;5;%d", step.heat), bar(heat, scored)),
				t.paint(faint, fmt.Sprintf("%*d │", numberWidth, number)), text)
			fmt.Fprintln(out, strings.TrimRight(row, " "))
		}
		fmt.Fprintln(out)
	}
}

// bar shows heat from 0 to 1 without colour. A cold line keeps a sliver; an unscored one has nothing.
func bar(heat float64, scored bool) string {
	eighths := 0
	if scored {
		eighths = max(int(math.Round(heat*8*barCells)), 1)
	}
	drawn := strings.Repeat("█", eighths/8)
	if eighths%8 > 0 {
		drawn += string([]rune("▏▎▍▌▋▊▉")[eighths%8-1])
	}
	return fmt.Sprintf("%-*s", barCells, drawn)
}

package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"bugmap/app/internal/score"
)

// Terminal is what the output can show.
type Terminal struct {
	Colour bool
	// Width is in cells. With 0, lines are never cut.
	Width int
	// Brief folds the routine notes on a failure, and OnlyRivals its findings that are far behind the first.
	Brief, OnlyRivals bool
}

// ramp runs from dark purple to yellow in the 256-colour palette. It rises in lightness, so it reads
// the same with any kind of colour blindness. Each step names the text colour that stands out on it.
var ramp = []struct{ heat, text int }{
	{53, 231},
	{89, 231},
	{125, 231},
	{161, 231},
	{202, 16},
	{208, 16},
	{214, 16},
	{220, 16},
}

const (
	bold     = "1"
	faint    = "2"
	barCells = 6
	// explainedHeat is the share of the hottest score from which a line that is no finding says why it is hot.
	explainedHeat = 0.4
)

func (t Terminal) paint(codes, text string) string {
	if !t.Colour || text == "" {
		return text
	}
	return "\x1b[" + codes + "m" + text + "\x1b[0m"
}

// Faint makes untrusted text safe, and dims it.
func (t Terminal) Faint(text string) string { return t.paint(faint, Plain(text)) }

// Strong makes untrusted text safe, and makes it stand out.
func (t Terminal) Strong(text string) string { return t.paint(bold, Plain(text)) }

// fit cuts plain text to the terminal's width.
func (t Terminal) fit(text string) string {
	if t.Width == 0 {
		return text
	}
	return runewidth.Truncate(text, t.Width-1, "…")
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
		last := len(hunks) - 1
		if last < 0 || hunks[last].path != f.Path ||
			f.excerptStart > hunks[last].start+len(hunks[last].lines) {
			hunks = append(hunks, hunk{path: f.Path, start: f.excerptStart})
		}
		h := &hunks[len(hunks)-1]
		known := min(h.start+len(h.lines)-f.excerptStart, len(f.excerpt))
		h.lines = append(h.lines, f.excerpt[known:]...)
		h.findings = append(h.findings, f)
	}
	for _, h := range hunks {
		slices.SortStableFunc(h.findings, func(a, b Finding) int { return a.Rank - b.Rank })
	}
	slices.SortStableFunc(hunks, func(a, b hunk) int { return a.findings[0].Rank - b.findings[0].Rank })
	return hunks
}

// drawing is what all the hunks of a heatmap share.
type drawing struct {
	Terminal
	out                    *strings.Builder
	rankWidth, numberWidth int
	// hottest is the score that fills a bar: that of the hottest line in any finding.
	hottest float64
}

// heatmap draws the findings of a report, in their context.
func (r *Report) heatmap(out *strings.Builder, t Terminal) {
	d := drawing{Terminal: t, out: out, hottest: math.SmallestNonzeroFloat32}
	shown := r.Findings
	if t.OnlyRivals && r.confidence() != nil {
		shown = slices.DeleteFunc(slices.Clone(shown), func(f Finding) bool {
			return f.Score < r.Findings[0].Score*score.RivalShare && !r.confidence().Names(f.Path, f.Function)
		})
	}
	for _, f := range shown {
		d.rankWidth = max(d.rankWidth, 1+len(strconv.Itoa(max(f.Rank, len(shown)))))
		d.numberWidth = max(d.numberWidth, len(strconv.Itoa(f.excerptStart+len(f.excerpt)-1)))
		file, _ := r.File(f.Path)
		for line := f.Line.Line; line <= f.EndLine; line++ {
			scored, _ := file.Line(line)
			d.hottest = max(d.hottest, scored.Score)
		}
	}
	for _, h := range hunksOf(shown) {
		file, _ := r.File(h.path)
		d.hunk(h, file)
	}
	if folded := len(r.Findings) - len(shown); folded > 0 {
		fmt.Fprintln(out, t.paint(faint, "--verbose shows "+count(folded, "far less likely finding")+"."))
	}
}

func (d drawing) hunk(h hunk, file File) {
	for _, f := range h.findings {
		heading := d.paint(bold, fmt.Sprintf("#%d %s:%d%s", f.Rank, Plain(h.path), f.Line.Line, f.Suffix()))
		if f.Function != "" {
			heading += d.paint(faint, " in "+Plain(f.Function))
		}
		fmt.Fprintln(d.out, heading)
		for _, remark := range f.remarks() {
			fmt.Fprintln(d.out, "   "+Plain(remark))
		}
	}

	marks := make([]string, len(h.lines))
	lastFound := 0
	end := h.start + len(h.lines)
	for _, f := range slices.Backward(h.findings) {
		for line := f.Line.Line + 1; line <= min(f.EndLine, end-1); line++ {
			marks[line-h.start] = cmp.Or(marks[line-h.start], "┆")
		}
		marks[f.Line.Line-h.start] = "#" + strconv.Itoa(f.Rank)
		lastFound = max(lastFound, f.EndLine)
	}
	// A reason that holds for a whole function is given once.
	isSaid := map[string]bool{}
	for _, f := range h.findings {
		if line, _ := file.Line(f.Line.Line); line.Tests != nil {
			isSaid[line.Tests.Why] = true
		}
	}
	for i, text := range h.lines {
		line, scored := file.Line(h.start + i)
		d.line(marks[i], h.start+i, text, min(line.Score/d.hottest, 1), scored)
		if line.Tests == nil || line.Tests.Why == "" {
			continue
		}
		if strings.HasPrefix(marks[i], "#") || line.Score >= d.hottest*explainedHeat && !isSaid[line.Tests.Why] {
			isSaid[line.Tests.Why] = true
			margin := strings.Repeat(" ", d.rankWidth+barCells+d.numberWidth+4)
			fmt.Fprintln(d.out, margin+d.paint(faint, "│ ↳ "+Plain(line.Tests.Why)))
		}
	}
	if lastFound >= end {
		fmt.Fprintln(d.out, d.paint(faint, fmt.Sprintf(" … continues to line %d", lastFound)))
	}
	fmt.Fprintln(d.out)
}

// line draws one line of source. A mark says that it is part of a finding.
func (d drawing) line(mark string, number int, text string, heat float64, scored bool) {
	step := ramp[min(int(heat*float64(len(ramp))), len(ramp)-1)]
	text = Plain(text)
	if room := d.Width - (d.rankWidth + d.numberWidth + barCells + 6); d.Width > 0 {
		text = runewidth.Truncate(text, max(room, 1), "…")
	}
	switch code := strings.TrimLeft(text, " "); {
	case !scored:
		text = d.paint(faint, text)
	case mark != "":
		text = text[:len(text)-len(code)] + d.paint(fmt.Sprintf("38;5;%d;48;5;%d", step.text, step.heat), code)
	}
	row := fmt.Sprintf(" %s %s %s %s",
		d.paint(bold, fmt.Sprintf("%*s", d.rankWidth, mark)),
		d.paint(fmt.Sprintf("38;5;%d", step.heat), bar(heat, scored)),
		d.paint(faint, fmt.Sprintf("%*d │", d.numberWidth, number)), text)
	fmt.Fprintln(d.out, strings.TrimRight(row, " "))
}

// bar shows heat from 0 to 1 without colour. A scored line always gets a thin bar; an unscored one gets none.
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

// Package subtitles reads, shifts and writes SubRip (.srt) captions.
package subtitles

import (
	"fmt"
	"strings"
)

// Cue is a caption and the milliseconds between which it shows.
type Cue struct {
	Start, End int
	Text       string
}

// ParseTime converts a timestamp such as "00:01:02,500" to milliseconds.
func ParseTime(stamp string) (int, error) {
	var h, m, s, ms int
	if _, err := fmt.Sscanf(stamp, "%d:%d:%d,%d", &h, &m, &s, &ms); err != nil {
		return 0, fmt.Errorf("timestamp %q: %w", stamp, err)
	}
	return ((h*60+m)*60+s)*1000 + ms, nil
}

// FormatTime converts milliseconds to a timestamp.
func FormatTime(ms int) string {
	seconds := ms / 1000
	hours := seconds / 360
	minutes := seconds / 60 % 60
	return fmt.Sprintf("%02d:%02d:%02d,%03d", hours, minutes, seconds%60, ms%1000)
}

// Parse reads the cues of a file.
func Parse(text string) ([]Cue, error) {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if text == "" {
		return nil, nil
	}
	var cues []Cue
	for i, block := range strings.Split(text, "\n\n") {
		cue, err := parseCue(block)
		if err != nil {
			return nil, fmt.Errorf("cue %d: %w", i+1, err)
		}
		cues = append(cues, cue)
	}
	return cues, nil
}

func parseCue(block string) (Cue, error) {
	lines := strings.SplitN(block, "\n", 3)
	if len(lines) < 3 {
		return Cue{}, fmt.Errorf("incomplete block %q", block)
	}
	from, to, _ := strings.Cut(lines[1], " --> ")
	start, err := ParseTime(from)
	if err != nil {
		return Cue{}, err
	}
	end, err := ParseTime(to)
	if err != nil {
		return Cue{}, err
	}
	return Cue{Start: start, End: end, Text: lines[2]}, nil
}

// Shift moves cues by offset milliseconds, dropping those that end before the film starts.
func Shift(cues []Cue, offset int) []Cue {
	var shifted []Cue
	for _, cue := range cues {
		cue.Start = max(0, cue.Start+offset)
		cue.End += offset
		if cue.End > 0 {
			shifted = append(shifted, cue)
		}
	}
	return shifted
}

// Format writes cues as a file, numbered from 1.
func Format(cues []Cue) string {
	blocks := make([]string, len(cues))
	for i, cue := range cues {
		span := FormatTime(cue.Start) + " --> " + FormatTime(cue.End)
		blocks[i] = fmt.Sprintf("%d\n%s\n%s\n", i+1, span, cue.Text)
	}
	return strings.Join(blocks, "\n")
}

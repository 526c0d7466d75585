// Package report is the result of a scan as plain data, and its formats. It imports source, score, project, tensor, sdk
// and, for HTML, standalone.
package report

import (
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// Version is that of the JSON format. Fields may be added under one version, but never changed.
const Version = 1

// Report is one scan. docs/formats.md describes its fields.
type Report struct {
	Version      int           `json:"version"`
	Device       string        `json:"device"`
	DeviceName   string        `json:"device_name"`
	DeviceTier   string        `json:"device_tier"`
	Model        string        `json:"model"`
	Probe        string        `json:"probe,omitempty"`
	ProbeHash    string        `json:"probe_sha256,omitempty"`
	Method       score.Method  `json:"method"`
	Context      string        `json:"context"`
	Unit         sdk.Unit      `json:"unit"`
	Reduction    sdk.Reduction `json:"reduction"`
	Tokens       int           `json:"tokens"`
	CachedTokens int           `json:"cached_tokens"`
	Complete     bool          `json:"complete"`
	Notices      []string      `json:"notices"`
	Findings     []Finding     `json:"findings"`
	Files        []File        `json:"files"`
	Skipped      []source.Skip `json:"skipped"`
	Tests        *Tests        `json:"tests,omitempty"`
	History      *History      `json:"history,omitempty"`
	Audit        *Audit        `json:"audit,omitempty"`
	// Brief is the page that [BriefFormat] writes.
	Brief string `json:"-"`
}

// History is the commits whose changes were used in the ranking.
type History struct {
	Latest  string `json:"latest"`
	Commits int    `json:"commits"`
}

// String accepts a nil History.
func (h *History) String() string {
	if h == nil {
		return "none"
	}
	return fmt.Sprintf("%s up to %.12s", count(h.Commits, "commit"), h.Latest)
}

// File finds a scanned file.
func (r *Report) File(path string) (File, bool) {
	index, found := slices.BinarySearchFunc(
		r.Files,
		path,
		func(f File, path string) int { return strings.Compare(f.Path, path) },
	)
	if !found {
		return File{}, false
	}
	return r.Files[index], true
}

// UnreadLines counts the lines that are scored from their text alone.
func (r *Report) UnreadLines() (lines int) {
	for _, file := range r.Files {
		lines += file.UnreadLines
	}
	return lines
}

// Rename gives every scanned file another path.
func (r *Report) Rename(shown func(path string) string) {
	for i := range r.Files {
		r.Files[i].Path = shown(r.Files[i].Path)
	}
	for i := range r.Findings {
		r.Findings[i].Path = shown(r.Findings[i].Path)
	}
	slices.SortFunc(r.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}

// File is a scanned file, with every scored line in order.
type File struct {
	Path           string  `json:"path"`
	Language       string  `json:"language"`
	Hash           string  `json:"sha256"`
	Outline        Outline `json:"outline"`
	ParseErrorLine int     `json:"parse_error_line,omitempty"`
	// UnreadLines counts those of Lines that are scored from their text alone.
	UnreadLines int `json:"unread_lines,omitempty"`
	// Notes say how the file was read, if not in the usual way.
	Notes []string     `json:"notes,omitempty"`
	Lines []score.Line `json:"lines"`
	// Units are there when the unit is not the line.
	Units []score.Unit `json:"units,omitempty"`
}

// Outline is how much of a file's structure was known.
type Outline string

// The kinds of outline.
const (
	FullOutline    Outline = "full"
	PartialOutline Outline = "partial"
	NoOutline      Outline = "none"
)

// Line finds a scored line.
func (f File) Line(number int) (line score.Line, scored bool) {
	i, found := slices.BinarySearchFunc(f.Lines, number, func(l score.Line, number int) int { return l.Line - number })
	if !found {
		return line, false
	}
	return f.Lines[i], true
}

// Finding is the hottest unit of a function, or of a stretch of code outside functions. Equal scores share a rank.
type Finding struct {
	Rank int    `json:"rank"`
	Path string `json:"path"`
	score.Unit
	source.CellPlace
	Review
	// excerpt is the source around it, from excerptStart on.
	excerpt      []string
	excerptStart int
}

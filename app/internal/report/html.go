package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"

	"bugmap/app/internal/project"
	"bugmap/app/internal/report/standalone"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// These keep the page small enough to send, and quick to open.
const (
	maxSourceBytes = 8 << 20
	maxMapFindings = 50_000 // findings, besides each file's best and those that are listed
)

const pageVersion = 1

// page is what frontend/src/report/data.ts describes.
type page struct {
	Version    int                `json:"version"`
	Project    string             `json:"project"`
	Commit     string             `json:"commit"`
	Complete   bool               `json:"complete"`
	Caption    string             `json:"caption"`
	Methods    []score.Method     `json:"methods"`
	Facts      []fact             `json:"facts"`
	Ranked     int                `json:"ranked"`
	Listed     []pageFinding      `json:"listed"`
	Suppressed []pageFinding      `json:"suppressed"`
	Fixed      []project.Decision `json:"fixed"`
	Lapsed     []project.Decision `json:"lapsed"`
	Files      []*pageFile        `json:"files"`
}

type pageFinding struct {
	Rank        int             `json:"rank"`
	Path        string          `json:"path,omitempty"`
	Line        int             `json:"line"`
	Function    string          `json:"function"`
	Score       float64         `json:"score"`
	Code        string          `json:"code"`
	Fingerprint string          `json:"fingerprint"`
	Status      Status          `json:"status,omitempty"`
	Verdict     project.Verdict `json:"verdict,omitempty"`
	Comment     string          `json:"comment,omitempty"`
	Suppression string          `json:"suppression,omitempty"`
	Why         string          `json:"why,omitempty"`
	Copies      []Place         `json:"copies,omitempty"`
	IsSlip      bool            `json:"isSlip,omitempty"`
	Unread      bool            `json:"unread,omitempty"`
}

type pageFile struct {
	Path     string        `json:"path"`
	State    string        `json:"state"`
	Bytes    int           `json:"bytes"`
	Notes    []string      `json:"notes,omitempty"`
	Findings []pageFinding `json:"findings,omitempty"`
	// Source is the id of the element that holds its text and its lines' scores, if the page has them.
	Source string `json:"source,omitempty"`
}

func (r *Report) writeHTML(out *bufio.Writer) error {
	document, err := standalone.Begin(out)
	if err != nil {
		return err
	}
	files := map[string]*pageFile{}
	p := r.page(files)

	byPath := map[string][]Finding{}
	for _, f := range r.mapped() {
		byPath[f.Path] = append(byPath[f.Path], f)
	}
	held, room := 0, maxSourceBytes
	for _, path := range r.pathsByPriority() {
		text := r.Audit.Sources[path].Text
		if len(text) > room {
			continue
		}
		files[path].Source = fmt.Sprint("source-", held)
		held++
		room -= len(text)
		scored, _ := r.File(path)
		content := object{
			"text":      text,
			"lines":     scored.Lines,
			"surprises": pageSurprises(r.Audit.Sources[path], byPath[path]),
		}
		if err := document.Add(files[path].Source, content); err != nil {
			return err
		}
	}
	if held < len(r.Files) {
		why := fmt.Sprintf("those with the best findings, up to %d MiB", maxSourceBytes>>20)
		if r.Audit.Only != All {
			why = fmt.Sprintf("those with a listed finding, up to %d MiB", maxSourceBytes>>20)
		}
		p.Facts = append(
			p.Facts,
			fact{
				"left out",
				fmt.Sprintf("this page has the source of %d of %s: %s", held, count(len(r.Files), "file"), why),
			},
		)
	}
	return document.End("report", p)
}

// methods lists the report's own, and then the model's signals that have a part in it.
func (r *Report) methods() []score.Method {
	if r.Method == score.Prompt {
		return []score.Method{}
	}
	methods := []score.Method{r.Method}
	for _, signal := range score.ModelSignals {
		hasPart := func(line score.Line) bool { return signal.Of(line.Evidence) > 0 }
		isInFile := func(file File) bool { return slices.ContainsFunc(file.Lines, hasPart) }
		if r.Method == score.Fused && slices.ContainsFunc(r.Files, isInFile) {
			methods = append(methods, signal.Method)
		}
	}
	return methods
}

// pageSurprises are in the order of the text, which a page counts in UTF-16.
func pageSurprises(file *source.File, findings []Finding) []score.Surprise {
	offsets := file.UTF16Offsets()
	surprises := []score.Surprise{}
	for _, f := range findings {
		// A shard's numbers are not to be trusted.
		if s := f.Surprise; s != nil && 0 <= s.Start && s.Start <= s.End && s.End < len(offsets) {
			surprises = append(surprises, score.Surprise{
				Start: offsets[s.Start], End: offsets[s.End], Expected: Plain(s.Expected), Chance: s.Chance,
			})
		}
	}
	slices.SortFunc(surprises, func(a, b score.Surprise) int { return a.Start - b.Start })
	return surprises
}

// mapped gives the findings that colour the map. A report filtered by --only must not reveal the others.
func (r *Report) mapped() []Finding {
	if r.Audit.Only != All {
		return r.Findings
	}
	return r.Audit.Everything
}

// pathsByPriority lists the files whose source may be shown, in the order in which they are added until the size limit.
func (r *Report) pathsByPriority() (paths []string) {
	seen := map[string]bool{}
	add := func(path string) {
		if !seen[path] {
			seen[path] = true
			paths = append(paths, path)
		}
	}
	for _, f := range r.Findings {
		add(f.Path)
	}
	if r.Audit.Only == All {
		for _, f := range r.Audit.Suppressed {
			add(f.Path)
		}
		for _, f := range r.Audit.Everything {
			add(f.Path)
		}
		for _, file := range r.Files {
			add(file.Path)
		}
	}
	return paths
}

// page also fills in the files, by their paths.
func (r *Report) page(files map[string]*pageFile) page {
	a := r.Audit
	p := page{
		Version:    pageVersion,
		Project:    Plain(cmp.Or(a.Folder, a.Project)),
		Commit:     a.Commit,
		Complete:   r.Complete,
		Caption:    r.caption(),
		Methods:    r.methods(),
		Facts:      r.facts(),
		Ranked:     a.Ranked,
		Listed:     r.forPage(r.Findings),
		Suppressed: r.forPage(a.Suppressed),
		Files:      []*pageFile{},
		Fixed:      append([]project.Decision{}, a.Fixed()...),
		Lapsed:     a.Lapsed,
	}
	for _, file := range r.Files {
		files[file.Path] = &pageFile{
			Path:  r.pagePath(file.Path),
			State: "scored",
			Bytes: len(a.Sources[file.Path].Text),
			Notes: file.Notes,
		}
		p.Files = append(p.Files, files[file.Path])
	}
	for _, skip := range r.Skipped {
		p.Files = append(
			p.Files,
			&pageFile{Path: r.pagePath(skip.Path), State: "skipped", Notes: []string{Plain(skip.Note())}},
		)
	}
	listed, shown := map[Place]bool{}, 0
	for _, f := range r.Findings {
		listed[f.Place()] = true
	}
	for i, f := range r.mapped() {
		if file := files[f.Path]; i < maxMapFindings || file.Findings == nil || listed[f.Place()] {
			shown++
			file.Findings = append(file.Findings, pageFinding{
				Rank:        f.Rank,
				Line:        f.Line.Line,
				Function:    Plain(f.Function),
				Score:       f.Score,
				Code:        Plain(f.Code),
				Fingerprint: f.Fingerprint,
				IsSlip:      f.Slip != nil,
				Unread:      f.Unread,
			})
		}
	}
	if shown < a.Ranked {
		p.Facts = append(
			p.Facts,
			fact{"left out", fmt.Sprintf("the map has %d of %s", shown, count(a.Ranked, "finding"))},
		)
	}
	return p
}

// pagePath starts at the top of the repository, as the map has no place for ".." or a drive.
func (r *Report) pagePath(path string) string { return Plain(r.Audit.NameOf(path)) }

func (r *Report) forPage(findings []Finding) []pageFinding {
	converted := make([]pageFinding, len(findings))
	for i, f := range findings {
		copies := slices.Clone(f.Copies)
		for i, place := range copies {
			copies[i].Path = r.pagePath(place.Path)
			copies[i].Function = Plain(place.Function)
		}
		converted[i] = pageFinding{
			f.Rank, r.pagePath(f.Path), f.Line.Line, Plain(f.Function), f.Score, Plain(f.Code), f.Fingerprint,
			f.Status, f.Verdict, f.Comment, Plain(f.Suppression), Plain(f.why()), copies, f.Slip != nil, f.Unread,
		}
	}
	return converted
}

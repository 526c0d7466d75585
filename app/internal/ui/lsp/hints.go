package lsp

import (
	"cmp"
	"fmt"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

const publishDiagnostics = "textDocument/publishDiagnostics"

// ranking is the hints of one text. It is never edited.
type ranking struct {
	file  *source.File
	hints []hint
}

type hint struct {
	// line counts from 1.
	line             int
	severity         severity
	message, reasons string
	// triage names the finding, and has what was decided on it. A line that is no finding has no Fingerprint.
	triage core.Finding
}

// rankingByModel takes the findings of one file.
func rankingByModel(inspection *core.Inspection, findings []triagedFinding) *ranking {
	ranked := &ranking{file: inspection.File}
	for _, finding := range findings {
		if finding.isHidden {
			continue
		}
		h := hint{line: finding.Line.Line, severity: hintSeverity, triage: finding.Finding}
		h.message = fmt.Sprintf("Worth a second look: %s (#%d in this file)", nameOf(finding.Finding), finding.rank)
		if finding.Slip != nil {
			h.message = "Possible slip: " + finding.Slip.Reason(quote)
		}
		if finding.Verdict == core.Bug {
			h.severity = warningSeverity
			h.message = "Triaged as a bug"
		}
		h.reasons = paragraphs(modelReasons(inspection, finding.Finding, finding.rank), triageReasons(h.triage.Review))
		ranked.hints = append(ranked.hints, h)
	}
	return ranked
}

func nameOf(finding core.Finding) string {
	what := "the hottest line of "
	if finding.Hottest != finding.Line.Line {
		what = "a triaged line of "
	} else if finding.EndLine > finding.Line.Line {
		what = "the start of the hottest part of "
	}
	return what + cmp.Or(report.Plain(finding.Function), "this stretch of code")
}

// in moves hints with their lines. One whose line was edited is dropped.
func (r *ranking) in(now *source.File) (hints []hint) {
	if r == nil || len(r.hints) == 0 {
		return nil
	}
	hunks, _ := patch.Hunks(r.file, now)
	for _, h := range r.hints {
		h.line = follow(h.line, hunks)
		if h.line > 0 {
			hints = append(hints, h)
		}
	}
	return hints
}

// follow gives a line's number after some changes, or 0.
func follow(line int, hunks []patch.Hunk) int {
	moved := line
	for _, h := range hunks {
		if line >= h.Line+h.Deleted {
			moved += h.Inserted - h.Deleted
		} else if line >= h.Line {
			return 0
		}
	}
	return moved
}

// hintsOf prefers the tests' hints, where they have any for the file. A confirmed bug stays beside them.
func (s *Server) hintsOf(d *document) []hint {
	byModel := d.ranking.in(d.buffer.File)
	if !s.run.hasSuspectsIn(d.path) {
		return byModel
	}
	bugs := slices.DeleteFunc(byModel, func(h hint) bool { return h.triage.Verdict != core.Bug })
	return append(s.run.rankings[d.path].in(d.buffer.File), bugs...)
}

func diagnosticsOf(hints []hint, buffer *source.Buffer) []diagnostic {
	diagnostics := []diagnostic{}
	for _, h := range hints {
		diagnostics = append(diagnostics, diagnostic{buffer.RangeOfLine(h.line), h.severity, "bugmap", h.message})
	}
	slices.SortFunc(
		diagnostics,
		func(a, b diagnostic) int { return cmp.Compare(a.Range.Start.Line, b.Range.Start.Line) },
	)
	return diagnostics
}

func (s *Server) publish(d *document) {
	s.editor.send(publishDiagnostics, published{d.uri, &d.version, diagnosticsOf(s.hintsOf(d), d.buffer)})
}

// publishPath serves a file that need not be open.
func (s *Server) publishPath(path string) {
	isOpen := false
	for _, d := range s.documents {
		if d.path == path {
			isOpen = true
			s.publish(d)
		}
	}
	if isOpen {
		return
	}
	closed := published{URI: uriOf(path), Diagnostics: []diagnostic{}}
	if s.run.hasSuspectsIn(path) {
		ranked := s.run.rankings[path]
		closed.Diagnostics = diagnosticsOf(ranked.hints, source.NewBuffer(path, ranked.file.Text))
	}
	s.editor.send(publishDiagnostics, closed)
}

// hover is plain text, so that nothing in the source can become a link or a picture.
func (s *Server) hover(d *document, p documentParams) any {
	for _, h := range s.hintsOf(d) {
		if d.buffer.Touches(source.Range{Start: p.Position, End: p.Position}, h.line) {
			return hover{d.buffer.RangeOfLine(h.line), markup{"plaintext", h.reasons}}
		}
	}
	return nil
}

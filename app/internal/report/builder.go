package report

import (
	"cmp"
	"slices"
	"strings"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/source"
	"bugmap/model/tensor"
)

// Builder gathers files in any order into the same report. Of the source, it keeps only the
// excerpts of the findings that are still in the running.
type Builder struct {
	top, contextLines int
	report            Report
}

// NewBuilder starts a report of the top findings, or with 0 of all.
func NewBuilder(top, contextLines int) *Builder {
	return &Builder{top: top, contextLines: contextLines, report: Report{
		Version: Version, Notices: []string{}, Findings: []Finding{}, Files: []File{}, Skipped: []source.Skip{},
	}}
}

// Skip records paths that were not scanned.
func (b *Builder) Skip(skips ...source.Skip) { b.report.Skipped = append(b.report.Skipped, skips...) }

// Add records the scores of a file, and how many tokens they came from.
func (b *Builder) Add(file *source.File, scores File, tokens, cachedTokens int) {
	r := &b.report
	scores.Path, scores.Hash = file.Path, file.Hash
	r.Files, r.Tokens, r.CachedTokens = append(r.Files, scores), r.Tokens+tokens, r.CachedTokens+cachedTokens

	hottest := slices.Clone(scores.Lines)
	slices.SortStableFunc(hottest, func(a, b evidence.Line) int { return cmp.Compare(b.Score, a.Score) })
	for _, line := range limit(hottest, b.top) {
		finding := Finding{Path: file.Path, Line: line, excerptStart: max(line.Line-b.contextLines, 1)}
		for at := finding.excerptStart; at <= min(line.Line+b.contextLines, file.LineCount()); at++ {
			finding.excerpt = append(finding.excerpt, strings.Clone(file.Line(at)))
		}
		r.Findings = append(r.Findings, finding)
	}
	if b.top > 0 && len(r.Findings)/4 > b.top {
		b.keepTop()
	}
}

func limit[T any](items []T, most int) []T {
	if most == 0 {
		return items
	}
	return items[:min(most, len(items))]
}

func (b *Builder) keepTop() {
	slices.SortFunc(b.report.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line.Line, b.Line.Line))
	})
	b.report.Findings = limit(b.report.Findings, b.top)
}

// Report ranks the findings and ends the building.
func (b *Builder) Report(model string, device tensor.Info) *Report {
	r := &b.report
	r.Model, r.Device, r.DeviceName, r.DeviceTier = model, device.Kind, device.Name, device.Tier
	r.Complete = !slices.ContainsFunc(r.Skipped, source.Skip.IsGap)
	slices.SortFunc(r.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(r.Skipped, func(a, b source.Skip) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
	})
	b.keepTop()
	for i := range r.Findings {
		r.Findings[i].Rank = i + 1
		if i > 0 && r.Findings[i].Score == r.Findings[i-1].Score {
			r.Findings[i].Rank = r.Findings[i-1].Rank
		}
	}
	return r
}

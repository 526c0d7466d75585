package report

import (
	"cmp"
	"slices"
	"strings"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/model/tensor"
	"bugmap/plugins/sdk"
)

// Builder collects scanned files into a report that does not depend on their order. It keeps source excerpts only for
// findings that can still reach the top.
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

// Scored is the result of scanning one file's text. It does not depend on the path.
type Scored struct {
	File
	Tokens int
	// Findings are in the order of CompareUnits.
	Findings []score.Unit
	// Parts divide the scored lines among them.
	Parts []score.Part
}

// CompareUnits orders by descending score, and then by position.
func CompareUnits(a, b score.Unit) int {
	return cmp.Or(
		cmp.Compare(b.Score, a.Score),
		a.Line.Line-b.Line.Line,
		a.EndLine-b.EndLine,
		cmp.Compare(a.Function, b.Function),
	)
}

// excerptLimit is the most lines of one unit that are kept for showing.
const excerptLimit = 40

// Add records a file, and how many of its tokens came from the cache.
func (b *Builder) Add(file *source.File, scored Scored, cachedTokens int) {
	r := &b.report
	scored.Path = file.Path
	scored.Hash = file.Hash
	r.Files = append(r.Files, scored.File)
	r.Tokens += scored.Tokens
	r.CachedTokens += cachedTokens
	for _, unit := range limit(scored.Findings, b.top) {
		finding := Finding{Path: file.Path, Unit: unit}
		finding.Quote(file, b.contextLines)
		r.Findings = append(r.Findings, finding)
	}
	if b.top > 0 && len(r.Findings)/4 > b.top {
		b.keepTop()
	}
}

// Quote keeps the finding's lines for display, with contextLines on each side.
func (f *Finding) Quote(file *source.File, contextLines int) {
	f.CellPlace = file.CellOf(f.Line.Line)
	f.excerpt = nil
	f.excerptStart = max(f.Line.Line-contextLines, 1)
	last := min(min(f.EndLine, f.Line.Line+excerptLimit)+contextLines, file.LineCount())
	for line := f.excerptStart; line <= last; line++ {
		f.excerpt = append(f.excerpt, strings.Clone(file.Line(line)))
	}
}

func limit[T any](items []T, most int) []T {
	if most == 0 {
		return items
	}
	return items[:min(most, len(items))]
}

func (b *Builder) keepTop() {
	Rank(b.report.Findings)
	b.report.Findings = limit(b.report.Findings, b.top)
}

// Rank sorts findings, the best first, and numbers them.
func Rank(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Path, b.Path), CompareUnits(a.Unit, b.Unit))
	})
	for i := range findings {
		findings[i].Rank = i + 1
		if i > 0 && findings[i].Score == findings[i-1].Score {
			findings[i].Rank = findings[i-1].Rank
		}
	}
}

// Method is how a scan was made.
type Method struct {
	Model, Probe, ProbeHash string
	Ranking                 score.Method
	Context                 string
	Device                  tensor.Info
	Unit                    sdk.Unit
	Reduction               sdk.Reduction
}

// Report ranks the findings and returns the finished report.
func (b *Builder) Report(m Method) *Report {
	r := &b.report
	r.Model = m.Model
	r.Unit = m.Unit
	r.Reduction = m.Reduction
	r.Probe = m.Probe
	r.ProbeHash = m.ProbeHash
	r.Method = m.Ranking
	r.Context = m.Context
	r.Device = m.Device.Kind
	r.DeviceName = m.Device.Name
	r.DeviceTier = m.Device.Tier
	r.Complete = !slices.ContainsFunc(r.Skipped, source.Skip.IsGap) && r.UnreadLines() == 0
	slices.SortFunc(r.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(r.Skipped, func(a, b source.Skip) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
	})
	b.keepTop()
	return r
}

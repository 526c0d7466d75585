package diagnose

import (
	"cmp"
	"slices"

	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// Site is a function that holds suspects, or the suspects of a file that lie outside its functions.
type Site struct {
	File *source.File
	// Content is the file's own bytes.
	Content []byte
	Plugin  *plugins.Plugin
	Outline *sdk.Outline
	// Function is the outermost one with a name, or nil.
	Function *sdk.Function
	// Probability is the sum of its suspects'. Statements are whole lines, the most suspicious first.
	Probability float64
	Statements  []source.Span
}

// Sites gives the places where a rewrite could be checked, the most suspicious first.
func (r *Ranking) Sites() []*Site {
	type place struct {
		path     string
		function *sdk.Function
	}
	var sites []*Site
	known := map[place]*Site{}
	probabilities := r.Scores.Probabilities()
	for _, i := range byProbability(probabilities) {
		s := r.Facts.Suspects[i]
		f := r.Facts.Files[s.Path]
		if !f.IsOutlined || r.IgnoresEdits[s.Path] {
			continue
		}
		at := place{s.Path, f.outermostNamed(s.Line)}
		site := known[at]
		if site == nil {
			plugin := r.Options.Scan.Plugins.ForFile(s.Path)
			site = &Site{File: f.File, Content: f.Content, Plugin: plugin, Outline: f.Outline, Function: at.function}
			known[at] = site
			sites = append(sites, site)
		}
		site.Probability += probabilities[i]
		lines := f.statementLines(s.Line)
		span := f.LinesSpan(lines[0], lines[len(lines)-1])
		if !slices.Contains(site.Statements, span) {
			site.Statements = append(site.Statements, span)
		}
	}
	slices.SortStableFunc(sites, func(a, b *Site) int { return cmp.Compare(b.Probability, a.Probability) })
	return sites
}

// outermostNamed gives the outermost function with a name that holds a line, or nil.
func (f *File) outermostNamed(line int) *sdk.Function {
	for i, function := range f.Outline.Functions {
		first, last := f.linesOf(function.Span)
		if function.Name != "" && first <= line && line <= last {
			return &f.Outline.Functions[i]
		}
	}
	return nil
}

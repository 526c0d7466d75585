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
	// Blame is its share of all the evidence. Statements are whole lines, the most suspicious first.
	Blame      float64
	Statements []source.Span
}

// Sites gives the places where a rewrite could be checked, the most suspicious first.
func (c *Case) Sites() []*Site {
	var sites []*Site
	known := map[function]*Site{}
	for _, s := range c.byBlame() {
		f, lines := s.file, s.file.together(s.line)
		if f.plugin == nil || f.canary == ignoresEdits || len(lines) == 0 {
			continue
		}
		owner := function{f, slices.IndexFunc(f.outline.Functions, func(candidate sdk.Function) bool {
			first, last := f.linesOf(candidate.Span)
			return candidate.Name != "" && first <= s.line && s.line <= last
		})}
		site := known[owner]
		if site == nil {
			site = &Site{File: f.File, Content: f.content, Plugin: f.plugin, Outline: f.outline}
			if known[owner], sites = site, append(sites, site); owner.index >= 0 {
				site.Function = &f.outline.Functions[owner.index]
			}
		}
		site.Blame += s.blame
		if span := f.LinesSpan(lines[0], lines[len(lines)-1]); !slices.Contains(site.Statements, span) {
			site.Statements = append(site.Statements, span)
		}
	}
	slices.SortStableFunc(sites, func(a, b *Site) int { return cmp.Compare(b.Blame, a.Blame) })
	return sites
}

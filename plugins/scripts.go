package plugins

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"bugmap/plugins/sdk"
)

// forScripts gives the plugin for the files of one of its [sdk.Manifest.ScriptFiles]. Their language is their ending.
func (h *Host) forScripts(p *Plugin, pattern string) *Plugin {
	entry := p.entry
	entry.Manifest.Language = strings.TrimPrefix(path.Ext(pattern), ".")
	entry.Manifest.Files = []string{pattern}
	hash := func() string { return p.hash() + " of scripts" }
	return &Plugin{pool: h.pool, entry: entry, builtin: p.builtin, hash: hash, readsScripts: true}
}

// ReadsOnlyScripts reports whether all of a text but its script elements counts as comments.
func (p *Plugin) ReadsOnlyScripts() bool { return p.readsScripts }

// codeOf gives a text with its markup blanked out, if it has any, and the spans of that markup. Offsets stay as they are.
func (p *Plugin) codeOf(text []byte) (code []byte, markup []sdk.Span) {
	if !p.readsScripts {
		return text, nil
	}
	code = bytes.Clone(text)
	blank := func(span sdk.Span) {
		for i := span.Start; i < span.End; i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
		if span.End > span.Start {
			markup = append(markup, span)
		}
	}
	tokens := html.NewTokenizer(bytes.NewReader(text))
	offset, markupStart := 0, 0
	inScript := false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		end := offset + len(tokens.Raw())
		if inScript && kind == html.TextToken {
			blank(sdk.Span{Start: markupStart, End: offset})
			markupStart = end
		}
		name, _ := tokens.TagName()
		inScript = kind == html.StartTagToken && string(name) == "script"
		offset = end
	}
	blank(sdk.Span{Start: markupStart, End: len(text)})
	return code, markup
}

// addMarkup makes comments of it, but for what an unclosed comment of a script has taken in.
func addMarkup(outline *sdk.Outline, markup []sdk.Span) {
	for _, span := range markup {
		overlaps := func(comment sdk.Span) bool { return comment.Start < span.End && span.Start < comment.End }
		outline.Comments = append(slices.DeleteFunc(outline.Comments, overlaps), span)
	}
	slices.SortFunc(outline.Comments, func(a, b sdk.Span) int { return a.Start - b.Start })
}

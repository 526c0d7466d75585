package repair

import (
	"context"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/app/internal/writer"
	"bugmap/plugins/sdk"
)

// Draft is a file with a reply put in it.
type Draft struct {
	*source.File
	outline *sdk.Outline
	// function is the one that was written, unless a gap was filled.
	function *sdk.Function
	// written is where the reply stands.
	written sdk.Span
}

// draftWith puts lines in the place of the span, and makes some edits above that.
func (q Question) draftWith(ctx context.Context, lines string, above ...source.Edit) (d Draft, err error) {
	text := q.File.Text
	before := string(source.Splice([]byte(text[:q.Span.Start]), above...))
	lines = reindent(lines, indentOf(text[q.Span.Start:]))
	d.File = source.New(q.File.Path, []byte(before+lines+text[q.Span.End:]))
	d.written = sdk.Span{Start: len(before), End: len(before) + len(lines)}
	d.outline, err = q.Plugin.Outline(ctx, []byte(d.Text))
	if err != nil || q.Strategy == Infill {
		return d, err
	}
	i := slices.IndexFunc(d.outline.Functions, func(f sdk.Function) bool {
		return f.Name == q.Function.Name && d.written.Holds(f.Body)
	})
	if i >= 0 {
		d.function = &d.outline.Functions[i]
	}
	return d, nil
}

// DraftOf puts a reply in the file. Writers quote the faulty code before they mend it, so it takes the first block
// that changes something. A block is not usable if it lacks the function, or adds to what does not parse.
func (q Question) DraftOf(ctx context.Context, reply writer.Reply) (d Draft, usable bool) {
	reply.Text = withStrayBytes(reply.Text, q.File.Text)
	blocks := reply.Blocks()
	for _, code := range blocks {
		switch {
		case q.Strategy != Infill:
			patched, isDiff := q.patchedSpan(code)
			if isDiff {
				code = patched
			}
		case !reply.Filled:
			code, _ = q.fillingIn(code)
		}
		next, fits := q.draftOfBlock(ctx, code, blocks)
		if fits && q.Changes(next) {
			return next, true
		}
		if !usable {
			d = next
			usable = fits
		}
	}
	return d, usable
}

func (q Question) draftOfBlock(ctx context.Context, code string, blocks []string) (d Draft, usable bool) {
	d, err := q.draftWith(ctx, code)
	if d.function != nil {
		d, err = q.keepNeeded(ctx, d, blocks)
	}
	if q.Strategy != Infill && d.function == nil {
		return d, false
	}
	return d, err == nil && len(d.outline.Errors) <= len(q.Outline.Errors) && !source.IsBlank(code)
}

// Changes reports whether a draft differs from the question's file in more than comments and blank lines.
func (q Question) Changes(d Draft) bool {
	return d.Code() != Draft{File: q.File, outline: q.Outline}.Code()
}

// Code is the same for texts that differ only in comments and blank lines.
func (d Draft) Code() string {
	var code strings.Builder
	code.WriteString(d.Path)
	for number, line := range d.CodeLines(d.outline) {
		if line != "" {
			code.WriteString("\n" + indentOf(d.Line(number)) + line)
		}
	}
	return code.String()
}

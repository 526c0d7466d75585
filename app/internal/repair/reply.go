package repair

import (
	"context"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/app/internal/writer"
	"bugmap/plugins/sdk"
)

func indentOf(lines string) string { return lines[:len(lines)-len(strings.TrimLeft(lines, " \t"))] }

// reindent moves lines sideways, so that the first has the given indentation.
func reindent(lines, indent string) string {
	var moved strings.Builder
	for line := range strings.Lines(lines) {
		if rest, isUnder := strings.CutPrefix(line, indentOf(lines)); isUnder && !source.IsBlank(line) {
			line = indent + rest
		}
		moved.WriteString(line)
	}
	return moved.String()
}

// Draft is a file with a reply put in it.
type Draft struct {
	*source.File
	outline *sdk.Outline
	// function is the one that was written, unless a gap was filled.
	function *sdk.Function
}

func (q Question) draftWith(ctx context.Context, lines string) (d Draft, err error) {
	text := q.File.Text
	d.File = source.New(
		q.File.Path,
		[]byte(text[:q.Span.Start]+reindent(lines, indentOf(text[q.Span.Start:]))+text[q.Span.End:]),
	)
	if d.outline, err = q.Plugin.Outline(ctx, []byte(d.Text)); err != nil || q.Strategy == Infill {
		return d, err
	}
	if i := slices.IndexFunc(
		d.outline.Functions,
		func(f sdk.Function) bool { return f.Name == q.Function.Name && q.writtenIn(d).Holds(f.Body) },
	); i >= 0 {
		d.function = &d.outline.Functions[i]
	}
	return d, nil
}

func (q Question) writtenIn(d Draft) sdk.Span {
	return sdk.Span{Start: q.Span.Start, End: q.Span.End + len(d.Text) - len(q.File.Text)}
}

// DraftOf puts a reply in the file. It is not usable if it lacks the function, or adds to what does not parse.
func (q Question) DraftOf(ctx context.Context, reply writer.Reply) (d Draft, usable bool) {
	code := reply.Code()
	if q.Strategy == Infill && !reply.Filled {
		code, _ = q.fillingIn(code)
	}
	d, err := q.draftWith(ctx, code)
	if d.function != nil {
		// Writers add imports, a class around a method, or an example of its use.
		if own, written := LinesOf(
			d.File,
			*d.function,
		), q.writtenIn(
			d,
		); written.Holds(sdk.Span(own)) &&
			sdk.Span(own) != written {
			d, err = q.draftWith(ctx, d.Slice(own))
		}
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

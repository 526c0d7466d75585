package repair

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/app/internal/writer"
	"bugmap/plugins/sdk"
)

var (
	thoughts   = regexp.MustCompile(`(?s)^\s*<think>.*?(</think>|$)`)
	fencedCode = regexp.MustCompile("(?s)```[^\n]*\n(.*?\n)[ \t]*```")
)

// firstBlock gives the code of a reply's first block, once that is closed.
func firstBlock(reply string) (code string, closed bool) {
	if parts := fencedCode.FindStringSubmatch(thoughts.ReplaceAllString(reply, "")); parts != nil {
		return parts[1], true
	}
	return "", false
}

// codeIn gives a reply's code as whole lines. With no closed block, that is all but an opening fence.
func codeIn(reply string) string {
	reply = source.Decode([]byte(reply))
	code, closed := firstBlock(reply)
	if !closed {
		code = thoughts.ReplaceAllString(reply, "")
		if _, opened, found := strings.Cut(code, fence); found {
			_, code, _ = strings.Cut(opened, "\n")
		}
	}
	return strings.TrimRight(strings.TrimLeft(code, "\n"), source.Whitespace) + "\n"
}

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

// draft is a file with a reply put in it.
type draft struct {
	*source.File
	outline *sdk.Outline
}

func (q question) draftWith(ctx context.Context, lines string) (d draft, err error) {
	text := q.File.Text
	d.File = source.New(q.File.Path, []byte(text[:q.span.Start]+reindent(lines, indentOf(text[q.span.Start:]))+text[q.span.End:]))
	d.outline, err = q.Plugin.Outline(ctx, []byte(d.Text))
	return d, err
}

// draftOf puts a reply in the file. It is not usable if it lacks the function, or adds to what does not parse.
func (q question) draftOf(ctx context.Context, reply writer.Reply) (d draft, usable bool) {
	code := codeIn(reply.Text)
	if reply.Filled {
		code = strings.TrimSuffix(source.Decode([]byte(reply.Text)), "\n") + "\n"
	}
	d, err := q.draftWith(ctx, code)
	if err == nil && q.strategy == Resample {
		// Writers add imports, a class around a method, or an example of its use.
		written := sdk.Span{Start: q.span.Start, End: q.span.End + len(d.Text) - len(q.File.Text)}
		i := slices.IndexFunc(d.outline.Functions, func(f sdk.Function) bool { return f.Name == q.Function.Name && written.Holds(f.Body) })
		if i < 0 {
			return d, false
		}
		if own := linesOf(d.File, d.outline.Functions[i]); written.Holds(sdk.Span(own)) && sdk.Span(own) != written {
			d, err = q.draftWith(ctx, d.Slice(own))
		}
	}
	return d, err == nil && len(d.outline.Errors) <= len(q.Outline.Errors) && !source.IsBlank(code)
}

// code is the same for texts that differ only in comments and blank lines.
func (d draft) code() string {
	var code strings.Builder
	code.WriteString(d.Path)
	for number, line := range d.CodeLines(d.outline) {
		if line != "" {
			code.WriteString("\n" + indentOf(d.Line(number)) + line)
		}
	}
	return code.String()
}

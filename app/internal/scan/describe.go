package scan

import (
	"slices"
	"strings"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
	"bugmap/probe"
)

// description holds the features of a file's lines that probes get besides the model's hidden states.
type description struct {
	file      *source.File
	outline   *sdk.Outline
	lines     []probe.Line // by line; one with no code has no Code
	isComment []bool       // by byte
}

func describe(file *source.File, outline *sdk.Outline) *description {
	d := &description{
		file:      file,
		outline:   outline,
		lines:     make([]probe.Line, file.LineCount()+1),
		isComment: make([]bool, len(file.Text)),
	}
	for line, code := range file.CodeLines(outline) {
		d.lines[line].Code = code
	}
	for _, comment := range slices.Concat(outline.Comments, outline.Docstrings) {
		d.lines[file.LineAt(comment.Start)].HasComment = true
		for at := comment.Start; at < comment.End; at++ {
			d.isComment[at] = true
		}
	}
	for line := 2; line < len(d.lines); line++ {
		blank := source.IsBlank(file.Line(line - 1))
		d.lines[line].AfterBlank = blank
		d.lines[line].AfterComment = !blank && d.lines[line-1].Code == ""
	}
	for _, statement := range slices.Backward(outline.Statements) {
		d.lines[file.LineAt(statement.Start)].Statement = string(statement.Kind)
	}
	for _, block := range outline.Blocks {
		d.lines[file.LineAt(block.Start)].OpensBlock = true
	}

	next := 1
	for _, function := range outermostLines(file, outline) {
		d.markRegion(lineRange{next, function.first - 1}, false)
		d.markRegion(function, true)
		next = function.last + 1
	}
	d.markRegion(lineRange{next, file.LineCount()}, false)
	for _, function := range outline.Functions {
		if lines := linesOf(file, function.Span); function.Name != "" && !isShortLambda(function, lines) {
			d.measure(d.codeIn(lines))
			d.markSignature(function, d.codeIn(lines))
		}
	}
	return d
}

func (d *description) codeIn(lines lineRange) (numbers []int) {
	for line := lines.first; line <= lines.last; line++ {
		if d.lines[line].Code != "" {
			numbers = append(numbers, line)
		}
	}
	return numbers
}

// markRegion marks some lines as one function, or one run of code between functions.
func (d *description) markRegion(lines lineRange, isFunction bool) {
	numbers := d.codeIn(lines)
	d.measure(numbers)
	for i, line := range numbers {
		d.lines[line].Opens = i == 0
		d.lines[line].InFunction = isFunction
	}
}

// measure sets each line's position and nesting depth. An inner function's values replace the outer one's.
func (d *description) measure(numbers []int) {
	var indents []int // of the lines that enclose the current one
	for i, number := range numbers {
		text := d.file.Line(number)
		line := &d.lines[number]
		indent := len(text) - len(strings.TrimLeft(text, source.Whitespace))
		for len(indents) > 0 && indents[len(indents)-1] >= indent {
			indents = indents[:len(indents)-1]
		}
		line.Before = min(i, probe.FarLines)
		line.After = min(len(numbers)-1-i, probe.FarLines)
		line.Depth = len(indents)
		line.Entering = 0
		line.Leaving = 0
		indents = append(indents, indent)
		if i > 0 {
			above := &d.lines[numbers[i-1]]
			line.Entering = line.Depth - above.Depth
			above.Leaving = line.Depth - above.Depth
		}
	}
}

func (d *description) markSignature(function sdk.Function, numbers []int) {
	for i, number := range numbers {
		span := d.file.LineSpan(number)
		if !isSignature(d.file, d.outline, function, sdk.Span(span)) {
			d.lines[number].AfterSignature = i > 0
			return
		}
		d.lines[number].Signature = true
	}
}

// window gives the engine's view of a window, and the number of each of its lines.
func (d *description) window(w window) (described engine.Window, numbers []int) {
	described = engine.Window{Text: d.file.Slice(w.Span), ContextBytes: w.contextBytes}
	scored := sdk.Span{Start: w.Start + w.contextBytes, End: w.End}
	for _, number := range d.codeIn(linesOf(d.file, scored)) {
		line := engine.Line{Line: d.lines[number]}
		span := d.file.LineSpan(number)
		start := max(span.Start, scored.Start)
		end := min(span.End, scored.End)
		if end-start < span.Len() { // a line so long that it is cut
			line.Code = strings.Trim(d.file.Text[start:end], source.Whitespace)
		}
		for at := start; at < end; at++ {
			if d.isComment[at] {
				continue
			}
			if at == start || d.isComment[at-1] {
				line.Spans = append(line.Spans, source.Span{Start: at - w.Start})
			}
			line.Spans[len(line.Spans)-1].End = at + 1 - w.Start
		}
		described.Lines = append(described.Lines, line)
		numbers = append(numbers, number)
	}
	return described, numbers
}

// Context is how much the reader sees at once.
type Context string

// The contexts. Either is cut, with overlap, where it is too long.
const (
	FunctionContext Context = "function"
	FileContext     Context = "file"
)

// Piece is one window of a file, as a scan would read it.
type Piece struct {
	engine.Input
	// Lines holds the number in the file of each line of its passage.
	Lines []int
}

// Pieces cuts and tokenises a file exactly as a scan does, so that probes train on what they will see.
func Pieces(eng *engine.Engine, file *source.File, outline *sdk.Outline, context Context) (pieces []Piece) {
	d := describe(file, outline)
	for _, w := range cutFile(eng, file, outline, context) {
		described, numbers := d.window(w)
		piece := Piece{Input: eng.Prepare(described)}
		for _, index := range piece.LineIndexes {
			piece.Lines = append(piece.Lines, numbers[index])
		}
		if len(piece.Lines) > 0 {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

package probe

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"bugmap/model/tensor"
)

// Passage is one window of source: its lines of code, and their tokens in order. Comments are left out.
type Passage struct {
	// Rows is how many states the reader gave for the window, comments and context included.
	Rows   int
	Lines  []Line
	Tokens []Token
	// IsUnread means that the tokens lack the reader's predictions.
	IsUnread bool
}

// Token is one token of code, and what the reader made of it.
type Token struct {
	// Row is that of its state, among those of the passage.
	Row int32
	// Expected is the token that the reader thought likeliest here.
	ID, Expected int32
	// These are in nats.
	Surprisal, ExpectedSurprisal, Entropy float32
}

// FarLines is where the counts of a Line stop, so that an edit changes nothing about distant lines.
const FarLines = 40

// Line is one line of code.
type Line struct {
	// Code is its text, trimmed and without comments.
	Code string
	// Tokens is how many of the passage's tokens are its own: at least one.
	Tokens int
	// Opens marks the first line of a function that no other holds, or of the code after one.
	Opens bool
	// Before and After count the lines of code around it in its function, up to FarLines.
	Before, After int
	// Depth is its level of indentation in its function. Entering and Leaving are the changes of
	// level from the line of code above, and to the one below.
	Depth, Entering, Leaving int
	// Statement is the kind of the first statement that starts on it, as plugins name them, or "".
	Statement                                         string
	InFunction, Signature, AfterSignature, OpensBlock bool
	AfterBlank, AfterComment, HasComment              bool
}

// Stretches cuts the lines into functions and the runs between them. Probes look within one stretch.
func (p Passage) Stretches() (stretches []tensor.Range) {
	for i, line := range p.Lines {
		if i == 0 || line.Opens {
			stretches = append(stretches, tensor.Range{Start: i})
		}
		stretches[len(stretches)-1].End = i + 1
	}
	return stretches
}

// byStretch gives the lines and the tokens of each stretch.
func (p Passage) byStretch() iter.Seq2[[]Line, []Token] {
	return func(yield func([]Line, []Token) bool) {
		tokens := p.Tokens
		for _, stretch := range p.Stretches() {
			lines := p.Lines[stretch.Start:stretch.End]
			count := 0
			for _, line := range lines {
				count += line.Tokens
			}
			if !yield(lines, tokens[:count]) {
				return
			}
			tokens = tokens[count:]
		}
	}
}

// States are hidden states in 9 bits a value: each run of stateBlock values of a row is a float32
// scale and signed bytes. Short runs keep a reader's few huge values from flattening the others.
type States []byte

const stateBlock = 32

func stateRowBytes(width int) int { return width + 4*((width+stateBlock-1)/stateBlock) }

// Compress packs rows of the given width.
func Compress(values []float32, width int) States {
	states := make(States, 0, len(values)/width*stateRowBytes(width))
	for row := range slices.Chunk(values, width) {
		for block := range slices.Chunk(row, stateBlock) {
			scale := max(slices.Max(block), -slices.Min(block), 1e-30) / 127
			states = binary.LittleEndian.AppendUint32(states, math.Float32bits(scale))
			for _, value := range block {
				states = append(states, byte(int8(math.Floor(float64(value/scale)+0.5))))
			}
		}
	}
	return states
}

// appendTo appends the values of rows of the given width.
func (s States) appendTo(values []float32, width int) []float32 {
	start := len(values)
	count := len(s) / stateRowBytes(width) * width
	values = slices.Grow(values, count)[:start+count]
	for row := range slices.Chunk(values[start:], width) {
		for block := range slices.Chunk(row, stateBlock) {
			scale := math.Float32frombits(binary.LittleEndian.Uint32(s))
			for i, quantised := range s[4:][:len(block)] {
				block[i] = scale * float32(int8(quantised))
			}
			s = s[4+len(block):]
		}
	}
	return values
}

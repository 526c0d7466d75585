package engine

import (
	"strings"

	"bugmap/app/internal/source"
	"bugmap/model"
	"bugmap/probe"
)

// Window is a text for the reader, whose first ContextBytes are only there to be read.
type Window struct {
	Text         string
	ContextBytes int
	// Lines are the lines of code after the context.
	Lines []Line
}

// Line is a line of code, or the part of it that a window holds.
type Line struct {
	probe.Line
	// Spans are its bytes in the window's text, newline included and comments left out.
	Spans []source.Span
}

// Input is a tokenised window.
type Input struct {
	text   Window
	window model.Window
	// scored places the tokens after the context.
	scored []source.Span
	// passage lacks what only the reader can tell. LineIndexes finds each of its lines in the window's.
	passage     probe.Passage
	LineIndexes []int
}

// Rows is what the input adds to a batch.
func (in Input) Rows() int { return len(in.window.Tokens) + 1 }

// Unread describes the input from its text alone, without the model's predictions.
func (in Input) Unread() probe.Passage { return in.passage }

// Prepare tokenises a window. A token that straddles the end of the context is scored, from there on.
func (e *Engine) Prepare(w Window) Input {
	in := Input{text: w}
	owners := make([]int32, len(w.Text)) // for each byte, 1 + the index of its line
	for i, line := range w.Lines {
		for _, span := range line.Spans {
			for at := span.Start; at < span.End; at++ {
				owners[at] = int32(i + 1)
			}
		}
	}
	for _, token := range e.tokenize(w.Text) {
		in.window.Tokens = append(in.window.Tokens, token.ID)
		if token.End <= w.ContextBytes {
			in.window.Context++
			continue
		}
		span := source.Span{Start: max(token.Start, w.ContextBytes), End: token.End}
		in.scored = append(in.scored, span)
		if owner := owners[anchor(w.Text, span)]; owner > 0 {
			in.addToLine(int(owner-1), token.ID)
		}
	}
	in.passage.Rows = in.Rows()
	in.passage.IsUnread = true
	return in
}

// anchor is the byte that decides where a token belongs. It is on the line that the rule of sdk.Aggregate gives.
func anchor(text string, token source.Span) int {
	if rest := strings.TrimLeft(text[token.Start:token.End], source.Whitespace); rest != "" {
		return token.End - len(rest)
	}
	// Spaces before the end of a line may belong to a comment, which the end itself does not.
	return token.Start + max(strings.IndexByte(text[token.Start:token.End], '\n'), 0)
}

// addToLine gives the latest token to a line of the window.
func (in *Input) addToLine(index int, id int32) {
	p := &in.passage
	if len(p.Lines) == 0 || in.LineIndexes[len(p.Lines)-1] != index {
		p.Lines = append(p.Lines, in.text.Lines[index].Line)
		in.LineIndexes = append(in.LineIndexes, index)
	}
	p.Lines[len(p.Lines)-1].Tokens++
	p.Tokens = append(p.Tokens, probe.Token{Row: int32(len(in.window.Tokens)), ID: id})
}

// scoredIndex finds a token of the passage among the scored ones. Row 0 is the reader's own first token.
func (in Input) scoredIndex(token probe.Token) int { return int(token.Row) - 1 - in.window.Context }

// read completes the passage with the reader's predictions, brought to the level that the probe learnt from.
func (in Input) read(predictions []model.Prediction, scale float32) probe.Passage {
	passage := in.passage
	passage.IsUnread = false
	passage.Tokens = make([]probe.Token, len(in.passage.Tokens))
	for i, token := range in.passage.Tokens {
		p := predictions[in.scoredIndex(token)]
		token.Expected = p.Best
		token.Surprisal = -p.LogProb
		token.ExpectedSurprisal = -p.BestLogProb
		token.Entropy = p.Entropy
		passage.Tokens[i] = token.Scaled(scale)
	}
	return passage
}

func windowsOf(inputs []Input) []model.Window {
	windows := make([]model.Window, len(inputs))
	for i, in := range inputs {
		windows[i] = in.window
	}
	return windows
}

package probe

import (
	"bugmap/model/tensor"
	"bugmap/probe/internal/tape"
)

// Reading is a passage with a way to load its compressed states. It has none if it is for a portable
// probe, or was never read: a line head can still learn from its text, at a fraction of the cost.
type Reading struct {
	Passage
	States func() (States, error)
}

// batch is passages packed one after another, as the networks take them.
type batch struct {
	states      tensor.Tensor // [rows, reader's width], or zero if the passages have none
	passageRows []tensor.Range
	scaled      tensor.Tensor // [tokens, reader's width], once a network has asked

	tokenFeatures, lineFeatures tensor.Tensor
	// lineValues is lineFeatures on the host.
	lineValues []float32
	// By token.
	tokenRows, previousTokens []int32
	// By line.
	lineTokens                                         []tensor.Range
	firstTokens, linesAbove, linesBelow, linePositions []int32
	// By stretch.
	stretchLines, stretchTokens []tensor.Range
}

// pack needs at least one line among the passages.
func pack(t *tape.Tape, states tensor.Tensor, passages []Passage) *batch {
	b := &batch{states: states}
	rows := 0
	var tokenValues []float32
	for _, p := range passages {
		for lines, tokens := range p.byStretch() {
			b.addStretch(lines, tokens, rows)
			tokenValues = appendTokenFeatures(tokenValues, lines, tokens, !p.IsUnread)
		}
		b.lineValues = p.appendLineFeatures(b.lineValues)
		b.passageRows = append(b.passageRows, tensor.Range{Start: rows, End: rows + p.Rows})
		rows += p.Rows
	}
	b.tokenFeatures = t.Input(tokenValues, len(tokenValues)/len(b.tokenRows))
	b.lineFeatures = t.Input(b.lineValues, lineFeatureCount)
	return b
}

func (b *batch) addStretch(lines []Line, tokens []Token, firstRow int) {
	firstLine := len(b.lineTokens)
	firstToken := len(b.tokenRows)
	b.stretchLines = append(b.stretchLines, tensor.Range{Start: firstLine, End: firstLine + len(lines)})
	b.stretchTokens = append(b.stretchTokens, tensor.Range{Start: firstToken, End: firstToken + len(tokens)})
	for i, token := range tokens {
		b.tokenRows = append(b.tokenRows, int32(firstRow)+token.Row)
		b.previousTokens = append(b.previousTokens, int32(firstToken+max(i-1, 0)))
	}
	for i, line := range lines {
		b.lineTokens = append(b.lineTokens, tensor.Range{Start: firstToken, End: firstToken + line.Tokens})
		b.firstTokens = append(b.firstTokens, int32(firstToken))
		b.linesAbove = append(b.linesAbove, int32(firstLine+max(i-1, 0)))
		b.linesBelow = append(b.linesBelow, int32(firstLine+min(i+1, len(lines)-1)))
		b.linePositions = append(b.linePositions, int32(i))
		firstToken += line.Tokens
	}
}

// scaledStates gives the states of the tokens of code, which all parts share.
func (b *batch) scaledStates(n *network) tensor.Tensor {
	if b.scaled.IsZero() {
		b.scaled = n.scaled(n.Gather(b.states, b.tokenRows))
	}
	return b.scaled
}

// loader puts the states of readings on a tape.
type loader struct{ values []float32 }

// load takes readings that all have states, or all lack them.
func (l *loader) load(
	t *tape.Tape,
	readings []Reading,
	width int,
) (states tensor.Tensor, passages []Passage, err error) {
	l.values = l.values[:0]
	for _, reading := range readings {
		passages = append(passages, reading.Passage)
		if reading.States != nil {
			compressed, err := reading.States()
			if err != nil {
				return states, nil, err
			}
			l.values = compressed.appendTo(l.values, width)
		}
	}
	if len(l.values) > 0 {
		states = t.Input(l.values, width)
	}
	return states, passages, nil
}

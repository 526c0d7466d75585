package probe

import (
	"context"
	"errors"
	"math"
	"slices"

	"bugmap/model/tensor"
	"bugmap/probe/internal/tape"
)

// Scores are what a probe says of one passage.
type Scores struct {
	// Lines holds, for each line, the log of the rate at which such lines are faulty. It compares across passages.
	Lines []float32
	// Attention holds, for each token, the weight that each of BAP's heads gives it: 1 is an even share.
	Attention [][AttentionHeads]float32
	// StretchLogits holds BAP's logit for each of the passage's Stretches.
	StretchLogits []float32
}

// Scorer is a probe loaded on a device. It serves one goroutine at a time.
type Scorer struct {
	tape     *tape.Tape
	networks []*network // by part
	width    int
	slips    float64
	loader   loader
}

// Load puts a trained probe on a device, which stays the caller's.
func (p *Probe) Load(device tensor.Device, layers Layers) (*Scorer, error) {
	s := &Scorer{tape: tape.New(device), width: p.Backbone.Width, slips: p.Calibration.Slips}
	for part := range p.parts {
		n := newNetwork(s.tape, p, Part(part), layers)
		if err := n.declare(); err != nil {
			s.Close()
			return nil, err
		}
		s.networks = append(s.networks, n)
	}
	return s, nil
}

// Close frees what the scorer holds on its device.
func (s *Scorer) Close() { s.tape.Close() }

// declare records a pass over one token, which loads or makes every weight.
func (n *network) declare() error {
	width := n.probe.Backbone.Width
	n.logits(
		pack(
			n.Tape,
			n.Input(make([]float32, width), width),
			[]Passage{{Rows: 1, Lines: []Line{{Tokens: 1}}, Tokens: []Token{{}}}},
		),
	)
	return errors.Join(n.err, n.Err())
}

func (n *network) logits(b *batch) tensor.Tensor {
	if n.part == BAP {
		logits, _ := n.bapLogits(b)
		return logits
	}
	return n.lineLogits(b)
}

// Score takes the states of the passages, one after another, on the scorer's device.
func (s *Scorer) Score(ctx context.Context, states tensor.Tensor, passages []Passage) ([]Scores, error) {
	s.tape.Reset()
	return s.score(ctx, states, passages)
}

// ScoreReadings is Score of compressed states.
func (s *Scorer) ScoreReadings(ctx context.Context, readings []Reading) ([]Scores, error) {
	s.tape.Reset()
	states, passages, err := s.loader.load(s.tape, readings, s.width)
	if err != nil {
		return nil, err
	}
	return s.score(ctx, states, passages)
}

func (s *Scorer) score(ctx context.Context, states tensor.Tensor, passages []Passage) ([]Scores, error) {
	scores := make([]Scores, len(passages))
	if !slices.ContainsFunc(passages, func(p Passage) bool { return len(p.Lines) > 0 }) {
		return scores, nil
	}
	b := pack(s.tape, states, passages)
	bapOut, attentionOut := s.networks[BAP].bapLogits(b)
	heads := s.networks[1:]
	linesOut := heads[0].lineLogits(b)
	for _, head := range heads[1:] {
		linesOut = s.tape.Add(linesOut, head.lineLogits(b))
	}
	if err := s.tape.Run(ctx); err != nil {
		return nil, err
	}
	bapLogits, bapErr := s.tape.Read(bapOut)
	attention, attentionErr := s.tape.Read(attentionOut)
	lines, linesErr := s.tape.Read(linesOut)
	if err := errors.Join(bapErr, attentionErr, linesErr); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(bapLogits, notFinite) || slices.ContainsFunc(lines, notFinite) {
		return nil, errors.New("a probe's score is not a finite number")
	}

	stretch := 0
	for i, passage := range passages {
		for range passage.Lines {
			fix := float64(lines[fixLogit]) / float64(len(heads))
			slip := float64(lines[slipLogit]) / float64(len(heads))
			scores[i].Lines = append(scores[i].Lines, float32(fix+softplus(slip+math.Log(s.slips)-fix)))
			lines = lines[lineLogitCols:]
		}
		for range passage.Stretches() {
			rows := attention[stretch*AttentionHeads*attentionOut.Cols():]
			scores[i].Attention = appendAttention(
				scores[i].Attention,
				rows,
				attentionOut.Cols(),
				b.stretchTokens[stretch].Len(),
			)
			scores[i].StretchLogits = append(scores[i].StretchLogits, bapLogits[stretch])
			stretch++
		}
	}
	return scores, nil
}

func appendAttention(
	byToken [][AttentionHeads]float32,
	byHead []float32,
	stride, tokens int,
) [][AttentionHeads]float32 {
	for token := range tokens {
		var weights [AttentionHeads]float32
		for head := range weights {
			weights[head] = byHead[head*stride+token] * float32(tokens)
		}
		byToken = append(byToken, weights)
	}
	return byToken
}

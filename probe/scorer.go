package probe

import (
	"context"
	"errors"
	"math"
	"slices"

	"bugmap/model/tensor"
	"bugmap/probe/internal/tape"
)

// Scores are what a probe says of one passage. With no hidden states, it gives only Lines.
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
	tape  *tape.Tape
	heads []*network
	bap   *network // or nil
	width int
	slips float64
	// prior may be nil. priorShare is its part in the logit of a fix.
	prior      *Prior
	priorShare float64
	loader     loader
}

// Load puts a trained probe on a device, which stays the caller's.
func (p *Probe) Load(device tensor.Device, layers Layers) (*Scorer, error) {
	s := &Scorer{
		tape:       tape.New(device),
		width:      p.Backbone.Width,
		slips:      p.Calibration.Slips,
		prior:      p.Prior,
		priorShare: p.Calibration.Prior,
	}
	for _, part := range p.Design.Parts() {
		n := newNetwork(s.tape, p, part, layers)
		if err := n.declare(); err != nil {
			s.Close()
			return nil, err
		}
		if part == BAP {
			s.bap = n
		} else {
			s.heads = append(s.heads, n)
		}
	}
	return s, nil
}

// Close frees what the scorer holds on its device.
func (s *Scorer) Close() { s.tape.Close() }

// declare records a pass over one token, which loads or makes every weight.
func (n *network) declare() error {
	var states tensor.Tensor
	if width := n.probe.Backbone.Width; !n.probe.Design.Portable {
		states = n.Input(make([]float32, width), width)
	}
	n.logits(pack(n.Tape, states, []Passage{{Rows: 1, Lines: []Line{{Tokens: 1}}, Tokens: []Token{{}}}}))
	return errors.Join(n.err, n.Err())
}

func (n *network) logits(b *batch) tensor.Tensor {
	if n.part == BAP {
		logits, _ := n.bapLogits(b)
		return logits
	}
	return n.lineLogits(b)
}

// Score takes the states of the passages, one after another, on the scorer's device. They are zero for a
// portable probe, and for passages that are unread.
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
	linesOut := s.heads[0].lineLogits(b)
	for _, head := range s.heads[1:] {
		linesOut = s.tape.Add(linesOut, head.lineLogits(b))
	}
	var bapOut, attentionOut tensor.Tensor
	hasBAP := s.bap != nil && !states.IsZero()
	if hasBAP {
		bapOut, attentionOut = s.bap.bapLogits(b)
	}
	if err := s.tape.Run(ctx); err != nil {
		return nil, err
	}
	lines, err := s.readFinite(linesOut)
	if err != nil {
		return nil, err
	}
	rates := s.logRates(lines, passages, b)
	for i, passage := range passages {
		scores[i].Lines = slices.Clip(rates[:len(passage.Lines)])
		rates = rates[len(passage.Lines):]
	}
	if !hasBAP {
		return scores, nil
	}
	bapLogits, bapErr := s.readFinite(bapOut)
	attention, attentionErr := s.tape.Read(attentionOut)
	if err := errors.Join(bapErr, attentionErr); err != nil {
		return nil, err
	}
	stretch := 0
	for i, passage := range passages {
		for range passage.Stretches() {
			rows := attention[stretch*AttentionHeads*attentionOut.Cols():]
			tokens := b.stretchTokens[stretch].Len()
			scores[i].Attention = appendAttention(scores[i].Attention, rows, attentionOut.Cols(), tokens)
			scores[i].StretchLogits = append(scores[i].StretchLogits, bapLogits[stretch])
			stretch++
		}
	}
	return scores, nil
}

// logRates takes the sums of the heads' logits, and gives the log of each line's rate of faults.
func (s *Scorer) logRates(sums []float32, passages []Passage, b *batch) []float32 {
	rates := make([]float32, len(sums)/lineLogitCols)
	priors := make([]float32, len(rates))
	if s.priorShare > 0 {
		priors = s.prior.logits(priorLinesOf(passages, b.lineValues))
	}
	for i := range rates {
		fix := float64(sums[i*lineLogitCols+fixLogit]) / float64(len(s.heads))
		slip := float64(sums[i*lineLogitCols+slipLogit]) / float64(len(s.heads))
		fix += s.priorShare * (float64(priors[i]) - fix)
		rates[i] = float32(fix + softplus(slip+math.Log(s.slips)-fix))
	}
	return rates
}

func (s *Scorer) readFinite(t tensor.Tensor) ([]float32, error) {
	values, err := s.tape.Read(t)
	if err == nil && slices.ContainsFunc(values, notFinite) {
		err = errors.New("a probe's score is not a finite number")
	}
	return values, err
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

package probe

import (
	"fmt"
	"hash/crc64"
	"math"
	"math/rand/v2"

	"bugmap/model/tensor"
	"bugmap/probe/internal/tape"
)

// Layers lists the ops of count of the reader's layers after the first depth, which update state in place.
// Only a probe with adapters calls it.
type Layers func(depth, count int, sequences []tensor.Range) (state tensor.Tensor, ops []tensor.Op, err error)

// network is one part of a probe on a tape. Its forward pass asks for weights by name, which is also what
// makes them in a part that is new.
type network struct {
	*tape.Tape
	probe  *Probe
	part   Part
	layers Layers
	// seed, unless nil, draws the weights that the part lacks. Without it, lacking one is an error.
	seed   *uint64
	loaded map[string]*tape.Parameter
	fixed  map[string]tensor.Tensor
	err    error
}

func newNetwork(t *tape.Tape, p *Probe, part Part, layers Layers) *network {
	n := &network{
		Tape:   t,
		probe:  p,
		part:   part,
		layers: layers,
		loaded: map[string]*tape.Parameter{},
		fixed:  map[string]tensor.Tensor{},
	}
	if !p.Design.Portable {
		for _, name := range []string{gainName, offsetName} {
			n.fixed[name] = t.Parameter(p.shared[name]).Tensor()
		}
	}
	return n
}

// weights gives a matrix, which starts as normal values of the given mean and spread.
func (n *network) weights(name string, rows, cols int, mean, spread float64) tensor.Tensor {
	if parameter, found := n.loaded[name]; found {
		return parameter.Tensor()
	}
	m, found := n.probe.parts[n.part][name]
	switch {
	case !found && n.seed != nil:
		random := rand.New(
			rand.NewPCG(*n.seed, crc64.Checksum([]byte(n.part.String()+name), crc64.MakeTable(crc64.ISO))),
		)
		m = tape.Matrix{Rows: rows, Cols: cols, Values: make([]float32, rows*cols)}
		for i := range m.Values {
			m.Values[i] = float32(mean + spread*random.NormFloat64())
		}
		n.probe.parts[n.part][name] = m
	case m.Rows != rows || m.Cols != cols:
		n.err = fmt.Errorf("the probe lacks a %dx%d tensor %q", rows, cols, n.part.String()+"."+name)
		return tensor.New(new(byte), rows, cols)
	}
	n.loaded[name] = n.Parameter(m)
	return n.loaded[name].Tensor()
}

// term multiplies x by weights that start by scaling it by about gain.
func (n *network) term(name string, x tensor.Tensor, cols int, gain float64) tape.Term {
	return tape.Term{X: x, Weights: n.weights(name, cols, x.Cols(), 0, gain/math.Sqrt(float64(x.Cols())))}
}

// sum adds terms and a learnt bias.
func (n *network) sum(name string, terms ...tape.Term) tensor.Tensor {
	return n.Linear(n.weights(name+".bias", 1, terms[0].Weights.Rows(), 0, 0), terms...)
}

func (n *network) linear(name string, x tensor.Tensor, cols int, gain float64) tensor.Tensor {
	return n.sum(name, n.term(name, x, cols, gain))
}

func (n *network) norm(name string, x tensor.Tensor) tensor.Tensor {
	return n.Norm(x, n.weights(name+".gain", 1, x.Cols(), 1, 0))
}

// feedForward is a residual block.
func (n *network) feedForward(name string, x tensor.Tensor) tensor.Tensor {
	normed := n.norm(name, x)
	inner := 2 * x.Cols()
	hidden := n.SwiGLU(n.linear(name+".gate", normed, inner, 1), n.linear(name+".up", normed, inner, 1))
	return n.Add(x, n.linear(name+".down", hidden, x.Cols(), 0.3))
}

// scaled brings states to a spread of 1 in every column.
func (n *network) scaled(states tensor.Tensor) tensor.Tensor {
	return n.Norm(states, n.fixed[gainName])
}

// project multiplies scaled states, and takes their mean out of the result.
func (n *network) project(name string, scaled tensor.Tensor, cols int, gain float64) tensor.Tensor {
	term := n.term(name, scaled, cols, gain)
	return n.Linear(n.Linear(tensor.Tensor{}, tape.Term{X: n.fixed[offsetName], Weights: term.Weights}), term)
}

// adapterRank is that of LoRA's low-rank update.
const adapterRank = 8

// adapted runs the reader's next layers on all rows of a batch, with an adapter on every product.
func (n *network) adapted(b *batch) tensor.Tensor {
	design := n.probe.Design
	state, ops, err := n.layers(design.Depth, design.AdaptedLayers, b.passageRows)
	if err != nil {
		n.err = err
		return b.states
	}
	return n.Replay(ops, state, b.states, func(index int, x tensor.Tensor, cols int) tape.Term {
		name := fmt.Sprint("adapter", index)
		return n.term(name+".up", n.Linear(tensor.Tensor{}, n.term(name+".down", x, adapterRank, 1)), cols, 0)
	})
}

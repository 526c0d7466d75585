package transformer

import "bugmap/model/tensor"

// arena owns tensors that are freed together. It keeps its first error, and does nothing after it.
type arena struct {
	device tensor.Device
	owned  []tensor.Tensor
	err    error
}

func (a *arena) try(step func() error) {
	if a.err == nil {
		a.err = step()
	}
}

func (a *arena) make(create func() (tensor.Tensor, error)) (t tensor.Tensor) {
	a.try(func() (err error) {
		if t, err = create(); err == nil {
			a.owned = append(a.owned, t)
		}
		return err
	})
	return t
}

func (a *arena) alloc(rows, cols int) tensor.Tensor {
	return a.make(func() (tensor.Tensor, error) { return a.device.Alloc(rows, cols) })
}

func (a *arena) free() {
	for _, t := range a.owned {
		a.device.Free(t)
	}
	a.owned, a.err = nil, nil
}

// activations have one row per token of a batch.
type activations struct {
	state, normed tensor.Tensor   // [tokens, Width]
	query, mixed  tensor.Tensor   // [tokens, Heads*HeadWidth]
	key, value    tensor.Tensor   // [tokens, KVHeads*HeadWidth]
	gate, up      tensor.Tensor   // [tokens, Inner]
	predictions   tensor.Tensor   // [tokens, LogProbsWidth]
	keptStates    []tensor.Tensor // [tokens, Width] each
}

func newActivations(c Config, alloc func(cols int) tensor.Tensor) activations {
	return activations{
		state: alloc(c.Width), normed: alloc(c.Width),
		query: alloc(c.Heads * c.HeadWidth), mixed: alloc(c.Heads * c.HeadWidth),
		key: alloc(c.KVHeads * c.HeadWidth), value: alloc(c.KVHeads * c.HeadWidth),
		gate: alloc(c.Inner), up: alloc(c.Inner),
		predictions: alloc(tensor.LogProbsWidth),
	}
}

// scratch is allocated for the device's batch size, and again only for a batch that needs more.
type scratch struct {
	arena
	activations
}

func (s *scratch) reserve(c Config, tokens, keptStates int) (activations, error) {
	if len(s.owned) == 0 || s.state.Rows() < tokens || len(s.keptStates) < keptStates {
		s.free()
		rows := max(tokens, s.device.Info().BatchTokens)
		s.activations = newActivations(c, func(cols int) tensor.Tensor { return s.alloc(rows, cols) })
		for range keptStates {
			s.keptStates = append(s.keptStates, s.alloc(rows, c.Width))
		}
		if err := s.err; err != nil {
			s.free()
			return activations{}, err
		}
	}
	a := s.activations
	a.keptStates = append([]tensor.Tensor(nil), a.keptStates[:keptStates]...)
	views := []*tensor.Tensor{&a.state, &a.normed, &a.query, &a.mixed, &a.key, &a.value, &a.gate, &a.up}
	for i := range a.keptStates {
		views = append(views, &a.keptStates[i])
	}
	for _, view := range views {
		*view = view.Slice(0, tokens)
	}
	return a, nil
}

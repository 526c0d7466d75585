package tape

import "math"

// AdamW is the state of the optimiser for one parameter. Its fields are exported for checkpoints.
type AdamW struct {
	Steps           int
	Moment, Squares []float32
}

// Step moves values against their gradient times scale, and clears the gradient.
func (a *AdamW) Step(values, gradient []float32, scale, rate, decay float32) {
	const momentum, memory, least = 0.9, 0.99, 1e-7
	a.Steps++
	if a.Moment == nil {
		a.Moment = make([]float32, len(values))
		a.Squares = make([]float32, len(values))
	}
	steps := float64(a.Steps)
	stride := rate * float32(math.Sqrt(1-math.Pow(memory, steps))/(1-math.Pow(momentum, steps)))
	moments := a.Moment[:len(gradient)]
	squares := a.Squares[:len(gradient)]
	values = values[:len(gradient)]
	for i, g := range gradient {
		// This tiny term keeps the moments of unused embeddings from fading into slow denormal numbers.
		g = g*scale + 1e-15
		moments[i] = momentum*moments[i] + (1-momentum)*g
		squares[i] = memory*squares[i] + (1-memory)*g*g
		values[i] -= stride*moments[i]/(float32(math.Sqrt(float64(squares[i])))+least) + rate*decay*values[i]
	}
	clear(gradient)
}

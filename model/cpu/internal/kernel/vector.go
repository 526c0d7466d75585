package kernel

import (
	"encoding/binary"
	"math"
)

// SumSquares returns the sum of x[i]^2.
func (s *Set) SumSquares(x []float32) (sum float32) {
	n := s.vectorised(len(x))
	if n > 0 {
		sum = s.sumSquares(&x[0], n)
	}
	for _, value := range x[n:] {
		sum += value * value
	}
	return sum
}

// Highest returns the largest of x, which is not empty.
func (s *Set) Highest(x []float32) float32 {
	n, highest := s.vectorised(len(x)), x[0]
	if n > 0 {
		highest = s.highest(&x[0], n)
	}
	for _, value := range x[n:] {
		highest = max(highest, value)
	}
	return highest
}

// Scale sets out[i] to x[i] * factor * gain[i].
func (s *Set) Scale(out, x, gain []float32, factor float32) {
	out, gain = out[:len(x)], gain[:len(x)]
	n := s.vectorised(len(x))
	if n > 0 {
		s.scale(&out[0], &x[0], &gain[0], n, factor)
	}
	for i := n; i < len(x); i++ {
		out[i] = x[i] * factor * gain[i]
	}
}

// AddScaled sets out[i] to a[i] + b[i] * factor.
func (s *Set) AddScaled(out, a, b []float32, factor float32) {
	a, b = a[:len(out)], b[:len(out)]
	n := s.vectorised(len(out))
	if n > 0 {
		s.addScaled(&out[0], &a[0], &b[0], n, factor)
	}
	for i := n; i < len(out); i++ {
		out[i] = a[i] + b[i]*factor
	}
}

// Turn rotates each point (x[i], y[i]) by the angle whose cosine and sine are given.
func (s *Set) Turn(x, y, cos, sin []float32) {
	y, cos, sin = y[:len(x)], cos[:len(x)], sin[:len(x)]
	n := s.vectorised(len(x))
	if n > 0 {
		s.turn(&x[0], &y[0], &cos[0], &sin[0], n)
	}
	for i := n; i < len(x); i++ {
		x[i], y[i] = x[i]*cos[i]-y[i]*sin[i], y[i]*cos[i]+x[i]*sin[i]
	}
}

// lowestExponent is where Exponentiate clamps, as the assembly does.
const lowestExponent = -50

// Exponentiate replaces x[i] with e^d, where d is x[i] - shift and not positive. It returns the sums
// of e^d and of d * e^d.
func (s *Set) Exponentiate(x []float32, shift float32) (sum, weighted float32) {
	n := s.vectorised(len(x))
	if n > 0 {
		sum, weighted = s.exponentiate(&x[0], n, shift)
	}
	for i := n; i < len(x); i++ {
		exponent := max(x[i]-shift, lowestExponent)
		x[i] = float32(math.Exp(float64(exponent)))
		sum, weighted = sum+x[i], weighted+x[i]*exponent
	}
	return sum, weighted
}

// SwiGLU sets out[i] to silu(gate[i]) * up[i].
func (s *Set) SwiGLU(out, gate, up []float32) {
	gate, up = gate[:len(out)], up[:len(out)]
	n := s.vectorised(len(out))
	if n > 0 {
		s.swiGLU(&out[0], &gate[0], &up[0], n)
	}
	for i := n; i < len(out); i++ {
		out[i] = gate[i] * up[i] / (1 + float32(math.Exp(-float64(gate[i]))))
	}
}

// Widen decodes len(out) bfloat16 values.
func (s *Set) Widen(out []float32, data []byte) {
	data = data[:2*len(out)]
	n := s.vectorised(len(out))
	if n > 0 {
		s.widen(&out[0], &data[0], n)
	}
	for i := n; i < len(out); i++ {
		out[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
	}
}

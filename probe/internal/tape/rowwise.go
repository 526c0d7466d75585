package tape

import (
	"math"

	"bugmap/model/tensor"
)

func (b *backward) rmsNorm(op tensor.RMSNorm, dOut []float32) {
	in := b.values(op.In)
	gain := b.values(op.Gain)
	dIn := b.gradientOf(op.In)
	dGain := b.gradientOf(op.Gain)
	width := len(gain)
	for start := 0; start < len(in); start += width {
		x := in[start:][:width]
		dy := dOut[start:][:width]
		dx := dIn[start:][:width]
		var squares, along float32
		for i, value := range x {
			squares += value * value
			along += dy[i] * gain[i] * value
		}
		scale := float32(1 / math.Sqrt(float64(squares/float32(width)+op.Epsilon)))
		along *= scale * scale / float32(width)
		for i, value := range x {
			dx[i] += scale * (dy[i]*gain[i] - value*along)
			dGain[i] += dy[i] * value * scale
		}
	}
}

func (b *backward) swiGLU(op tensor.SwiGLU, dOut []float32) {
	up := b.values(op.Up)
	dGate := b.gradientOf(op.Gate)
	dUp := b.gradientOf(op.Up)
	for i, gate := range b.values(op.Gate) {
		sigmoid := float32(1 / (1 + math.Exp(-float64(gate))))
		dUp[i] += dOut[i] * gate * sigmoid
		dGate[i] += dOut[i] * up[i] * sigmoid * (1 + gate*(1-sigmoid))
	}
}

func (b *backward) pool(op tensor.Pool, dOut []float32) {
	dIn := b.gradientOf(op.In)
	cols := op.In.Cols()
	var in, out []float32
	if op.Mode == tensor.PoolMax {
		in, out = b.values(op.In), b.values(op.Out)
	}
	for i, rows := range op.Ranges {
		dy := dOut[i*cols:][:cols]
		switch op.Mode {
		case tensor.PoolMax:
			for col, highest := range out[i*cols:][:cols] {
				for row := rows.Start; row < rows.End; row++ {
					if in[row*cols+col] == highest {
						dIn[row*cols+col] += dy[col]
						break
					}
				}
			}
			continue
		case tensor.PoolLast:
			rows.Start = max(rows.Start, rows.End-1)
		case tensor.PoolMean:
			for col := range dy {
				dy[col] /= float32(max(rows.Len(), 1))
			}
		}
		for row := rows.Start; row < rows.End; row++ {
			addTo(dIn[row*cols:][:cols], dy)
		}
	}
}

// rope turns the gradient back, in place as the op itself was.
func (b *backward) rope(op tensor.RoPE, dOut []float32) {
	b.temporaries.used = 0
	back := tensor.RoPE{X: b.upload(dOut, op.X.Cols()), Positions: op.Positions}
	for _, frequency := range op.Frequencies {
		back.Frequencies = append(back.Frequencies, -frequency)
	}
	b.run(back)
	copy(dOut, b.values(back.X))
}

package tuned

import (
	"math"
	"slices"

	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

func (d *Device) add(op tensor.Add) {
	d.team.eachRow(op.Out.Rows(), func(_ *workspace, row int) {
		d.kernels.AddScaled(memory.Row(op.Out, row), memory.Row(op.A, row), memory.Row(op.B, row), 1)
	})
}

func (d *Device) swiGLU(op tensor.SwiGLU) {
	d.team.eachRow(op.Out.Rows(), func(_ *workspace, row int) {
		d.kernels.SwiGLU(memory.Row(op.Out, row), memory.Row(op.Gate, row), memory.Row(op.Up, row))
	})
}

func (d *Device) rmsNorm(op tensor.RMSNorm) {
	d.team.eachRow(op.Out.Rows(), func(_ *workspace, row int) { d.normalize(memory.Row(op.Out, row), op, row) })
}

// normalize writes one row of the norm to out.
func (d *Device) normalize(out []float32, op tensor.RMSNorm, row int) {
	in, gain := memory.Row(op.In, row), memory.Values(op.Gain)
	for start := 0; start < len(in); start += len(gain) {
		x := in[start:][:len(gain)]
		meanSquare := d.kernels.SumSquares(x)/float32(len(x)) + op.Epsilon
		d.kernels.Scale(out[start:], x, gain, float32(1/math.Sqrt(float64(meanSquare))))
	}
}

func (d *Device) pool(op tensor.Pool) {
	values, cols := memory.Values(op.In), op.In.Cols()
	d.team.eachRow(len(op.Ranges), func(_ *workspace, index int) {
		out, rows := memory.Row(op.Out, index), op.Ranges[index]
		clear(out)
		for row := rows.Start; row < rows.End; row++ {
			in := values[row*cols:][:len(out)]
			switch {
			case op.Mode == tensor.PoolSum:
				d.kernels.AddScaled(out, out, in, 1)
			case op.Mode == tensor.PoolMean:
				d.kernels.AddScaled(out, out, in, 1/float32(rows.Len()))
			case op.Mode == tensor.PoolLast || row == rows.Start:
				copy(out, in)
			default:
				for col, value := range in {
					out[col] = max(out[col], value)
				}
			}
		}
	})
}

// rotation remembers the angles of the last RoPE, as every layer asks for the same ones.
type rotation struct {
	positions   []int32
	frequencies []float32
	table       []float32 // [row][cosines, then sines]
}

func (d *Device) rope(op tensor.RoPE) {
	r, half := &d.rotation, len(op.Frequencies)
	known := slices.Equal(r.positions, op.Positions) && slices.Equal(r.frequencies, op.Frequencies)
	if !known {
		*r = rotation{
			slices.Clone(op.Positions),
			slices.Clone(op.Frequencies),
			memory.Grow(r.table, 2*half*len(op.Positions)),
		}
	}
	d.team.eachRow(op.X.Rows(), func(_ *workspace, row int) {
		cos, sin := r.table[2*row*half:], r.table[(2*row+1)*half:]
		if !known {
			for i, frequency := range op.Frequencies {
				s, c := math.Sincos(float64(float32(op.Positions[row]) * frequency))
				cos[i], sin[i] = float32(c), float32(s)
			}
		}
		for head := range slices.Chunk(memory.Row(op.X, row), 2*half) {
			d.kernels.Turn(head[:half], head[half:], cos, sin)
		}
	})
}

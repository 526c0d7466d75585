package reference

import (
	"math"
	"slices"

	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

func gather(op tensor.Gather) {
	for i, row := range op.Rows {
		copy(memory.Row(op.Out, i), memory.Row(op.Table, int(row)))
	}
}

func add(op tensor.Add) {
	out, a, b := memory.Values(op.Out), memory.Values(op.A), memory.Values(op.B)
	for i := range out {
		out[i] = a[i] + b[i]
	}
}

func rmsNorm(op tensor.RMSNorm) {
	out, in, gain := memory.Values(op.Out), memory.Values(op.In), memory.Values(op.Gain)
	for start := 0; start < len(in); start += len(gain) {
		x := in[start:][:len(gain)]
		rms := math.Sqrt(dot(x, x)/float64(len(x)) + float64(op.Epsilon))
		for i := range x {
			out[start+i] = float32(float64(x[i]) / rms * float64(gain[i]))
		}
	}
}

func swiGLU(op tensor.SwiGLU) {
	out, gate, up := memory.Values(op.Out), memory.Values(op.Gate), memory.Values(op.Up)
	for i := range out {
		g := float64(gate[i])
		out[i] = float32(g / (1 + math.Exp(-g)) * float64(up[i]))
	}
}

func matMul(op tensor.MatMul) {
	depth := op.Depth()
	a := rowsOf(op.A, op.TransposeA)  // [rows][depth]
	b := rowsOf(op.B, !op.TransposeB) // [cols][depth]
	eachRow(op.Out.Rows(), func(row int) {
		out := memory.Row(op.Out, row)
		for col := range out {
			sum := float64(op.Factor()) * dot(a[row*depth:][:depth], b[col*depth:][:depth])
			if !op.Bias.IsZero() {
				sum += float64(memory.Values(op.Bias)[col])
			}
			if op.Accumulate {
				sum += float64(out[col])
			}
			out[col] = float32(sum)
		}
	})
}

func rowsOf(t tensor.Tensor, transpose bool) []float32 {
	values := memory.Values(t)
	if !transpose {
		return values
	}
	transposed := make([]float32, len(values))
	for i, value := range values {
		transposed[i%t.Cols()*t.Rows()+i/t.Cols()] = value
	}
	return transposed
}

func rope(op tensor.RoPE) {
	half := len(op.Frequencies)
	for row, position := range op.Positions {
		for head := range slices.Chunk(memory.Row(op.X, row), 2*half) {
			for i, frequency := range op.Frequencies {
				sin, cos := math.Sincos(float64(float32(position) * frequency))
				x, y := float64(head[i]), float64(head[i+half])
				head[i], head[i+half] = float32(x*cos-y*sin), float32(y*cos+x*sin)
			}
		}
	}
}

func attention(op tensor.Attention) {
	for _, sequence := range op.Sequences {
		var keys []int
		for _, r := range sequence.Keys {
			for key := r.Start; key < r.End; key++ {
				keys = append(keys, key)
			}
		}
		eachRow(sequence.Queries.Len(), func(i int) {
			visible := keys
			if op.Causal {
				visible = keys[:len(keys)-sequence.Queries.Len()+i+1]
			}
			for head := range op.Heads {
				attend(op, sequence.Queries.Start+i, head, visible)
			}
		})
	}
}

func attend(op tensor.Attention, query, head int, keys []int) {
	width, kvHead := op.HeadWidth(), head/(op.Heads/op.KVHeads)
	headOf := func(t tensor.Tensor, row, head int) []float32 { return memory.Row(t, row)[head*width:][:width] }

	scores := make([]float64, len(keys))
	for i, key := range keys {
		scores[i] = dot(headOf(op.Q, query, head), headOf(op.K, key, kvHead)) / math.Sqrt(float64(width))
	}
	logSoftmax(scores)

	mixed := make([]float64, width)
	weights := make([]float32, len(keys))
	for i, key := range keys {
		weight := math.Exp(scores[i])
		weights[i] = float32(weight)
		for j, value := range headOf(op.V, key, kvHead) {
			mixed[j] += weight * float64(value)
		}
	}
	for j, value := range mixed {
		headOf(op.Out, query, head)[j] = float32(value)
	}
	if !op.Probabilities.IsZero() {
		row := memory.Row(op.Probabilities, query*op.Heads+head)
		clear(row[copy(row, weights):])
	}
}

func pool(op tensor.Pool) {
	for i, r := range op.Ranges {
		out := memory.Row(op.Out, i)
		clear(out)
		for row := r.Start; row < r.End; row++ {
			for col, value := range memory.Row(op.In, row) {
				switch {
				case op.Mode == tensor.PoolSum:
					out[col] += value
				case op.Mode == tensor.PoolMean:
					out[col] += value / float32(r.Len())
				case op.Mode == tensor.PoolLast || row == r.Start:
					out[col] = value
				default:
					out[col] = max(out[col], value)
				}
			}
		}
	}
}

func logProbs(op tensor.LogProbs) {
	eachRow(len(op.Targets), func(row int) {
		logs := make([]float64, op.Vocabulary.Rows())
		for token := range logs {
			logs[token] = dot(memory.Row(op.Hidden, row), memory.Row(op.Vocabulary, token))
		}
		logSoftmax(logs)
		entropy, best := 0.0, 0
		for token, log := range logs {
			entropy -= math.Exp(log) * log
			if log > logs[best] {
				best = token
			}
		}
		out := memory.Row(op.Out, row)
		out[tensor.TargetLogProb] = float32(logs[op.Targets[row]])
		out[tensor.Entropy] = float32(entropy)
		out[tensor.BestToken] = float32(best)
		out[tensor.BestLogProb] = float32(logs[best])
	})
}

// poison makes a read of discarded values show in the results.
func poison(t tensor.Tensor) {
	values := memory.Values(t)
	for i := range values {
		values[i] = float32(math.NaN())
	}
}

func logSoftmax(x []float64) {
	highest, total := slices.Max(x), 0.0
	for _, value := range x {
		total += math.Exp(value - highest)
	}
	for i := range x {
		x[i] -= highest + math.Log(total)
	}
}

func dot(a, b []float32) float64 {
	b = b[:len(a)]
	sum := 0.0
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

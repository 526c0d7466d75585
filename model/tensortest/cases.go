package tensortest

import (
	"fmt"
	"math"

	"bugmap/model/tensor"
)

// Cases lists every op, with shapes that are odd as well as shapes that fast paths take.
func Cases() []Case {
	cases := quickCases()
	for _, shape := range [][2]int{{1, 1}, {7, 67}, {35, 576}} {
		cases = append(cases, rowwiseCases(shape[0], shape[1])...)
	}
	for _, encoding := range []tensor.Encoding{tensor.F32, tensor.F16, tensor.BF16} {
		cases = append(cases, gatherCase(9, 1301, 67, encoding), projectionCase(13, 70, 101, encoding, 0),
			projectionCase(21, 70, 101, encoding, 0))
	}
	for extras := range allExtras + 1 {
		cases = append(cases, projectionCase(8, 128, 96, tensor.BF16, extras),
			projectionCase(20, 128, 96, tensor.BF16, extras),
			matMulCase(19, 37, 70, extras&withBias != 0, extras&withScale != 0, extras))
	}
	for mode := range tensor.PoolLast + 1 {
		cases = append(cases, poolCase(mode))
	}
	return append(
		cases,
		projectionCase(1, 576, 192, tensor.BF16, 0),
		projectionCase(131, 192, 256, tensor.BF16, withAccumulate),
		projectionCase(200, 1536, 65, tensor.BF16, 0),
		matMulCase(1, 1, 1, false, false, 0),
		matMulCase(70, 130, 3, false, true, 0),
		outlierCase(),
		saturationCase(),
		keptIntermediatesCase(),
		emptyCase(),
		layerCase(140, 192, 320, tensor.BF16),
		layerCase(5, 50, 71, tensor.BF16),
		layerCase(104, 96, 160, tensor.Q41),
		layerCase(2, 96, 160, tensor.Q41),
		layerCase(104, 96, 160, tensor.Q80),
		layerCase(3, 96, 160, tensor.Q80),
		layerCase(16, 64, 1312, tensor.Q41),
		projectionCase(2, 4160, 21, tensor.Q80, allExtras),
		overwrittenInputCase(),
		tiedCase(tensor.Q80),
		tiedCase(tensor.BF16),
		tiedCase(tensor.Q41),
		projectionCase(1, 576, 192, tensor.Q41, 0),
		projectionCase(11, 96, 101, tensor.Q41, allExtras),
		ropeCase(5, 3, 6),
		ropeCase(33, 2, 128),
		cacheCase(3, 0),
		cacheCase(3, 1),
		cacheCase(40, 0),
		overlappingCopiesCase(),
		attentionCase(
			attentionShape{
				name:    "decoding many keys",
				heads:   2,
				kvHeads: 1,
				width:   32,
				causal:  true,
				prefix:  1019,
				lengths: []int{7},
			},
		),
		attentionCase(
			attentionShape{
				name:    "decoding one query",
				heads:   2,
				kvHeads: 2,
				width:   64,
				causal:  true,
				prefix:  600,
				lengths: []int{1, 1},
			},
		),
		attentionCase(
			attentionShape{name: "very wide heads", heads: 1, kvHeads: 1, width: 700, causal: true, lengths: []int{19}},
		),
		attentionCase(
			attentionShape{name: "one token", heads: 1, kvHeads: 1, width: 4, causal: true, lengths: []int{1}},
		),
		attentionCase(
			attentionShape{
				name:    "packed",
				heads:   6,
				kvHeads: 2,
				width:   64,
				causal:  true,
				lengths: []int{150, 1, 65, 16},
			},
		),
		attentionCase(
			attentionShape{name: "wide heads", heads: 2, kvHeads: 1, width: 128, causal: true, lengths: []int{70}},
		),
		attentionCase(
			attentionShape{name: "odd heads", heads: 3, kvHeads: 3, width: 83, causal: true, lengths: []int{29, 7}},
		),
		attentionCase(attentionShape{name: "both ways", heads: 4, kvHeads: 2, width: 32, lengths: []int{41, 70}}),
		attentionCase(
			attentionShape{
				name:    "shared prefix",
				heads:   4,
				kvHeads: 1,
				width:   64,
				causal:  true,
				prefix:  37,
				lengths: []int{1, 70, 9},
			},
		),
		attentionCase(
			attentionShape{
				name:    "decoding",
				heads:   3,
				kvHeads: 3,
				width:   128,
				causal:  true,
				prefix:  70,
				lengths: []int{1, 16, 4},
			},
		),
		attentionCase(
			attentionShape{
				name:    "decoding odd heads",
				heads:   4,
				kvHeads: 2,
				width:   12,
				causal:  true,
				prefix:  5,
				lengths: []int{2, 1},
			},
		),
		attentionCase(
			attentionShape{
				name:          "probabilities",
				heads:         4,
				kvHeads:       2,
				width:         32,
				prefix:        75,
				lengths:       []int{1, 3},
				probabilities: true,
			},
		),
		attentionCase(
			attentionShape{
				name:          "causal probabilities",
				heads:         2,
				kvHeads:       1,
				width:         10,
				causal:        true,
				lengths:       []int{20, 9},
				probabilities: true,
			},
		),
		logProbsCase(1, 40, 7, tensor.BF16),
		logProbsCase(8, 128, 700, tensor.Q41),
		logProbsCase(101, 128, 4999, tensor.BF16),
	)
}

func quickCases() []Case {
	return []Case{
		gatherCase(5, 40, 64, tensor.BF16),
		layerCase(131, 64, 128, tensor.BF16),
		layerCase(1, 64, 64, tensor.Q41),
		projectionCase(19, 64, 64, tensor.Q41, 0),
		layerCase(5, 64, 64, tensor.Q80),
		ropeCase(9, 2, 64),
		cacheCase(2, 0),
		attentionCase(
			attentionShape{
				name:    "quick",
				heads:   2,
				kvHeads: 1,
				width:   64,
				causal:  true,
				prefix:  3,
				lengths: []int{67, 5},
			},
		),
		attentionCase(
			attentionShape{
				name:    "quick decoding",
				heads:   2,
				kvHeads: 1,
				width:   64,
				causal:  true,
				prefix:  35,
				lengths: []int{1},
			},
		),
		logProbsCase(7, 64, 2100, tensor.BF16),
	}
}

func named(build func(f *fixture) []tensor.Op, format string, args ...any) Case {
	return Case{Name: fmt.Sprintf(format, args...), build: build}
}

func rowwiseCases(rows, cols int) []Case {
	one := func(name string, build func(f *fixture, x, y, out tensor.Tensor) tensor.Op) Case {
		return named(func(f *fixture) []tensor.Op {
			return []tensor.Op{build(f, f.noise(rows, cols), f.noise(rows, cols), f.noise(rows, cols))}
		}, "%s %dx%d", name, rows, cols)
	}
	return []Case{
		one("Gather from activations", func(f *fixture, x, _, out tensor.Tensor) tensor.Op {
			return tensor.Gather{Out: out, Table: x, Rows: f.indices(rows, rows)}
		}),
		one(
			"CopyRows",
			func(_ *fixture, x, _, out tensor.Tensor) tensor.Op { return tensor.CopyRows{Out: out, In: x} },
		),
		one("Add", func(_ *fixture, x, y, out tensor.Tensor) tensor.Op { return tensor.Add{Out: out, A: x, B: y} }),
		one(
			"Add in place",
			func(_ *fixture, x, y, _ tensor.Tensor) tensor.Op { return tensor.Add{Out: y, A: x, B: y} },
		),
		one("SwiGLU", func(f *fixture, _, y, out tensor.Tensor) tensor.Op {
			return tensor.SwiGLU{Out: out, Gate: f.holding(rows, cols, f.normal(rows*cols, 60)), Up: y}
		}),
		one(
			"SwiGLU in place",
			func(_ *fixture, x, y, _ tensor.Tensor) tensor.Op { return tensor.SwiGLU{Out: x, Gate: x, Up: y} },
		),
		one("RMSNorm", func(f *fixture, x, _, out tensor.Tensor) tensor.Op {
			return tensor.RMSNorm{Out: out, In: x, Gain: f.noise(1, cols), Epsilon: 0.1}
		}),
		one("RMSNorm by head in place", func(f *fixture, _, _, _ tensor.Tensor) tensor.Op {
			x := f.noise(rows, 3*cols)
			return tensor.RMSNorm{Out: x, In: x, Gain: f.noise(1, cols), Epsilon: 1e-5}
		}),
	}
}

func gatherCase(rows, tableRows, cols int, encoding tensor.Encoding) Case {
	return named(func(f *fixture) []tensor.Op {
		// Eighths are exact in every encoding, so any device must return them as they are.
		values := f.normal(tableRows*cols, 24)
		for i, value := range values {
			values[i] = float32(math.Round(float64(value)) / 8)
		}
		table := f.constant(tableRows, cols, values, encoding, tensor.Lookup)
		return []tensor.Op{
			tensor.Gather{
				Out:   f.noise(rows, cols),
				Table: table,
				Rows:  append(f.indices(rows-1, tableRows), int32(tableRows-1)),
			},
		}
	}, "Gather %d of %dx%d encoding %d", rows, tableRows, cols, encoding)
}

// tiedCase looks tokens up in a table that products use too, and that a device may therefore round.
func tiedCase(encoding tensor.Encoding) Case {
	const rows, tokens, width = 9, 50, 160
	return named(func(f *fixture) []tensor.Op {
		table := f.constant(tokens, width, f.normal(tokens*width, 1), encoding, tensor.Product|tensor.Lookup)
		return []tensor.Op{tensor.Gather{Out: f.noise(rows, width), Table: table, Rows: f.indices(rows, tokens)}}
	}, "Gather from a tied table %v", encoding)
}

func ropeCase(rows, heads, width int) Case {
	return named(func(f *fixture) []tensor.Op {
		frequencies := make([]float32, width/2)
		for i := range frequencies {
			frequencies[i] = float32(math.Pow(10000, -2*float64(i)/float64(width)))
		}
		turn := func() tensor.Op {
			return tensor.RoPE{
				X:           f.noise(rows, heads*width),
				Positions:   f.indices(rows, 8192),
				Frequencies: frequencies,
			}
		}
		return []tensor.Op{turn(), turn()}
	}, "RoPE %dx%dx%d", rows, heads, width)
}

func poolCase(mode tensor.PoolMode) Case {
	return named(func(f *fixture) []tensor.Op {
		ranges := []tensor.Range{{Start: 0, End: 1}, {Start: 4, End: 4}, {Start: 2, End: 31}, {Start: 9, End: 12}}
		return []tensor.Op{tensor.Pool{Out: f.noise(len(ranges), 77), In: f.noise(31, 77), Ranges: ranges, Mode: mode}}
	}, "Pool mode %d", mode)
}

func logProbsCase(rows, width, tokens int, encoding tensor.Encoding) Case {
	return named(func(f *fixture) []tensor.Op {
		vocabulary := f.normal(tokens*width, 1)
		// Each row is aimed at one token, so that rounding cannot change which is best.
		var hidden []float32
		for _, best := range f.indices(rows, tokens) {
			for _, value := range vocabulary[int(best)*width:][:width] {
				hidden = append(hidden, value*7/float32(width))
			}
		}
		return []tensor.Op{tensor.LogProbs{
			Out: f.logProbsOutput(rows), Hidden: f.holding(rows, width, hidden),
			Vocabulary: f.constant(tokens, width, vocabulary, encoding, tensor.Product|tensor.Lookup),
			Targets:    append(f.indices(rows-1, tokens), int32(tokens-1)),
		}}
	}, "LogProbs %dx%d over %d %v", rows, width, tokens, encoding)
}

func emptyCase() Case {
	return named(func(f *fixture) []tensor.Op {
		none, other := f.noise(2, 64).Slice(1, 1), f.noise(2, 64).Slice(0, 0)
		weights := f.weights(64, 64, tensor.BF16)
		return []tensor.Op{
			tensor.RMSNorm{Out: other, In: none, Gain: f.noise(1, 64)},
			tensor.MatMul{Out: other, A: none, B: weights, TransposeB: true},
			tensor.MatMul{Out: f.noise(64, 64), A: none, B: other, TransposeA: true},
			tensor.RoPE{X: none, Frequencies: []float32{1}},
			tensor.Attention{Out: other, Q: none, K: none, V: none, Heads: 1, KVHeads: 1},
			tensor.LogProbs{Out: f.noise(1, tensor.LogProbsWidth).Slice(0, 0), Hidden: none, Vocabulary: weights},
		}
	}, "no rows")
}

type attentionShape struct {
	name                  string
	heads, kvHeads, width int
	prefix                int // keys that every sequence sees before its own
	lengths               []int
	causal, probabilities bool
}

func attentionCase(shape attentionShape) Case {
	return named(func(f *fixture) []tensor.Op {
		op := tensor.Attention{Heads: shape.heads, KVHeads: shape.kvHeads, Causal: shape.causal}
		rows, mostKeys := 0, 0
		for _, length := range shape.lengths {
			rows++ // a row between sequences, which must be left alone
			sequence := tensor.Sequence{
				Queries: tensor.Range{Start: rows, End: rows + length},
				Keys: []tensor.Range{
					{End: shape.prefix},
					{Start: shape.prefix + rows, End: shape.prefix + rows + length},
				},
			}
			op.Sequences = append(op.Sequences, sequence)
			rows += length
			mostKeys = max(mostKeys, sequence.KeyCount())
		}
		cols, kvCols := shape.heads*shape.width, shape.kvHeads*shape.width
		op.Out, op.Q = f.noise(rows, cols), f.holding(rows, cols, f.normal(rows*cols, 2))
		op.K, op.V = f.noise(shape.prefix+rows, kvCols), f.noise(shape.prefix+rows, kvCols)
		if shape.probabilities {
			op.Probabilities = f.holding(rows*shape.heads, mostKeys+2, f.normal(rows*shape.heads*(mostKeys+2), 0.05))
		}
		f.attends = true
		return []tensor.Op{op}
	}, "Attention %s", shape.name)
}

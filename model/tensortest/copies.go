package tensortest

import "bugmap/model/tensor"

// cacheCase turns keys, and copies them and their values to two places in a cache, as two samples do. It leaves out
// the given number of last rows.
func cacheCase(rows, leftOut int) Case {
	const cols = 16
	return named(func(f *fixture) []tensor.Op {
		keys, values := f.noise(rows, cols), f.noise(rows, cols)
		ops := []tensor.Op{tensor.RoPE{X: keys, Positions: f.indices(rows, 100), Frequencies: []float32{1, 0.1}}}
		for _, fresh := range []tensor.Tensor{keys, values} {
			cache, end := f.noise(rows+9, cols), rows-leftOut
			ops = append(ops,
				tensor.CopyRows{Out: cache.Slice(3, 4), In: fresh.Slice(0, 1)},
				tensor.CopyRows{Out: cache.Slice(8, 7+end), In: fresh.Slice(1, end)})
		}
		return ops
	}, "RoPE of %d rows, and copies of all but %d", rows, leftOut)
}

// overlappingCopiesCase has copies whose order matters: to the same rows, and from rows that were just written.
func overlappingCopiesCase() Case {
	return named(func(f *fixture) []tensor.Op {
		from, to := f.noise(6, 300), f.noise(8, 300)
		return []tensor.Op{
			tensor.CopyRows{Out: to.Slice(0, 3), In: from.Slice(0, 3)},
			tensor.CopyRows{Out: to.Slice(1, 4), In: from.Slice(3, 6)},
			tensor.CopyRows{Out: to.Slice(4, 6), In: to.Slice(0, 2)},
			tensor.CopyRows{Out: to.Slice(6, 8), In: to.Slice(4, 6)},
		}
	}, "CopyRows that depend on each other")
}

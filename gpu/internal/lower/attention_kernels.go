package lower

import (
	"fmt"

	"bugmap/gpu/internal/driver"
	"bugmap/model/tensor"
)

// attentionTile is the queries of a workgroup, and the keys of one of its steps.
type attentionTile struct{ queries, keys int }

// plainAttentionTiles are the fastest first. Wide heads leave room only for the later ones.
var plainAttentionTiles = []attentionTile{{32, 32}, {16, 16}, {8, 8}, {4, 4}, {4, 1}}

// attentionKernel chooses a kernel, and returns it with the queries of its tile.
func (p *plan) attentionKernel(op tensor.Attention) (k driver.Kernel, queries int, err error) {
	width, mostQueries := op.HeadWidth(), 0
	for _, sequence := range op.Sequences {
		mostQueries = max(mostQueries, sequence.Queries.Len())
	}
	isDecoding := mostQueries <= fewRows
	if op.Probabilities.IsZero() {
		if isDecoding && (width == 32 || width == 64 || width == 128) {
			k, queries = decodingAttention(width, mostQueries)
			return k, queries, nil
		}
		k, queries, fits := p.matrixAttention(width)
		if fits && !isDecoding {
			return k, queries, nil
		}
	}
	for _, t := range plainAttentionTiles {
		if isDecoding {
			t.queries = 4
		}
		sharedVectors := (t.queries+t.keys)*(blocks(width, 4)+1) + t.queries/4*(t.keys+1) + 128
		if 16*sharedVectors <= p.Features.SharedBytes {
			return kernel("attention", width, t.queries, t.keys), t.queries, nil
		}
	}
	return k, 0, fmt.Errorf("heads of width %d do not fit the device's shared memory", width)
}

// decodingAttention takes four queries at a time if there are drafts, which then share each key.
func decodingAttention(width, mostQueries int) (k driver.Kernel, queries int) {
	const threads, teamKeys = 256, 12
	queries = 1
	if mostQueries > 1 {
		queries = 4
	}
	teams := threads / (width / 4)
	return kernel("attention_rows", width, queries, teams*teamKeys), queries
}

// matrixAttention gives the kernel on cooperative matrices, and whether it fits the device and the heads.
func (p *plan) matrixAttention(width int) (k driver.Kernel, queries int, fits bool) {
	if p.Tier != Coopmat {
		return k, 0, false
	}
	const subgroups = 4
	m := p.Features.Matrix
	queries, keys := subgroups*m.M, 2*max(m.M, m.N, m.K)
	lanesHaveEightKeys := m.Subgroup >= m.M && m.Subgroup/m.M <= keys/8
	sharedVectors := 2*keys*(width/8+1) + queries*(keys/4+keys/8+2)
	fits = width%16 == 0 && lanesHaveEightKeys && subgroups*m.Subgroup <= driver.LeastThreads &&
		16*sharedVectors <= p.Features.SharedBytes
	return p.cooperative("attention_coopmat", subgroups, width, queries, keys), queries, fits
}

package lower

import (
	"math"
	"slices"

	"bugmap/model/tensor"
)

// tileWords is the size of one tile's entry in the table, as myTile in attention.glsl reads it.
const tileWords = 4

// keyRoom is what a sequence's list of keys is padded to a multiple of.
const keyRoom = 64

// tiling is all that decides the tiles of an attention.
type tiling struct {
	sequences []tensor.Sequence
	causal    bool
	queries   int
}

func (t tiling) equals(other tiling) bool {
	isSame := func(a, b tensor.Sequence) bool { return a.Queries == b.Queries && slices.Equal(a.Keys, b.Keys) }
	return t.causal == other.causal && t.queries == other.queries &&
		slices.EqualFunc(t.sequences, other.sequences, isSame)
}

func (p *plan) attention(op tensor.Attention) error {
	k, queries, err := p.attentionKernel(op)
	if err != nil {
		return err
	}
	width := op.HeadWidth()
	p.layOutTiles(tiling{op.Sequences, op.Causal, queries})
	probabilities, probabilitiesAt := optional(op.Probabilities, bufferOf(op.Out))
	bound := buffers{bufferOf(op.Out), probabilities, bufferOf(op.Q), bufferOf(op.K), bufferOf(op.V), tableScratch}

	for start, end := p.tiles.Start, p.tiles.Start; start < p.tiles.End; start = end {
		flops := 0.0
		for ; end < p.tiles.End && flops < p.budget(); end += tileWords {
			keys := float64(p.table[end+3]) + float64(queries)
			flops += slowFactor * 4 * keys * float64(queries*width*op.Heads)
		}
		groups := (end - start) / tileWords * op.Heads
		p.add("attention", k, bound, folded(groups), flops,
			groups, op.Heads, op.KVHeads, op.Causal, start, at(op.Out), at(op.Q), at(op.K), at(op.V),
			probabilitiesAt, op.Probabilities.Cols(), float32(1/math.Sqrt(float64(width))))
	}
	return nil
}

// layOutTiles puts the rows of each sequence's keys in the table, and then its tiles of queries.
func (p *plan) layOutTiles(t tiling) {
	if t.equals(p.tiled) {
		return
	}
	var tiles []uint32
	for _, sequence := range t.sequences {
		keysAt, queries := len(p.table), sequence.Queries
		for _, keys := range sequence.Keys {
			for row := keys.Start; row < keys.End; row++ {
				p.table = append(p.table, uint32(row))
			}
		}
		// With room to grow, the table keeps its layout from one step of decoding to the next, and so do the dispatches.
		p.table = append(p.table, make([]uint32, blocks(sequence.KeyCount(), keyRoom)*keyRoom-sequence.KeyCount())...)
		// Late queries see the most keys. Starting them first leaves short tiles to even out the end.
		for first := (blocks(queries.Len(), t.queries) - 1) * t.queries; first >= 0; first -= t.queries {
			visible := sequence.KeyCount()
			if t.causal {
				visible -= queries.Len() - first - 1
			}
			tiles = append(
				tiles,
				uint32(queries.Start+first),
				uint32(min(t.queries, queries.Len()-first)),
				uint32(keysAt),
				uint32(visible),
			)
		}
	}
	p.tiled, p.tiles = t, tensor.Range{Start: len(p.table), End: len(p.table) + len(tiles)}
	p.table = append(p.table, tiles...)
}

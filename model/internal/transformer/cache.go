package transformer

import (
	"context"

	"bugmap/model/tensor"
)

// Cache keeps the keys and values of the tokens read so far, one to a row. Its user says which rows go together, so
// sequences share a prefix by sharing its rows.
type Cache struct {
	arena
	keys, values []tensor.Tensor // [rows, KVHeads*HeadWidth] for each layer
	logits       tensor.Tensor   // [the most that one step asks for, Vocabulary]
	// ops are the last step's, kept for their memory.
	ops []tensor.Op
}

// CacheBytes is the size of a Cache.
func (c Config) CacheBytes(rows, logitRows int) int64 {
	return 4 * int64(2*rows*c.Layers*c.KVHeads*c.HeadWidth+logitRows*c.Vocabulary)
}

// NewCache makes an empty cache on the model's device.
func (t *Transformer) NewCache(rows, logitRows int) (*Cache, error) {
	c, width := &Cache{arena: arena{device: t.weights.device}}, t.config.KVHeads*t.config.HeadWidth
	for range t.layers {
		c.keys, c.values = append(c.keys, c.alloc(rows, width)), append(c.values, c.alloc(rows, width))
	}
	c.logits = c.alloc(logitRows, t.config.Vocabulary)
	if err := c.err; err != nil {
		c.Free()
		return nil, err
	}
	return c, nil
}

// Free releases the cache.
func (c *Cache) Free() { c.free() }

// Continuation is the next tokens of one sequence.
type Continuation struct {
	Tokens []int32
	// Rows are all of the sequence's in the cache, in order. The last range ends with those that Tokens are to fill.
	Rows []tensor.Range
	// Asked is how many of the last tokens need logits.
	Asked int
}

// Continue reads continuations as one batch. The logits, a row for each token asked about, last until the next call.
func (t *Transformer) Continue(
	ctx context.Context,
	cache *Cache,
	continuations []Continuation,
) (logits tensor.Tensor, err error) {
	var tokens, askedAt []int32
	p := placement{cache: cache}
	for _, c := range continuations {
		sequence := tensor.Sequence{
			Queries: tensor.Range{Start: len(tokens), End: len(tokens) + len(c.Tokens)},
			Keys:    c.Rows,
		}
		p.add(sequence)
		tokens = append(tokens, c.Tokens...)
		for row := len(tokens) - c.Asked; row < len(tokens); row++ {
			askedAt = append(askedAt, int32(row))
		}
	}
	a, err := t.scratch.reserve(t.config, len(tokens), 0)
	if err != nil {
		return logits, err
	}
	ops := cache.ops[:0]
	ops = append(ops, tensor.Gather{Out: a.state, Table: t.embedding, Rows: tokens})
	for i := range t.layers {
		ops = append(append(ops, t.attention(i, a, p)...), t.feedForward(i, a)...)
	}
	asked, finish := t.finalStates(a, askedAt)
	logits = cache.logits.Slice(0, len(askedAt))
	ops = append(ops, finish...)
	ops = append(ops, project(logits, asked, linear{weights: t.vocabulary}))
	cache.ops = ops
	return logits, t.weights.device.Run(ctx, ops)
}

// keep lists the ops that add one layer's new keys and values to the cache.
func (c *Cache) keep(layer int, a activations, sequences []tensor.Sequence) (ops []tensor.Op) {
	// A device can join the copies between two tensors if they follow one another.
	for _, pair := range [][2]tensor.Tensor{{c.keys[layer], a.key}, {c.values[layer], a.value}} {
		kept, fresh := pair[0], pair[1]
		for _, s := range sequences {
			from, end := s.Queries, s.Keys[len(s.Keys)-1].End
			ops = append(
				ops,
				tensor.CopyRows{Out: kept.Slice(end-from.Len(), end), In: fresh.Slice(from.Start, from.End)},
			)
		}
	}
	return ops
}

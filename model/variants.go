package model

import (
	"context"
	"fmt"

	"bugmap/model/internal/transformer"
	"bugmap/model/tensor"
)

// Varied is a text, and variants of it.
type Varied struct {
	Original []int32
	Variants [][]int32
}

// ReadVariants reads texts as one batch. It gives the predictions for each variant of each in turn, from its first token
// that differs. What a text's variants begin with in common is read once for all, so a small edit costs only the
// tokens after it.
func (r *Reader) ReadVariants(ctx context.Context, texts []Varied) ([][]Prediction, error) {
	var batch transformer.Batch
	var counts []int // of each variant's predictions
	for _, text := range texts {
		shared := make([]int, len(text.Variants))
		longest := 0
		for i, variant := range text.Variants {
			if limit := r.model.Shape().WindowTokens; len(variant) > limit {
				return nil, fmt.Errorf("cannot read a variant of %d tokens: the limit is %d", len(variant), limit)
			}
			shared[i] = commonPrefix(text.Original, variant)
			longest = max(longest, shared[i])
		}
		start := len(batch.Tokens)
		batch.Tokens = append(batch.Tokens, r.model.firstToken)
		batch.Tokens = append(batch.Tokens, text.Original[:longest]...)
		batch.Sequences = append(batch.Sequences, tensor.Range{Start: start, End: len(batch.Tokens)})
		batch.Prefixes = append(batch.Prefixes, tensor.Range{})
		for i, variant := range text.Variants {
			addVariant(&batch, tensor.Range{Start: start, End: start + 1 + shared[i]}, variant[shared[i]:])
			counts = append(counts, len(variant)-shared[i])
		}
	}
	predictions := make([][]Prediction, len(counts))
	if len(batch.Targets) == 0 {
		return predictions, nil
	}
	output, err := r.transformer.Forward(ctx, batch)
	if err != nil {
		return nil, err
	}
	all, err := r.downloadPredictions(output.Predictions)
	if err != nil {
		return nil, err
	}
	for i, count := range counts {
		predictions[i] = all[:count]
		all = all[count:]
	}
	return predictions, nil
}

func commonPrefix(a, b []int32) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// addVariant adds tokens that follow some rows of the batch.
func addVariant(batch *transformer.Batch, prefix tensor.Range, tokens []int32) {
	start := len(batch.Tokens)
	row := prefix.End - 1
	for i, token := range tokens {
		batch.PredictAt = append(batch.PredictAt, int32(row))
		batch.Targets = append(batch.Targets, token)
		batch.Tokens = append(batch.Tokens, token)
		row = start + i
	}
	if len(tokens) > 0 {
		batch.Sequences = append(batch.Sequences, tensor.Range{Start: start, End: len(batch.Tokens)})
		batch.Prefixes = append(batch.Prefixes, prefix)
	}
}

package model

import (
	"context"
	"fmt"

	"bugmap/model/internal/transformer"
	"bugmap/model/tensor"
)

// ReadVariants gives the predictions for each variant of a text, from its first token that differs. What a variant
// begins with in common is read once for all, so a small edit costs only the tokens after it.
func (r *Reader) ReadVariants(ctx context.Context, original []int32, variants [][]int32) ([][]Prediction, error) {
	shared := make([]int, len(variants))
	longest := 0
	for i, variant := range variants {
		if limit := r.model.Shape().WindowTokens; len(variant) > limit {
			return nil, fmt.Errorf("cannot read a variant of %d tokens: the limit is %d", len(variant), limit)
		}
		for shared[i] < min(len(original), len(variant)) && original[shared[i]] == variant[shared[i]] {
			shared[i]++
		}
		longest = max(longest, shared[i])
	}
	batch := transformer.Batch{
		Tokens:    append([]int32{r.model.firstToken}, original[:longest]...),
		Sequences: []tensor.Range{{End: 1 + longest}},
		Prefixes:  []tensor.Range{{}},
	}
	for i, variant := range variants {
		addVariant(&batch, shared[i], variant[shared[i]:])
	}
	predictions := make([][]Prediction, len(variants))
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
	for i, variant := range variants {
		predictions[i] = all[:len(variant)-shared[i]]
		all = all[len(predictions[i]):]
	}
	return predictions, nil
}

// addVariant adds the tokens that follow the first shared ones of the batch's first sequence.
func addVariant(batch *transformer.Batch, shared int, tokens []int32) {
	start := len(batch.Tokens)
	row := shared // after the model's own first token, this is the row of the last shared one
	for i, token := range tokens {
		batch.PredictAt = append(batch.PredictAt, int32(row))
		batch.Targets = append(batch.Targets, token)
		batch.Tokens = append(batch.Tokens, token)
		row = start + i
	}
	if len(tokens) > 0 {
		batch.Sequences = append(batch.Sequences, tensor.Range{Start: start, End: len(batch.Tokens)})
		batch.Prefixes = append(batch.Prefixes, tensor.Range{End: 1 + shared})
	}
}

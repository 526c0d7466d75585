package engine

import (
	"context"

	"bugmap/app/internal/score"
	"bugmap/model"
)

// ReadVariants gives the tokens of each variant of a text, from its first that differs, with their surprisal. They are
// placed in the variant.
func (e *Engine) ReadVariants(ctx context.Context, text string, variants []string) ([][]score.Token, error) {
	tokenised := make([][]model.Token, len(variants))
	ids := make([][]int32, len(variants))
	for i, variant := range variants {
		tokenised[i] = e.tokenize(variant)
		ids[i] = idsOf(tokenised[i])
	}
	var predictions [][]model.Prediction
	err := e.withReader(ctx, func() (err error) {
		predictions, err = e.reader.ReadVariants(ctx, idsOf(e.tokenize(text)), ids)
		return err
	})
	if err != nil {
		return nil, err
	}
	read := make([][]score.Token, len(variants))
	for i, tokens := range tokenised {
		for j, token := range tokens[len(tokens)-len(predictions[i]):] {
			scored := score.Token{TokenScores: score.TokenScores{Surprisal: -predictions[i][j].LogProb}}
			scored.Start = token.Start
			scored.End = token.End
			read[i] = append(read[i], scored)
		}
	}
	return read, nil
}

func idsOf(tokens []model.Token) []int32 {
	ids := make([]int32, len(tokens))
	for i, token := range tokens {
		ids[i] = token.ID
	}
	return ids
}

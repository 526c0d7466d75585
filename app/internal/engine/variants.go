package engine

import (
	"context"

	"bugmap/app/internal/score"
	"bugmap/model"
)

// Varied is a text, and variants of it.
type Varied struct {
	Original string
	Variants []string
}

// ReadVariants reads texts as one batch. It gives the tokens of each variant of each in turn, from its first that
// differs, with their surprisal. They are placed in the variant.
func (e *Engine) ReadVariants(ctx context.Context, texts []Varied) ([][]score.Token, error) {
	var tokenised [][]model.Token
	encoded := make([]model.Varied, len(texts))
	for i, text := range texts {
		encoded[i].Original = idsOf(e.tokenize(text.Original))
		for _, variant := range text.Variants {
			tokens := e.tokenize(variant)
			tokenised = append(tokenised, tokens)
			encoded[i].Variants = append(encoded[i].Variants, idsOf(tokens))
		}
	}
	var predictions [][]model.Prediction
	err := e.withReader(ctx, func() (err error) {
		predictions, err = e.reader.ReadVariants(ctx, encoded)
		return err
	})
	if err != nil {
		return nil, err
	}
	read := make([][]score.Token, len(tokenised))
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

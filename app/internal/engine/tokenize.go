package engine

import (
	"strings"

	"bugmap/model"
)

// tokenize reads code as if no line ended in spaces or tabs. They mean nothing, but would surprise the reader and move
// the heat. Their bytes go to the token of the line's end, so the tokens are placed in the text as it was given.
func (e *Engine) tokenize(code string) []model.Token {
	var trimmed strings.Builder
	origins := make([]int, 0, len(code)+1) // for each offset in trimmed, that in code
	start := 0
	for line := range strings.Lines(code) {
		kept := line
		if body, isWhole := strings.CutSuffix(line, "\n"); isWhole {
			kept = strings.TrimRight(body, " \t") + "\n"
		}
		trimmed.WriteString(kept)
		for i := range len(kept) {
			origins = append(origins, start+i)
		}
		start += len(line)
	}
	origins = append(origins, len(code))
	tokens := e.model.Tokenize(trimmed.String())
	for i := range tokens {
		tokens[i].Start = origins[tokens[i].Start]
		tokens[i].End = origins[tokens[i].End]
	}
	return tokens
}

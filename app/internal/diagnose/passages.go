package diagnose

import (
	"cmp"
	"slices"

	"bugmap/app/internal/score"
)

// passage is the suspects of one function, which the model reads together.
type passage struct {
	file *File
	// function is an index of the file's functions, or -1 for all its code outside them.
	function int
	suspects []int
	// probability is that of its most suspicious line.
	probability float64
}

// passages gives every function that has suspects, the most suspicious first.
func (f *Facts) passages(ranking *score.Ranking) []passage {
	passages := make([]passage, len(ranking.Facts.Functions))
	for i, probability := range ranking.Probabilities() {
		p := &passages[ranking.Facts.Candidates[i].Function]
		p.file = f.FileOf(i)
		p.function = p.file.functions[f.Suspects[i].Line]
		p.suspects = append(p.suspects, i)
		p.probability = max(p.probability, probability)
	}
	slices.SortFunc(passages, func(a, b passage) int {
		return cmp.Or(
			cmp.Compare(b.probability, a.probability),
			cmp.Compare(a.file.Path, b.file.Path),
			a.function-b.function,
		)
	})
	return passages
}

// size is about how many bytes the model needs to read for it.
func (p passage) size() int {
	const perLine = 400 // a lone line comes with the rest of its window
	if p.function < 0 {
		return min(len(p.suspects)*perLine, len(p.file.Text))
	}
	span := p.file.Outline.Functions[p.function].Span
	return min(len(p.suspects)*perLine, span.End-span.Start)
}

// fill gives the first passages, up to the one that takes the last of some bytes.
func fill(passages []passage, bytes int) []passage {
	taken := 0
	for ; taken < len(passages) && bytes > 0; taken++ {
		bytes -= passages[taken].size()
	}
	return passages[:taken]
}

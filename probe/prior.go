package probe

import (
	"fmt"

	"bugmap/probe/internal/tape"
)

// The tensors of a prior. Each has a row for a line itself, for the line above it and for the line below.
const (
	priorTermsName    = "prior.terms"
	priorFeaturesName = "prior.features"
	priorRows         = 3
)

// Prior is a log-linear model of how often lines are fixed, from their text alone. It needs no reader, so it can learn
// from far more fixes than the line heads do.
type Prior struct {
	// terms has a column for each bucket of termsOf, and features one for each text feature and then a bias.
	terms, features tape.Matrix
}

func newPrior() *Prior {
	zeros := func(cols int) tape.Matrix {
		return tape.Matrix{Rows: priorRows, Cols: cols, Values: make([]float32, priorRows*cols)}
	}
	return &Prior{terms: zeros(termBuckets), features: zeros(textFeatureCount + 1)}
}

// takePrior moves a prior's tensors out of those of a file. It is nil if the file has none.
func takePrior(tensors weights) (*Prior, error) {
	terms, hasTerms := tensors[priorTermsName]
	features, hasFeatures := tensors[priorFeaturesName]
	if !hasTerms && !hasFeatures {
		return nil, nil
	}
	if terms.Rows != priorRows || terms.Cols != termBuckets ||
		features.Rows != priorRows || features.Cols != textFeatureCount+1 {
		return nil, fmt.Errorf("tensor %q or %q is missing, or has the wrong shape", priorTermsName, priorFeaturesName)
	}
	delete(tensors, priorTermsName)
	delete(tensors, priorFeaturesName)
	return &Prior{terms: terms, features: features}, nil
}

// priorLine is what a prior sees of a line.
type priorLine struct {
	terms []uint16
	// termValue is what each term counts. It falls with their number, so that a long line does not drown the features.
	termValue float32
	features  []float32
	// opens marks the first line of a stretch, which has no line above it.
	opens bool
}

// priorLinesOf takes passages, and the line features of all their lines.
func priorLinesOf(passages []Passage, lineFeatures []float32) (lines []priorLine) {
	for _, passage := range passages {
		for i, line := range passage.Lines {
			terms := termsOf(line.Code)
			lines = append(lines, priorLine{
				terms:     terms,
				termValue: inverseRoot(len(terms)),
				features:  lineFeatures[len(lines)*lineFeatureCount:][:textFeatureCount],
				opens:     i == 0 || line.Opens,
			})
		}
	}
	return lines
}

// ratedLines gives, for each row of a prior, the line whose logit that row adds to on seeing a line, or -1.
func ratedLines(lines []priorLine, seen int) [priorRows]int {
	rated := [priorRows]int{seen, -1, -1}
	if seen+1 < len(lines) && !lines[seen+1].opens {
		rated[1] = seen + 1
	}
	if !lines[seen].opens {
		rated[2] = seen - 1
	}
	return rated
}

func (p *Prior) row(row int) (terms, features []float32) {
	return p.terms.Values[row*p.terms.Cols:][:p.terms.Cols], p.features.Values[row*p.features.Cols:][:p.features.Cols]
}

// logits gives the log of the rate at which each line is fixed.
func (p *Prior) logits(lines []priorLine) []float32 {
	logits := make([]float32, len(lines))
	for seen, line := range lines {
		for row, rated := range ratedLines(lines, seen) {
			if rated < 0 {
				continue
			}
			termWeights, featureWeights := p.row(row)
			var termSum float32
			for _, term := range line.terms {
				termSum += termWeights[term]
			}
			sum := line.termValue*termSum + featureWeights[textFeatureCount]
			for i, feature := range line.features {
				sum += featureWeights[i] * feature
			}
			logits[rated] += sum
		}
	}
	return logits
}

package probe

import (
	"math"
	"slices"

	"bugmap/model/tensor"
)

// Example is one bug.
type Example struct {
	Buggy Reading
	// Faulty has an item for each line of Buggy, and some of each value. BAP only asks which stretch has the first.
	Faulty []bool
	// Fixed is Buggy after the fix, and Bystander other code that needed none. Either may have no lines.
	Fixed, Bystander Reading
	// Planted is set if the fault was put there on purpose.
	Planted bool
}

// readings gives what a part is shown of an example, the buggy passage first. It is nothing if the part cannot learn
// from it.
func (e Example) readings(part Part, design Design) []Reading {
	switch unread := e.Buggy.States == nil; {
	case unread && (part == BAP || design.Pooling == PoolNewline):
		return nil
	case part == BAP && len(e.Fixed.Stretches()) != len(e.Buggy.Stretches()):
		return nil
	case part == BAP:
		return []Reading{e.Buggy, e.Fixed}
	}
	readings := []Reading{e.Buggy}
	if len(e.Bystander.Lines) > 0 {
		readings = append(readings, e.Bystander)
	}
	// Without code that is right, a head would never learn how odd a line must be to be a slip.
	if len(e.Fixed.Lines) > 0 && e.Planted {
		readings = append(readings, e.Fixed)
	}
	return readings
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// softplus is the cross-entropy of a logit whose label is 0.
func softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// bapLoss takes BAP's logits for the stretches of the buggy text, and then of its fix. Beside the
// cross-entropy of each, it has that of their difference, in which all that the two share cancels.
func bapLoss(e Example, logits, gradient []float32) float64 {
	fault := slices.Index(e.Faulty, true)
	at := slices.IndexFunc(e.Buggy.Stretches(), func(r tensor.Range) bool { return fault < r.End })
	fixedAt := len(logits)/2 + at
	buggy := float64(logits[at])
	fixed := float64(logits[fixedAt])
	const alone = 0.25
	wrongWay := sigmoid(fixed - buggy)
	gradient[at], gradient[fixedAt] = float32(-alone*sigmoid(-buggy)-wrongWay), float32(alone*sigmoid(fixed)+wrongWay)
	return alone*(softplus(-buggy)+softplus(fixed)) + softplus(fixed-buggy)
}

// headLoss is the loss of the column of logits that the example's kind of bug belongs to.
func headLoss(e Example, logits, gradient []float32) float64 {
	col := fixLogit
	lines := len(logits) / lineLogitCols
	if e.Planted {
		col = slipLogit
	}
	own := make([]float32, lines)
	ownGradient := make([]float32, lines)
	for line := range own {
		own[line] = logits[line*lineLogitCols+col]
	}
	loss := lineLoss(e.Faulty, own, ownGradient)
	for line, value := range ownGradient {
		gradient[line*lineLogitCols+col] = value
	}
	return loss
}

// lineLoss takes logits for the buggy lines, and then for any lines that are right.
//
// It has the weighted cross-entropy of every line, which gives logits their level, and that of a softmax
// over them all, which ranks them. The softmax's target lies between every faulty line and any one of them.
func lineLoss(faulty []bool, logits, gradient []float32) (loss float64) {
	const maxClassWeight, anyShare, levelShare = 50, 0.5, 0.25
	isFaulty := func(i int) bool { return i < len(faulty) && faulty[i] }
	highest := float64(slices.Max(logits))
	var total, faultyTotal, faultyCount, faultySum float64
	for i, logit := range logits {
		weight := math.Exp(float64(logit) - highest)
		total += weight
		if isFaulty(i) {
			faultyTotal += weight
			faultyCount++
			faultySum = faultySum + float64(logit) - highest
		}
	}
	faultyTotal = max(faultyTotal, math.SmallestNonzeroFloat64)
	lineShare := levelShare / float64(len(logits))
	loss = math.Log(total) - anyShare*math.Log(faultyTotal) - (1-anyShare)*faultySum/faultyCount
	classWeight := min((float64(len(logits))-faultyCount)/faultyCount, maxClassWeight)
	for i, logit32 := range logits {
		logit := float64(logit32)
		weight := math.Exp(logit - highest)
		if isFaulty(i) {
			loss += lineShare * classWeight * softplus(-logit)
			gradient[i] = float32(
				weight/total - anyShare*weight/faultyTotal - (1-anyShare)/faultyCount - lineShare*classWeight*sigmoid(
					-logit,
				),
			)
		} else {
			loss += lineShare * softplus(logit)
			gradient[i] = float32(weight/total + lineShare*sigmoid(logit))
		}
	}
	return loss
}

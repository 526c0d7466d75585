package score

import (
	"math"

	"bugmap/app/internal/source"
	"bugmap/probe"
)

// Token is one of the model's tokens, placed in a text.
type Token struct {
	source.Span
	TokenScores
	// Heat is the token's part, from 0 to 1, of its function's total by each signal. Weigh sets it, and Suspicion.
	Heat struct{ Surprisal, BAP, Head float32 }
	// Suspicion is how many times likelier its function is to be fixed than a typical one.
	Suspicion float32
	// IsUnread means that the model has not read it, so its Rate comes from the text alone, and is all that it has.
	IsUnread bool
}

// TokenScores is what the model and the probe say of a token, from its own window alone.
type TokenScores struct {
	Surprisal float32
	// Expected is the token that the model thought likeliest here.
	Expected        int32
	ExpectedLogProb float32

	// The rest is set only for code, and only with a probe. Line counts the window's lines of code from 1.
	Line int32
	// Rate is the token's even part of the rate that the line head gives its line.
	Rate float32
	// Attention is BAP's, where 1 is an even share, and HeadShares how that divides among its heads, out of 255.
	Attention  float32
	HeadShares [probe.AttentionHeads]uint8
	// FunctionLogit is BAP's logit for the function.
	FunctionLogit float32
	// Opens marks the first token of a function, or of the code after one.
	Opens, Signature bool
}

// AttentionByHead gives the weight of the token in each of BAP's heads, where 1 is an even share.
func (t Token) AttentionByHead() (weights [probe.AttentionHeads]float32) {
	for head, share := range t.HeadShares {
		weights[head] = t.Attention * probe.AttentionHeads * float32(share) / math.MaxUint8
	}
	return weights
}

// Stretches cuts tokens into functions and the runs between them.
func Stretches(tokens []Token) (stretches [][]Token) {
	start := 0
	for i, token := range tokens {
		if token.Opens && i > start {
			stretches = append(stretches, tokens[start:i])
			start = i
		}
	}
	return append(stretches, tokens[start:])
}

// maxLength is the most tokens that count as length. Probes learn from nothing longer.
const maxLength = 500

// SetHeat sets the Heat of one stretch's tokens, and returns what probe.Calibration.Suspicion multiplies.
func SetHeat(stretch []Token) (features [4]float64) {
	surprisalOf := func(t *Token) float64 {
		if t.Signature {
			return float64(t.Surprisal) * signatureWeight
		}
		return float64(t.Surprisal)
	}
	const least = 1e-30
	surprisal, attention, rate, logit, count := least, least, least, 0.0, 0.0
	for i := range stretch {
		if t := &stretch[i]; t.Line > 0 {
			surprisal += surprisalOf(t)
			attention += float64(t.Attention)
			rate += float64(t.Rate)
			logit += float64(t.FunctionLogit)
			count++
		}
	}
	for i := range stretch {
		if t := &stretch[i]; t.Line > 0 {
			t.Heat.Surprisal = float32(surprisalOf(t) / surprisal)
			t.Heat.BAP = float32(float64(t.Attention) / attention)
			t.Heat.Head = float32(float64(t.Rate) / rate)
		}
	}
	count = max(count, 1)
	return [4]float64{1, math.Log(rate), logit / count, math.Log(min(count, maxLength))}
}

// unreadShortfall is how far below the model's log-odds an estimate from the text alone lies. It was from 0.41 to 0.52
// in six projects that no test set has. Without it, a dull function that has been read outranks a hot one that has not.
const unreadShortfall = 0.5

func unreadShare(stretch []Token) float64 {
	unread := 0
	for i := range stretch {
		if stretch[i].IsUnread {
			unread++
		}
	}
	return float64(unread) / float64(max(len(stretch), 1))
}

// Weigh sets the Heat and Suspicion of a text's tokens.
func Weigh(tokens []Token, calibration probe.Calibration) {
	for _, stretch := range Stretches(tokens) {
		logOdds := unreadShortfall * unreadShare(stretch)
		for i, feature := range SetHeat(stretch) {
			logOdds += calibration.Suspicion[i] * feature
		}
		for i := range stretch {
			stretch[i].Suspicion = float32(math.Exp(min(max(logOdds, -20), 20)))
		}
	}
}

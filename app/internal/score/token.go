package score

import (
	"math"

	"bugmap/app/internal/source"
	"bugmap/probe"
)

// Token is one of the reader's tokens, placed in a text.
type Token struct {
	source.Span
	Testimony
	// Heat is the token's part, from 0 to 1, of its function's total by each witness. Weigh sets it, and Suspicion.
	Heat struct{ Surprisal, BAP, Head float32 }
	// Suspicion is how many times likelier its function is to be fixed than a typical one.
	Suspicion float32
}

// Testimony is what the reader and the probe say of a token, from its own window alone.
type Testimony struct {
	Surprisal float32
	// Expected is the token that the reader thought likeliest here.
	Expected        int32
	ExpectedLogProb float32

	// The rest is set only for code, and only with a probe. Line counts the window's lines of code from 1.
	Line int32
	// Rate is the token's even part of the rate that the line head gives its line.
	Rate float32
	// Attention is BAP's, where 1 is an even share, and HeadShares how that divides among its heads, out of 255.
	Attention  float32
	HeadShares [probe.AttentionHeads]uint8
	// Verdict is BAP's logit for the function.
	Verdict float32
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
			stretches, start = append(stretches, tokens[start:i]), i
		}
	}
	return append(stretches, tokens[start:])
}

// longEnough is the most tokens that count as length. Probes learn from nothing longer.
const longEnough = 500

// Apportion sets the Heat of one stretch's tokens, and returns what probe.Calibration.Suspicion multiplies.
func Apportion(stretch []Token) (signs [4]float64) {
	surprisalOf := func(t *Token) float64 {
		if t.Signature {
			return float64(t.Surprisal) * signatureWeight
		}
		return float64(t.Surprisal)
	}
	const least = 1e-30
	surprisal, attention, rate, verdict, count := least, least, least, 0.0, 0.0
	for i := range stretch {
		if t := &stretch[i]; t.Line > 0 {
			surprisal, attention, rate = surprisal+surprisalOf(t), attention+float64(t.Attention), rate+float64(t.Rate)
			verdict, count = verdict+float64(t.Verdict), count+1
		}
	}
	for i := range stretch {
		if t := &stretch[i]; t.Line > 0 {
			t.Heat.Surprisal, t.Heat.BAP, t.Heat.Head = float32(surprisalOf(t)/surprisal), float32(float64(t.Attention)/attention), float32(float64(t.Rate)/rate)
		}
	}
	count = max(count, 1)
	return [4]float64{1, math.Log(rate), verdict / count, math.Log(min(count, longEnough))}
}

// Weigh sets the Heat and Suspicion of a text's tokens.
func Weigh(tokens []Token, calibration probe.Calibration) {
	for _, stretch := range Stretches(tokens) {
		logOdds := 0.0
		for i, sign := range Apportion(stretch) {
			logOdds += calibration.Suspicion[i] * sign
		}
		for i := range stretch {
			stretch[i].Suspicion = float32(math.Exp(min(max(logOdds, -20), 20)))
		}
	}
}

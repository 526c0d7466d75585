package score

import (
	"math"
	"testing"

	"bugmap/probe"
)

func TestAFunctionIsRaisedByItsShareOfUnreadTokens(t *testing.T) {
	tokens := make([]Token, 6)
	for i := range tokens {
		tokens[i].Opens = i%2 == 0
		tokens[i].IsUnread = i >= 3
	}
	Weigh(tokens, probe.Calibration{})
	for i, share := range []float64{0, 0, 0.5, 0.5, 1, 1} {
		if want := float32(math.Exp(share * unreadShortfall)); tokens[i].Suspicion != want {
			t.Errorf("token %d has a suspicion of %v, not %v", i, tokens[i].Suspicion, want)
		}
	}
}

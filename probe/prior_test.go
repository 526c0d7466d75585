package probe

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bugmap/model/cpu"
)

// afterOpening makes bugs in which the faulty line is whichever one follows the call of openFile.
func afterOpening(seed uint64, count int) (examples []Example) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range count {
		codes := []string{"a = load(b)", "b = saveAll(c)", "c = openFile(d)", "d = size(e)", "e = sum(f)"}
		random.Shuffle(len(codes), func(a, b int) { codes[a], codes[b] = codes[b], codes[a] })
		codes = append(codes, "f = rest(g)")
		var e Example
		for i, code := range codes {
			e.Buggy.Lines = append(e.Buggy.Lines, Line{Code: code, Tokens: 1, Before: i, After: len(codes) - 1 - i})
			e.Buggy.Tokens = append(e.Buggy.Tokens, Token{})
			e.Faulty = append(e.Faulty, i > 0 && strings.Contains(codes[i-1], "openFile"))
		}
		e.Buggy.IsUnread = true
		examples = append(examples, e)
	}
	return examples
}

func withPrior(t *testing.T) []byte {
	t.Helper()
	p := untrained(t, Design{Heads: 1, Pooling: PoolMixed}, nil)
	var err error
	p.Prior, err = FitPrior(t.Context(), afterOpening(1, 3000), 1)
	must(t, err)
	p.Calibration.Prior = 1
	file, err := p.Encode()
	must(t, err)
	return file
}

func TestAPriorLearnsFromTheLineAboveAndIsKeptInTheFile(t *testing.T) {
	p, err := Parse(withPrior(t))
	must(t, err)
	examples := afterOpening(2, 20)
	together := scoresOf(t, p, cpu.Reference(), examples)
	for i, e := range examples {
		rates := together[i].Lines
		if !e.Faulty[slices.Index(rates, slices.Max(rates))] {
			t.Errorf("%v for %v", rates, e.Faulty)
		}
		if alone := scoresOf(t, p, cpu.Reference(), examples[i:i+1]); !slices.Equal(alone[0].Lines, rates) {
			t.Errorf("bug %d has %v alone, and %v beside others", i, alone[0].Lines, rates)
		}
	}
}

func TestAPriorsGradientIsThatOfItsLoss(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	p := newPrior()
	for _, values := range [][]float32{p.terms.Values, p.features.Values} {
		for i, value := range noise(random, len(values)) {
			values[i] = value / 10
		}
	}
	e := priorExampleOf(afterOpening(1, 1)[0])
	gradient := newPrior()
	p.addGradient(gradient, e)
	loss := func() float64 { return lineLoss(e.faulty, p.logits(e.lines), make([]float32, len(e.lines))) }
	check := func(value *float32, want float32) {
		const step = 0.01
		*value += step
		above := loss()
		*value -= 2 * step
		below := loss()
		*value += step
		if got := (above - below) / (2 * step); math.Abs(got-float64(want)) > 2e-3 {
			t.Errorf("the slope is %v, and the gradient %v", got, want)
		}
	}
	for i := range p.features.Values {
		check(&p.features.Values[i], gradient.features.Values[i])
	}
	for row := range priorRows {
		for _, term := range e.lines[2].terms {
			i := row*termBuckets + int(term)
			check(&p.terms.Values[i], gradient.terms.Values[i])
		}
	}
}

func TestAProbeWithPartOfAPriorIsRefused(t *testing.T) {
	file := withPrior(t)
	for want, data := range map[string][]byte{
		"has the wrong shape":      bytes.Replace(file, []byte(priorTermsName), []byte("prior.other"), 1),
		"gives a share to a prior": bytes.ReplaceAll(file, []byte(`"prior.`), []byte(`"other.`)),
		"not a calibrated probe":   bytes.Replace(file, []byte(`prior\":1`), []byte(`prior\":2`), 1),
	} {
		if _, err := Parse(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestTermsGoByThePartsOfNamesAndTheKindsOfStrings(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		isSame bool
	}{
		{"x = maxSize(y)", "x = max_size( y )", true},
		{`fail("it is not there")`, `fail('no "such" file, or so')`, true},
		{"x = y + 17", "x = y + 4096", true},
		{"x = y + 1", "x = y + 17", false},
		{"x = size(y)", "x = y(size)", false},
		{`split("")`, `split("\"")`, false},
	} {
		if slices.Equal(termsOf(c.a), termsOf(c.b)) != c.isSame {
			t.Errorf("%s and %s", c.a, c.b)
		}
	}
}

package main

import "math"

const (
	// exponentLimit keeps powers, and their products with activations, clear of denormal numbers.
	exponentLimit = 50
	degree        = 5
)

// exponential is the constants of exp, in the order of exponentTable.
type exponential struct{ floor, log2E, coefficients vectors }

func (e exponential) one() vectors { return e.coefficients.at(0) }

func exponentTable() string {
	splat := func(value float64) [lanes]float64 { return [lanes]float64{value, value, value, value} }
	rows := [][lanes]float64{splat(-exponentLimit), splat(math.Log2E)}
	for k, coefficient := 0, 1.0; k <= degree; k++ {
		rows = append(rows, splat(coefficient))
		coefficient *= math.Ln2 / float64(k+1)
	}
	return table("exponential", rows...)
}

func (r *routine) exponential() exponential {
	v := r.constants("exponential", 2+degree+1)
	return exponential{v.at(0), v.at(1), v[2:]}
}

// exp raises x to at least -exponentLimit in place, and returns new registers with e^x, good to 1e-5. A NaN survives.
// It splits x/ln 2 into a whole part, added to the float's exponent, and a fraction for a Taylor series.
func (r *routine) exp(e exponential, x vectors) vectors {
	fraction, whole, terms := r.vectors(len(x)), r.vectors(len(x)), [2]vectors{r.vectors(len(x)), r.vectors(len(x))}
	r.do(fmax, x, x, e.floor)
	r.do(fmul, fraction, x, e.log2E)
	r.do(fcvtns, whole, fraction)
	r.do(scvtf, terms[0], whole)
	r.do(fsub, fraction, fraction, terms[0])
	power := e.coefficients.at(degree)
	for k := degree - 1; k >= 0; k-- {
		// FMLA overwrites what it adds to, so each coefficient is copied first.
		r.do(orr, terms[k%2], e.coefficients.at(k), e.coefficients.at(k))
		r.do(fmla, terms[k%2], fraction, power)
		power = terms[k%2]
	}
	r.do(shl23, whole, whole)
	r.do(add, power, power, whole)
	return power
}

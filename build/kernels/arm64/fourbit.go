package main

import "slices"

// The routines here are those of the kernel package's fourbit.go, which has the layouts and the same constant.
const groupValues = 32

// valuesAt is where a group's values start.
const valuesAt = panelRow / 2

// fourBitDot multiplies so many rows by a panel of four-bit weights.
func fourBitDot(name string, rows int) *routine {
	r := begin(name, "(out *float32, outStride int, a *byte, aStride int, panel *byte, groups int, units *byte)")
	t, panel, units := r.tile(rows), r.argument("panel"), r.argument("units")
	r.repeat("group", r.argument("groups"), 1, func() {
		r.do(zero, t.sums)
		for pair := range groupValues / 8 {
			r.fourBitSteps(t, panel, pair)
		}
		r.loadEightBytes(t)
		r.do(scvtf, t.sums, t.sums)
		r.line("CBNZ %s, stepped", units)
		r.scaleGroup(t, r.symmetricFactors(t, panel))
		r.line("B scaled")
		r.label("stepped")
		r.scaleGroup(t, r.steppedFactors(t, panel, units))
		r.label("scaled")
		totals := t.a[:panelVectors]
		out, stride := r.argument("out"), r.argument("outStride")
		for sums := range slices.Chunk(t.sums, panelVectors) {
			r.load(totals, out, 0)
			r.do(fadd, sums, sums, totals)
			r.store(sums, out)
			r.line("ADD %s, %s", stride, out)
		}
		r.advance(valuesAt+4*panelRow, panel)
	})
	return r
}

// fourBitSteps takes the two steps that share a row of the panel.
func (r *routine) fourBitSteps(t tile, panel general, pair int) {
	low, high := t.weights.at(0), t.weights.at(1)
	r.loadEightBytes(t)
	for vector := range panelVectors {
		r.line("FMOVQ %d(%s), F%d", valuesAt+pair*panelRow+vector*vectorBytes, panel, low[0])
		r.do(shiftBytesRight4, high, low)
		r.do(shiftBytesLeft4, low, low)
		r.do(shiftBytesRight4, low, low)
		for step := range 2 {
			for row := range t.rows {
				r.do(sdotBy.lane(step), t.sums.at(row*panelVectors+vector), t.weights.at(step), t.a.at(row))
			}
		}
	}
}

func (r *routine) loadEightBytes(t tile) {
	for row, pointer := range t.rows {
		r.line("FMOVD.P 8(%s), F%d", pointer, t.a[row])
	}
}

// factors fills the first register of weights with the scales of one vector of columns, or next with their offsets. It may
// overwrite the second.
type factors func(vector int, offsets bool)

func (r *routine) symmetricFactors(t tile, panel general) factors {
	factor, spare := t.weights.at(0), t.weights.at(1)
	return func(vector int, offsets bool) {
		if offsets {
			r.do(minusEight, spare)
			r.do(fmul, factor, factor, spare)
			return
		}
		r.line("FMOVD %d(%s), F%d", 2*lanes*vector, panel, factor[0])
		r.do(fcvtl, factor, factor)
	}
}

func (r *routine) steppedFactors(t tile, panel, units general) factors {
	factor, steps := t.weights.at(0), t.weights.at(1)
	return func(vector int, offsets bool) {
		col := lanes * vector
		if offsets {
			col += lanes * panelVectors
		}
		r.line("FMOVD %d(%s), F%d", 2*col, units, factor[0])
		r.line("FMOVS %d(%s), F%d", col, panel, steps[0])
		r.do(fcvtl, factor, factor)
		r.do(widenBytes, steps, steps)
		r.do(widenHalves, steps, steps)
		r.do(scvtf, steps, steps)
		r.do(fmul, factor, factor, steps)
	}
}

// scaleGroup multiplies a group's sums by both scales, and adds its offsets times the sums of its activations.
func (r *routine) scaleGroup(t tile, load factors) {
	factor := t.weights.at(0)
	for vector := range panelVectors {
		load(vector, false)
		for row := range t.rows {
			sum := t.sums.at(row*panelVectors + vector)
			r.do(fmulBy.lane(0), sum, sum, t.a.at(row))
			r.do(fmul, sum, sum, factor)
		}
		load(vector, true)
		for row := range t.rows {
			r.do(fmlaBy.lane(1), t.sums.at(row*panelVectors+vector), factor, t.a.at(row))
		}
	}
}

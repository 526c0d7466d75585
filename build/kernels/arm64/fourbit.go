package main

import "slices"

// The routines here are those of the kernel package's fourbit.go, which has the layouts and the same constant.
const groupValues = 32

// fourBitDot multiplies so many rows by a panel of four-bit weights.
func fourBitDot(name string, rows int) *routine {
	r := begin(name, "(out *float32, outStride int, a *byte, aStride int, panel *byte, groups int)")
	t, panel := r.tile(rows), r.argument("panel")
	r.repeat("group", r.argument("groups"), 1, func() {
		r.do(zero, t.sums)
		for pair := range groupValues / 8 {
			r.fourBitSteps(t, panel, pair)
		}
		r.scaleGroup(t, panel)
		totals := t.a[:panelVectors]
		out, stride := r.argument("out"), r.argument("outStride")
		for sums := range slices.Chunk(t.sums, panelVectors) {
			r.load(totals, out, 0)
			r.do(fadd, sums, sums, totals)
			r.store(sums, out)
			r.line("ADD %s, %s", stride, out)
		}
		r.advance(5*panelRow, panel)
	})
	return r
}

// fourBitSteps takes the two steps that share a row of the panel.
func (r *routine) fourBitSteps(t tile, panel general, pair int) {
	low, high := t.weights.at(0), t.weights.at(1)
	r.loadEightBytes(t)
	for vector := range panelVectors {
		r.line("FMOVQ %d(%s), F%d", (1+pair)*panelRow+vector*vectorBytes, panel, low[0])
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

// scaleGroup multiplies a group's sums by both scales, and adds its offsets times the sums of its activations.
func (r *routine) scaleGroup(t tile, panel general) {
	scales, offsets := t.weights.at(0), t.weights.at(1)
	r.loadEightBytes(t)
	r.do(scvtf, t.sums, t.sums)
	for vector := range panelVectors {
		r.line("FMOVD %d(%s), F%d", 8*vector, panel, scales[0])
		r.line("FMOVD %d(%s), F%d", panelRow/2+8*vector, panel, offsets[0])
		r.do(fcvtl, t.weights, t.weights)
		for row := range t.rows {
			sum := t.sums.at(row*panelVectors + vector)
			r.do(fmulBy.lane(0), sum, sum, t.a.at(row))
			r.do(fmul, sum, sum, scales)
			r.do(fmlaBy.lane(1), sum, offsets, t.a.at(row))
		}
	}
}

package main

import "slices"

const (
	// tileRows times panelVectors sums, a register for each row and two for the panel just fill the 32.
	tileRows     = 6
	panelVectors = 4
	panelRow     = panelVectors * vectorBytes

	// int8Signature is for six rows of signed bytes and one panel, laid out as kernel.PackColumn says. Signed bytes
	// have no offset to cancel, so the panel's first row is not read. As the depth is a multiple of kernel.Block,
	// steps is a multiple of 16.
	int8Signature = "(out *float32, outStride int, a *byte, aStride int, rowScales *float32, panel *byte, steps, " +
		"accumulate, ahead int)"
)

// tile is the registers of a product that takes four bytes of each row, and one row of the panel, in a step.
type tile struct {
	rows       []general
	sums       vectors // [row][panelVectors]
	a, weights vectors
}

func (r *routine) tile(rows int) tile {
	t := tile{
		rows:    []general{r.argument("a")},
		sums:    r.zeros(rows * panelVectors),
		a:       r.vectors(tileRows),
		weights: r.vectors(2),
	}
	stride := r.argument("aStride")
	for row := 1; row < rows; row++ {
		t.rows = append(t.rows, r.general())
		r.line("ADD %s, %s, %s", stride, t.rows[row-1], t.rows[row])
	}
	return t
}

// sweep takes one step, or as many as a register has lanes.
func (r *routine) sweep(t tile, panel general, steps int, multiplyAdd instruction) {
	move := map[int]string{1: "FMOVS.P", lanes: "FMOVQ.P"}[steps]
	loadWeights := func(i int) { r.line("FMOVQ %d(%s), F%d", i*vectorBytes, panel, t.weights[i%2]) }
	loadWeights(0)
	for row, pointer := range t.rows {
		r.line("%s %d(%s), F%d", move, 4*steps, pointer, t.a[row])
	}
	for i := range steps * panelVectors {
		// Loading one register ahead spares a core that runs in order the wait.
		if i+1 < steps*panelVectors {
			loadWeights(i + 1)
		}
		for row := range t.rows {
			r.do(
				multiplyAdd.lane(i/panelVectors),
				t.sums.at(row*panelVectors+i%panelVectors),
				t.weights.at(i%2),
				t.a.at(row),
			)
		}
	}
	r.advance(steps*panelRow, panel)
}

// productFloat multiplies six rows of floats by one panel of floats.
func productFloat() *routine {
	r := begin("productFloatNEON", "(out *float32, outStride int, a *float32, aStride int, panel *float32, steps int)")
	t, panel, steps, odd := r.tile(tileRows), r.argument("panel"), r.argument("steps"), r.general()
	r.line("AND $%d, %s, %s", lanes-1, steps, odd)
	r.line("SUB %s, %s", odd, steps)
	r.line("CBZ %s, rest", steps)
	r.repeat("sweep", steps, lanes, func() { r.sweep(t, panel, lanes, fmlaBy) })
	r.label("rest")
	r.line("CBZ %s, store", odd)
	r.repeat("single", odd, 1, func() { r.sweep(t, panel, 1, fmlaBy) })
	r.label("store")
	r.storeRows(t.sums, r.argument("out"), r.argument("outStride"))
	return r
}

func int8Dot(name string, rows int) *routine {
	r := begin(name, int8Signature)
	t, panel := r.tile(rows), r.argument("panel")
	r.advance(2*panelRow, panel)
	r.repeat("sweep", r.argument("steps"), lanes, func() { r.sweep(t, panel, lanes, sdotBy) })
	r.finishRows(t.sums, t.a, r.argument("rowScales"), r.argument("out"))
	return r
}

// productInt8 does without SDOT. It adds the products of two steps in 16 bits, which 2*127*127 just fits, and
// then neighbours in 32. That leaves two sums for each column, so there are registers for two rows at a time.
func productInt8() *routine {
	const passRows, passSteps = 2, 2
	r := begin("productInt8NEON", int8Signature)
	next := r.argument("a")
	stride := r.argument("aStride")
	rowScales := r.argument("rowScales")
	out := r.argument("out")
	rowsLeft := r.general()
	r.line("MOVD $%d, %s", tileRows, rowsLeft)
	r.repeat("pass", rowsLeft, passRows, func() {
		halves := r.zeros(passRows * panelVectors * 2) // [row][panelVectors][first two columns, last two]
		weights, a, products := r.vectors(passSteps*panelVectors), r.vectors(passRows*passSteps), r.vectors(4)
		rows, panel := [passRows]general{r.general(), r.general()}, r.argument("panel")
		for _, row := range rows {
			r.line("MOVD %s, %s", next, row)
			r.line("ADD %s, %s", stride, next)
		}
		r.advance(2*panelRow, panel)
		r.repeat("sweep", r.argument("steps"), passSteps, func() {
			for row, pointer := range rows {
				r.line("VLD2R.P 8(%s), [V%d.S4, V%d.S4]", pointer, a[2*row], a[2*row+1])
			}
			r.load(weights, panel, 0)
			r.advance(passSteps*panelRow, panel)
			low, high := vectors{products[0], products[2]}, vectors{products[1], products[3]}
			for row := range passRows {
				for vector := 0; vector < panelVectors; vector += 2 {
					first, second := weights[vector:][:2], weights[panelVectors+vector:][:2]
					r.do(smull, low, first, a.at(2*row))
					r.do(smull2, high, first, a.at(2*row))
					r.do(smlal, low, second, a.at(2*row+1))
					r.do(smlal2, high, second, a.at(2*row+1))
					r.do(sadalp, halves[2*(row*panelVectors+vector):][:4], products)
				}
			}
		})
		sums := halves[:len(halves)/2]
		for i := range sums {
			r.do(addp, sums.at(i), halves.at(2*i), halves.at(2*i+1))
		}
		r.finishRows(sums, weights, rowScales, out)
	})
	return r
}

// finishRows scales rows of integer sums and writes them, moving both pointers past them. It overwrites five spares.
func (r *routine) finishRows(sums, spare vectors, rowScales, out general) {
	values, rowScale, stride := spare[:panelVectors], spare.at(panelVectors), r.argument("outStride")
	r.load(values, r.argument("panel"), panelRow)
	r.do(scvtf, sums, sums)
	r.do(fmul, sums, sums, values)
	for row := range slices.Chunk(sums, panelVectors) {
		r.line("FMOVS.P 4(%s), F%d", rowScales, rowScale[0])
		r.do(fmulBy.lane(0), row, row, rowScale)
	}
	r.line("CBZ %s, store", r.argument("accumulate"))
	old := r.general()
	r.line("MOVD %s, %s", out, old)
	for row := range slices.Chunk(sums, panelVectors) {
		r.load(values, old, 0)
		r.line("ADD %s, %s", stride, old)
		r.do(fadd, row, row, values)
	}
	r.label("store")
	r.storeRows(sums, out, stride)
}

func (r *routine) storeRows(sums vectors, out, stride general) {
	for row := range slices.Chunk(sums, panelVectors) {
		r.store(row, out)
		r.line("ADD %s, %s", stride, out)
	}
}

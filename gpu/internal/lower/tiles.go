package lower

import (
	"fmt"

	"bugmap/gpu/internal/driver"
	"bugmap/model/tensor"
)

// matrixTile is the tile of a product on cooperative matrices: a grid of subgroups, each with a
// block of matrices, that goes some matrices deep at a step.
type matrixTile struct{ GridRows, GridCols, Rows, Cols, Deep int }

var (
	// wideTile has the most reuse. narrowTile wastes less at the edge of a few hundred columns.
	wideTile   = matrixTile{GridRows: 2, GridCols: 2, Rows: 4, Cols: 4, Deep: 4}
	narrowTile = matrixTile{GridRows: 4, GridCols: 1, Rows: 2, Cols: 6, Deep: 4}
	// smallTile is for subgroups with too few lanes to hold a large block.
	smallTile = matrixTile{GridRows: 2, GridCols: 2, Rows: 2, Cols: 2, Deep: 1}
	// plainTile is the rows and columns of a product on plain arithmetic.
	plainTile = [2]int{128, 64}
	// attentionTile is the queries and keys of a step of attention, in cooperative matrices.
	attentionTile = [2]int{4, 2}
)

// productKernel chooses a kernel, and returns it with the rows and columns of its tile.
func (p *plan) productKernel(out output, gated int) (k driver.Kernel, rows, cols int) {
	m, tile := p.Features.Matrix, wideTile
	switch {
	case m.Subgroup < 16:
		tile = smallTile
	case gated == 0 && out.cols < 1000:
		tile = narrowTile
	}
	subgroups, step := tile.GridRows*tile.GridCols, tile.Deep*m.K/8
	rows, cols = tile.GridRows*tile.Rows*m.M, tile.GridCols*tile.Cols*m.N
	fits := func() bool { return 16*(rows+cols)*(step+1) <= p.Features.SharedBytes }
	if !fits() && tile.Deep > 1 {
		step /= 2
	}
	// Every thread must load the same number of operands, and write whole vec4s.
	if threads := subgroups * m.Subgroup; p.Tier == Coopmat && threads <= driver.LeastThreads &&
		rows*step%threads == 0 && cols*step%threads == 0 && fits() &&
		(out.at|out.stride|out.cols)%4 == 0 {
		return p.cooperative("product_coopmat", subgroups, gated, rows, cols, tile.GridCols, step), rows, cols
	}
	rows, cols = plainTile[0], plainTile[1]
	return p.tiered("product", gated, rows, cols), rows, cols
}

// attentionKernel chooses a kernel, and returns it with the queries of its tile.
func (p *plan) attentionKernel(op tensor.Attention) (k driver.Kernel, queries int, err error) {
	width, m, subgroups := op.HeadWidth(), p.Features.Matrix, attentionTile[0]
	queries, keys := subgroups*m.M, attentionTile[1]*max(m.M, m.N, m.K)
	// The lanes of a query must each get at least eight keys.
	if p.Tier == Coopmat && op.Probabilities.IsZero() && width%16 == 0 &&
		m.Subgroup >= m.M && m.Subgroup/m.M <= keys/8 && subgroups*m.Subgroup <= driver.LeastThreads &&
		16*(2*keys*(width/8+1)+queries*(keys/4+keys/8+2)) <= p.Features.SharedBytes {
		return p.cooperative("attention_coopmat", subgroups, width, queries, keys), queries, nil
	}
	for side := 32; side > 0; side /= 2 {
		if 2*side*16*(blocks(width, 4)+1)+4*side*(side+1) <= p.Features.SharedBytes {
			return kernel("attention", width, side, side), side, nil
		}
	}
	return k, 0, fmt.Errorf("heads of width %d do not fit the device's shared memory", width)
}

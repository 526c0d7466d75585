package lower

import (
	"fmt"
	"math/bits"
	"slices"

	"bugmap/gpu/internal/driver"
	"bugmap/model/tensor"
)

// TileSize is how much of a product one workgroup makes. A larger tile reuses more of what it reads, and needs more
// registers.
type TileSize int

// The sizes.
const (
	UsualTile TileSize = iota
	SmallTile
	LargeTile
)

// TileSizes lists the sizes that a tier has.
func TileSizes(tier Tier) []TileSize {
	if tier == Coopmat {
		return []TileSize{UsualTile, SmallTile}
	}
	return []TileSize{UsualTile, SmallTile, LargeTile}
}

// tile is the rows and columns of products that one workgroup makes.
type tile struct{ rows, cols int }

// matrixTile is the tile of a product on cooperative matrices: a grid of subgroups, each with a
// block of matrices, that goes some matrices deep at a step.
type matrixTile struct{ GridRows, GridCols, Rows, Cols, Deep int }

var (
	// wideMatrices has the most reuse. narrowMatrices wastes less at the edge of a few hundred columns.
	wideMatrices   = matrixTile{GridRows: 2, GridCols: 2, Rows: 4, Cols: 4, Deep: 4}
	narrowMatrices = matrixTile{GridRows: 4, GridCols: 1, Rows: 2, Cols: 6, Deep: 4}
	// smallMatrices is for subgroups with too few lanes or registers to hold a large block.
	smallMatrices = matrixTile{GridRows: 2, GridCols: 2, Rows: 2, Cols: 2, Deep: 2}
	// plainTiles are for products on floats and on integers.
	plainTiles = [...]tile{UsualTile: {128, 64}, SmallTile: {64, 64}, LargeTile: {128, 128}}
	// attentionTile is the queries and keys of a step of attention, in cooperative matrices.
	attentionTile = [2]int{4, 2}
)

// fewRows is the most rows of a product, or queries of a sequence, that the kernels for decoding take. Those for
// reading would spend most of a tile on rows that are not there.
const fewRows = 16

// productKernel chooses a kernel, and returns it with its tile.
func (p *plan) productKernel(pr product) (driver.Kernel, tile) {
	if rows := pr.input.Rows(); rows <= fewRows {
		// Each count of rows is a kernel to compile, so counts are rounded up to 1, 2, 4 or 8.
		t := tile{rows: min(1<<bits.Len(uint(max(rows, 1)-1)), 8), cols: 16}
		if p.Tier == Dot {
			return kernel("product_rows_dot", pr.constants(t)...), t
		}
		return kernel("product_rows", pr.constants(t)...), t
	}
	if p.Tier == Coopmat {
		k, t, fits := p.matrixKernel(pr)
		if fits {
			return k, t
		}
	}
	t := plainTiles[p.Tile]
	if p.Tier == Dot {
		return kernel("product_dot", pr.constants(t)...), t
	}
	return p.tiered("product", pr.constants(t)...), t
}

// constants are those of product.glsl.
func (pr product) constants(t tile) []int {
	return []int{bit(pr.isGated()), int(pr.weights.format), int(pr.upsOrWeights().format), t.rows, t.cols}
}

// matrixKernel gives the kernel on cooperative matrices, and whether it fits the device and the output.
func (p *plan) matrixKernel(pr product) (k driver.Kernel, t tile, fits bool) {
	m, shape := p.Features.Matrix, wideMatrices
	switch {
	case p.Tile == SmallTile || m.Subgroup < 16:
		shape = smallMatrices
	case !pr.isGated() && pr.out.cols < 1000:
		shape = narrowMatrices
	}
	t = tile{rows: shape.GridRows * shape.Rows * m.M, cols: shape.GridCols * shape.Cols * m.N}
	fitsMemory := func(step int) bool { return 16*(t.rows+t.cols)*(step+1) <= p.Features.SharedBytes }
	step := shape.Deep * m.K / 8
	if !fitsMemory(step) {
		step /= 2
	}
	subgroups := shape.GridRows * shape.GridCols
	threads := subgroups * m.Subgroup
	loadsEvenly := t.rows*step%threads == 0 && t.cols*step%threads == 0
	writesWholeVectors := (pr.out.at|pr.out.stride|pr.out.cols)%4 == 0
	fits = threads <= driver.LeastThreads && fitsMemory(step) && loadsEvenly && writesWholeVectors
	return p.cooperative("product_coopmat", subgroups, append(pr.constants(t), shape.GridCols, step)...), t, fits
}

// attentionKernel chooses a kernel, and returns it with the queries of its tile.
func (p *plan) attentionKernel(op tensor.Attention) (k driver.Kernel, queries int, err error) {
	isDecoding := !slices.ContainsFunc(op.Sequences, func(s tensor.Sequence) bool { return s.Queries.Len() > fewRows })
	width, m, subgroups := op.HeadWidth(), p.Features.Matrix, attentionTile[0]
	queries, keys := subgroups*m.M, attentionTile[1]*max(m.M, m.N, m.K)
	// The lanes of a query must each get at least eight keys.
	if p.Tier == Coopmat && !isDecoding && op.Probabilities.IsZero() && width%16 == 0 &&
		m.Subgroup >= m.M && m.Subgroup/m.M <= keys/8 && subgroups*m.Subgroup <= driver.LeastThreads &&
		16*(2*keys*(width/8+1)+queries*(keys/4+keys/8+2)) <= p.Features.SharedBytes {
		return p.cooperative("attention_coopmat", subgroups, width, queries, keys), queries, nil
	}
	for keys = 32; keys > 0; keys /= 2 {
		queries = keys
		if isDecoding {
			// Each query then has a thread for every key.
			queries = min(keys, 4)
		}
		if (queries+keys)*16*(blocks(width, 4)+1)+4*queries*(keys+1) <= p.Features.SharedBytes {
			return kernel("attention", width, queries, keys), queries, nil
		}
	}
	return k, 0, fmt.Errorf("heads of width %d do not fit the device's shared memory", width)
}

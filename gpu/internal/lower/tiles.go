package lower

import (
	"math/bits"

	"bugmap/gpu/internal/driver"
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
	// smallMatrices is for small products, and for subgroups with too few lanes or registers to hold a large block.
	smallMatrices = matrixTile{GridRows: 2, GridCols: 2, Rows: 2, Cols: 2, Deep: 4}
	// plainTiles are for products on floats and on integers.
	plainTiles = [...]tile{UsualTile: {128, 64}, SmallTile: {64, 64}, LargeTile: {128, 128}}
)

// fewRows is the most rows of a product, or queries of a sequence, that the kernels for decoding take. Those for
// reading would spend most of a tile on rows that are not there.
const fewRows = 16

// workgroupFLOPS is about the most that one workgroup reaches on any GPU. A product of so few workgroups that they
// cannot reach the device's rate is cut into small tiles, which are more.
const workgroupFLOPS = 1.2e12

// productKernel chooses a kernel, and returns it with its tile.
func (p *plan) productKernel(pr product) (driver.Kernel, tile) {
	if !pr.input.isStaged {
		return pr.rowsKernel()
	}
	k, t := p.tiledKernel(pr, p.Tile)
	groups := blocks(pr.input.rows.Rows(), t.rows) * blocks(pr.out.cols<<bit(pr.isGated()), t.cols)
	if float64(groups)*workgroupFLOPS < p.FLOPS {
		return p.tiledKernel(pr, SmallTile)
	}
	return k, t
}

func (pr product) rowsKernel() (driver.Kernel, tile) {
	// Each count of rows is a kernel to compile, so counts are rounded up to 1, 2, 4 or 8.
	t := tile{rows: min(1<<bits.Len(uint(max(pr.input.rows.Rows(), 1)-1)), 8), cols: 8}
	threads := 128
	switch {
	case t.rows > 2:
		// More would take too many registers, and too much shared memory.
		t.cols = 4
		threads = 64
	case pr.input.rows.Cols() > 4096:
		threads = 256
	}
	return kernel("product_rows", append(pr.constants(t), threads, threads)...), t
}

func (p *plan) tiledKernel(pr product, size TileSize) (driver.Kernel, tile) {
	if p.Tier == Coopmat {
		k, t, fits := p.matrixKernel(pr, size)
		if fits {
			return k, t
		}
	}
	t := plainTiles[size]
	switch p.Tier {
	case Dot:
		return kernel("product_dot", pr.constants(t)...), t
	case Baseline:
		return kernel("product", append(pr.constants(t), 2)...), t
	}
	step := 8
	if !p.fitsTile(t, step) {
		step /= 2
	}
	return kernel("product_half", append(pr.constants(t), step)...), t
}

// fitsTile reports whether shared memory holds a tile of halves, so many eighths deep.
func (p *plan) fitsTile(t tile, step int) bool {
	return 16*(t.rows+t.cols)*(step+1) <= p.Features.SharedBytes
}

// constants are those of product.glsl.
func (pr product) constants(t tile) []int {
	return []int{bit(pr.isGated()), int(pr.weights.format), int(pr.upsOrWeights().format), t.rows, t.cols}
}

// matrixKernel gives the kernel on cooperative matrices, and whether it fits the device and the output.
func (p *plan) matrixKernel(pr product, size TileSize) (k driver.Kernel, t tile, fits bool) {
	m, shape := p.Features.Matrix, wideMatrices
	switch {
	case size == SmallTile || m.Subgroup < 16:
		shape = smallMatrices
	case !pr.isGated() && pr.out.cols < 1000:
		shape = narrowMatrices
	}
	t = tile{rows: shape.GridRows * shape.Rows * m.M, cols: shape.GridCols * shape.Cols * m.N}
	step := shape.Deep * m.K / 8
	if !p.fitsTile(t, step) {
		step /= 2
	}
	subgroups := shape.GridRows * shape.GridCols
	threads := subgroups * m.Subgroup
	loadsEvenly := t.rows*step%threads == 0 && t.cols*step%threads == 0
	writesWholeVectors := (pr.out.at|pr.out.stride|pr.out.cols)%4 == 0
	fits = threads <= driver.LeastThreads && p.fitsTile(t, step) && loadsEvenly && writesWholeVectors
	return p.cooperative("product_coopmat", subgroups, append(pr.constants(t), shape.GridCols, step)...), t, fits
}

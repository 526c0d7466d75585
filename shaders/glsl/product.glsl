// The interface of both kernels that multiply staged rows by packed weights. A workgroup makes a tile
// of TILE_ROWS by TILE_COLS products. When GATED, the first half of those columns comes from the
// weights and the second from the ups, and the two make half as many outputs.

CONSTANT(0, GATED, 0);
CONSTANT(1, TILE_ROWS, 128);
CONSTANT(2, TILE_COLS, 128);
const uint OUT_COLS = TILE_COLS / (1 + GATED);

// Eight halves a uvec4.
INPUT(2, uvec4, staged);
INPUT(3, uvec4, weights);
INPUT(4, uvec4, ups);
INPUT(5, float, scales);
INPUT(6, float, biases);
PARAMETERS {
    uint firstRow, endRow, cols, depth, firstWeightRow, lastWeightRow, outAt, outStride, biasAt, accumulate;
    float factor;
};

#define TILE_TOP (firstRow + gl_WorkGroupID.y * TILE_ROWS)
#define TILE_LEFT (gl_WorkGroupID.x * OUT_COLS)

// Past an edge the last row is read again, and the result is dropped.
uvec4 loadStaged(uint row, uint eighth) { return staged[min(TILE_TOP + row, endRow - 1) * (depth / 8) + eighth]; }

uvec4 loadWeights(uint col, uint eighth) {
    uint at = min(firstWeightRow + TILE_LEFT + col % OUT_COLS, lastWeightRow) * (depth / 8) + eighth;
    return GATED != 0 && col >= OUT_COLS ? ups[at] : weights[at];
}

// The interface of the kernels that multiply rows by weights. A workgroup makes a tile of
// TILE_ROWS by TILE_COLS products. When GATED, the first half of those columns comes from the
// weights and the second from the ups, and the two make half as many outputs.

CONSTANT(0, GATED, 0);
CONSTANT(1, WEIGHTS_FORMAT, 0);
CONSTANT(2, UPS_FORMAT, 0);
CONSTANT(3, TILE_ROWS, 128);
CONSTANT(4, TILE_COLS, 128);
const uint OUT_COLS = TILE_COLS / (1 + GATED);

INPUT(3, uvec4, weights);
INPUT(4, uvec4, ups);
INPUT(6, float, biases);
PARAMETERS {
    uint firstRow, endRow, cols, depth, firstWeightRow, lastWeightRow, outAt, outStride, biasAt, accumulate;
    float factor;
    uint inAt, inCols, gainAt; // these and epsilon are for the kernel that takes its rows unstaged
    float epsilon;
};

#define TILE_TOP (firstRow + gl_WorkGroupID.y * TILE_ROWS)
#define TILE_LEFT (gl_WorkGroupID.x * OUT_COLS)

// Past an edge the last row is read again, and the result is dropped. The same goes for columns.
uint inputRow(uint row) { return min(TILE_TOP + row, endRow - 1); }

// Column is the row of weights that makes one column of the tile.
struct Column {
    bool isUp;
    uint format, start;
};

Column column(uint col) {
    bool isUp = GATED != 0 && col >= OUT_COLS;
    uint format = isUp ? UPS_FORMAT : WEIGHTS_FORMAT;
    uint row = min(firstWeightRow + TILE_LEFT + col % OUT_COLS, lastWeightRow);
    return Column(isUp, format, row * rowSize(format, depth));
}

uvec4 loadWords(Column c, uint at) { return c.isUp ? ups[c.start + at] : weights[c.start + at]; }

uint loadWord(Column c, uint word) {
    uint at = c.start + word / 4;
    return c.isUp ? ups[at][word % 4] : weights[at][word % 4];
}

vec2 loadScaleAndOffset(Column c, uint group) {
    return scaleAndOffset(c.format, loadWord(c, 4 * valuesSize(c.format, depth) + group));
}

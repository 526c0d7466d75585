// A product of a few rows, as in decoding. Its time goes into reading the weights, so the threads of
// a column share out its depth, and read each weight once, straight into registers.

layout(local_size_x = 256) in;

const uint LANES = 256 / TILE_COLS; // the threads of a column
shared float partials[TILE_ROWS * 256];

float total(uint row, uint col) {
    float sum = 0.0;
    UNROLL for (uint lane = 0; lane < LANES; lane++) sum += partials[row * 256 + col * LANES + lane];
    return sum;
}

void main() {
    Column c = column(THREAD / LANES);
    float sums[TILE_ROWS];
    UNROLL for (uint row = 0; row < TILE_ROWS; row++) sums[row] = 0.0;
    for (uint group = THREAD % LANES; group < depth / GROUP_VALUES; group += LANES) {
        Group b = loadWeightGroup(c, group);
        UNROLL for (uint row = 0; row < TILE_ROWS; row++) sums[row] += multiply(loadStagedGroup(row, group), b);
    }
    UNROLL for (uint row = 0; row < TILE_ROWS; row++) partials[row * 256 + THREAD] = sums[row];
    barrier();

    uint row = THREAD / OUT_COLS, col = THREAD % OUT_COLS;
    if (row < TILE_ROWS) store(row, col, total(row, col), GATED != 0 ? total(row, OUT_COLS + col) : 0.0);
}

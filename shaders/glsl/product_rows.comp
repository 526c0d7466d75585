#version 430
// A product of a few rows, as in decoding. Its time goes into reading the weights and into starting it at
// all. So the threads share out the depth, and read each weight once, straight into registers. And it
// takes its rows as floats and applies their RMSNorm itself, which saves a dispatch to stage them.
#include "common.glsl"
#include "formats.glsl"
#include "product.glsl"
#include "floats.glsl"
#include "store.glsl"

CONSTANT(5, THREADS, 128);
WORKGROUP_SIZE(6);

INPUT(2, vec4, inputs);
INPUT(5, vec4, gains);

// A row has a sum for each column, and then that of its own squares.
const uint ROW_SUMS = TILE_COLS + 1, SUMS = TILE_ROWS * ROW_SUMS;
// The threads' sums are added in two steps, of which the first leaves PARTS.
const uint PARTS = 8, STRIDE = THREADS + PARTS;
shared float partials[SUMS * STRIDE];

float sums[SUMS];

float addDots(float sum, Eight a, Eight b) { return addDot(addDot(sum, a.low, b.low), a.high, b.high); }

void multiply(uint eighth) {
    Eight gain = Eight(vec4(1.0), vec4(1.0));
    if (gainAt != NONE) gain = Eight(gains[gainAt / 4 + 2 * eighth], gains[gainAt / 4 + 2 * eighth + 1]);
    Eight bs[TILE_COLS];
    UNROLL for (uint col = 0; col < TILE_COLS; col++) bs[col] = loadWeights(column(col), eighth);
    UNROLL for (uint row = 0; row < TILE_ROWS; row++) {
        uint at = (inAt + inputRow(row) * inCols) / 4 + 2 * eighth;
        uint first = row * ROW_SUMS;
        Eight a = Eight(inputs[at], inputs[at + 1]);
        sums[first + TILE_COLS] = addDots(sums[first + TILE_COLS], a, a);
        a = Eight(a.low * gain.low, a.high * gain.high);
        UNROLL for (uint col = 0; col < TILE_COLS; col++) sums[first + col] = addDots(sums[first + col], a, bs[col]);
    }
}

float total(uint row, uint col) {
    float sum = 0.0;
    UNROLL for (uint part = 0; part < PARTS; part++) sum += partials[(row * ROW_SUMS + col) * STRIDE + part];
    return sum;
}

void main() {
    UNROLL for (uint i = 0; i < SUMS; i++) sums[i] = 0.0;
    for (uint eighth = THREAD; eighth < inCols / 8; eighth += THREADS) multiply(eighth);
    UNROLL for (uint i = 0; i < SUMS; i++) partials[i * STRIDE + THREAD] = sums[i];
    barrier();

    for (uint item = THREAD; item < SUMS * PARTS; item += THREADS) {
        uint start = item / PARTS * STRIDE + item % PARTS;
        float sum = 0.0;
        UNROLL for (uint thread = 0; thread < THREADS; thread += PARTS) sum += partials[start + thread];
        partials[start] = sum;
    }
    barrier();

    uint row = THREAD / OUT_COLS, col = THREAD % OUT_COLS;
    if (row >= TILE_ROWS) return;
    float rowScale = gainAt == NONE ? 1.0 : inversesqrt(total(row, TILE_COLS) / float(inCols) + epsilon);
    store(row, col, rowScale, total(row, col), GATED != 0 ? total(row, OUT_COLS + col) : 0.0);
}

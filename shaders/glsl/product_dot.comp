#version 450
// A product on integer dot products. 16 by 16 threads each keep a block of sums in registers, and take
// their operands from a tile in shared memory.
#include "common.glsl"
#include "formats.glsl"
#include "product.glsl"
#include "integers.glsl"
#include "store.glsl"

layout(local_size_x = 256) in;

const uint STEP = 2; // groups of depth in a tile
const uint ROWS = TILE_ROWS / 16, COLS = TILE_COLS / 16, LINES = TILE_ROWS + TILE_COLS;
shared Group tile[STEP * LINES]; // for each group of depth, the rows and then the columns

void main() {
    uint x = THREAD % 16, y = THREAD / 16;
    float sums[ROWS * COLS];
    UNROLL for (uint i = 0; i < ROWS * COLS; i++) sums[i] = 0.0;

    for (uint first = 0; first < depth / GROUP_VALUES; first += STEP) {
        for (uint i = THREAD; i < STEP * LINES; i += 256) {
            uint line = i / STEP, k = i % STEP;
            tile[k * LINES + line] = line < TILE_ROWS ? loadStagedGroup(line, first + k) : loadWeightGroup(column(line - TILE_ROWS), first + k);
        }
        barrier();
        for (uint k = 0; k < STEP; k++) {
            Group bs[COLS];
            UNROLL for (uint j = 0; j < COLS; j++) bs[j] = tile[k * LINES + TILE_ROWS + x + 16 * j];
            UNROLL for (uint i = 0; i < ROWS; i++) {
                Group a = tile[k * LINES + y + 16 * i];
                UNROLL for (uint j = 0; j < COLS; j++) sums[i * COLS + j] += multiply(a, bs[j]);
            }
        }
        barrier();
    }

    UNROLL for (uint i = 0; i < ROWS; i++) {
        UNROLL for (uint j = 0; j < OUT_COLS / 16; j++) {
            store(y + 16 * i, x + 16 * j, scales[inputRow(y + 16 * i)], sums[i * COLS + j], sums[i * COLS + j + GATED * COLS / 2]);
        }
    }
}

#version 430
// A product on plain arithmetic. 16 by 16 threads each keep a block of sums in registers, and take
// their operands from tiles in shared memory.
#include "common.glsl"
#include "formats.glsl"
#include "product.glsl"
#include "halves.glsl"
#include "store.glsl"

layout(local_size_x = 256) in;

#ifdef HALF
#define QUAD f16vec4
const uint STEP = 4; // eighths of depth in a tile
#else
#define QUAD vec4
const uint STEP = 2;
#endif

const uint ROWS = TILE_ROWS / 16, COLS = TILE_COLS / 16;
const uint STRIDE = 2 * STEP + 1; // odd, against bank conflicts
shared QUAD tile[(TILE_ROWS + TILE_COLS) * STRIDE]; // the rows, then the columns

void main() {
    uint x = THREAD % 16, y = THREAD / 16;
    float sums[ROWS * COLS];
    UNROLL for (uint i = 0; i < ROWS * COLS; i++) sums[i] = 0.0;

    for (uint eighth = 0; eighth < depth / 8; eighth += STEP) {
        for (uint i = THREAD; i < (TILE_ROWS + TILE_COLS) * STEP; i += 256) {
            uint line = i / STEP, at = line * STRIDE + 2 * (i % STEP);
            uvec4 eight = line < TILE_ROWS ? loadStaged(line, eighth + i % STEP) : loadWeights(line - TILE_ROWS, eighth + i % STEP);
            tile[at] = QUAD(unpackHalves(eight.xy));
            tile[at + 1] = QUAD(unpackHalves(eight.zw));
        }
        barrier();
        for (uint k = 0; k < 2 * STEP; k++) {
            vec4 bs[COLS];
            UNROLL for (uint j = 0; j < COLS; j++) bs[j] = vec4(tile[(TILE_ROWS + x + 16 * j) * STRIDE + k]);
            UNROLL for (uint i = 0; i < ROWS; i++) {
                vec4 a = vec4(tile[(y + 16 * i) * STRIDE + k]);
                UNROLL for (uint j = 0; j < COLS; j++) {
                    sums[i * COLS + j] = fma(a.w, bs[j].w, fma(a.z, bs[j].z, fma(a.y, bs[j].y, fma(a.x, bs[j].x, sums[i * COLS + j]))));
                }
            }
        }
        barrier();
    }

    UNROLL for (uint i = 0; i < ROWS; i++) {
        UNROLL for (uint j = 0; j < OUT_COLS / 16; j++) {
            store(y + 16 * i, x + 16 * j, sums[i * COLS + j], sums[i * COLS + j + GATED * COLS / 2]);
        }
    }
}

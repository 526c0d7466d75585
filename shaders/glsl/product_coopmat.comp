#version 450
// A product on cooperative matrices, for outputs whose rows are whole vec4s. Subgroups form a grid
// over the tile. The next step's operands travel to registers while this step's are multiplied.
#include "common.glsl"
#include "coopmat.glsl"
#include "formats.glsl"
#include "product.glsl"
#include "floats.glsl"
#include "halves.glsl"

CONSTANT(5, GRID_COLS, 2);
CONSTANT(6, STEP, 4); // eighths of depth in a tile

OUTPUT(0, vec4, outputs);

const uint GRID_ROWS = THREADS / SUBGROUP / GRID_COLS;
const uint ROWS = TILE_ROWS / GRID_ROWS / M, COLS = TILE_COLS / GRID_COLS / N; // matrices a subgroup
const uint ROW_LOADS = TILE_ROWS * STEP / THREADS, LOADS = ROW_LOADS + TILE_COLS * STEP / THREADS;
const uint STRIDE = STEP + 1; // odd, against bank conflicts
shared uvec4 tile[(TILE_ROWS + TILE_COLS) * STRIDE]; // the rows, then the columns; at the end, sums

uvec4 next[LOADS];

void fetch(uint eighth) {
    UNROLL for (uint i = 0; i < LOADS; i++) {
        uint line = (i * THREADS + THREAD) / STEP, at = eighth + THREAD % STEP;
        next[i] = i < ROW_LOADS ? loadStaged(line, at) : loadHalfWeights(line - TILE_ROWS, at);
    }
}

// finish writes one matrix of outputs, whose sums (and when GATED, ups) lie in tile at scratch.
void finish(uint scratch, uint top, uint left) {
    UNROLL for (uint first = 0; first < M * N / 4; first += SUBGROUP) {
        uint i = first + LANE, row = top + i / (N / 4), col = left + 4 * (i % (N / 4));
        if (i < M * N / 4 && row < endRow && col < cols) {
            float scale = factor * scales[row];
            vec4 value = scale * uintBitsToFloat(tile[scratch + i]);
            if (GATED != 0) value = SILU(value) * scale * uintBitsToFloat(tile[scratch + M * N / 4 + i]);
            if (biasAt != NONE) UNROLL for (uint c = 0; c < 4; c++) value[c] += biases[biasAt + col + c];
            uint at = (outAt + row * outStride + col) / 4;
            outputs[at] = accumulate != 0 ? outputs[at] + value : value;
        }
    }
}

void main() {
    uint top = gl_SubgroupID / GRID_COLS * ROWS * M, left = gl_SubgroupID % GRID_COLS * N;
    SUMS sums[ROWS * COLS];
    UNROLL for (uint i = 0; i < ROWS * COLS; i++) sums[i] = SUMS(0.0);

    fetch(0);
    for (uint eighth = STEP; eighth <= depth / 8; eighth += STEP) {
        UNROLL for (uint i = 0; i < LOADS; i++) tile[(i * THREADS + THREAD) / STEP * STRIDE + THREAD % STEP] = next[i];
        barrier();
        if (eighth < depth / 8) fetch(eighth);
        UNROLL for (uint k = 0; k < STEP; k += K / 8) {
            LEFT as[ROWS];
            UNROLL for (uint i = 0; i < ROWS; i++) coopMatLoad(as[i], tile, (top + i * M) * STRIDE + k, STRIDE, BY_ROWS);
            UNROLL for (uint j = 0; j < COLS; j++) {
                // A subgroup's columns are spread out, so that it holds each gate together with its up.
                RIGHT b;
                coopMatLoad(b, tile, (TILE_ROWS + left + j * GRID_COLS * N) * STRIDE + k, STRIDE, BY_COLS);
                UNROLL for (uint i = 0; i < ROWS; i++) sums[i * COLS + j] = coopMatMulAdd(as[i], b, sums[i * COLS + j]);
            }
        }
        barrier();
    }

    // Which lane holds which sum is the driver's secret, so they are read back through shared memory.
    uint scratch = gl_SubgroupID * M * N / 2;
    UNROLL for (uint i = 0; i < ROWS; i++) {
        UNROLL for (uint j = 0; j < COLS / (1 + GATED); j++) {
            coopMatStore(sums[i * COLS + j], tile, scratch, N / 4, BY_ROWS);
            if (GATED != 0) coopMatStore(sums[i * COLS + j + GATED * COLS / 2], tile, scratch + M * N / 4, N / 4, BY_ROWS);
            syncSubgroup();
            finish(scratch, TILE_TOP + top + i * M, TILE_LEFT + left + j * GRID_COLS * N);
            syncSubgroup();
        }
    }
}

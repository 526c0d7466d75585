// A product on plain arithmetic. 16 by 16 threads each keep a block of sums in registers, and take
// their operands from a tile in shared memory. The next step's travel to registers meanwhile.
//
// The shader says how it multiplies: the tile holds eight values as PARTS of type VECTOR, and a sum over one
// step is a PARTIAL.

layout(local_size_x = 256) in;

CONSTANT(5, STEP, 4); // eighths of depth in a tile

const uint VECTORS = STEP * PARTS;
const uint ROWS = TILE_ROWS / 16, COLS = TILE_COLS / 16, LINES = TILE_ROWS + TILE_COLS;
const uint LOADS = (LINES * STEP + 255) / 256;
const uint STRIDE = VECTORS + 1; // odd, against bank conflicts
shared VECTOR tile[LINES * STRIDE]; // the rows, then the columns

uvec4 next[LOADS];

uint lineOf(uint load) { return load * (256 / STEP) + THREAD / STEP; }

void fetch(uint eighth) {
    UNROLL for (uint i = 0; i < LOADS; i++) {
        uint line = lineOf(i), at = eighth + THREAD % STEP;
        if (line < LINES) next[i] = line < TILE_ROWS ? loadStaged(line, at) : loadHalfWeights(line - TILE_ROWS, at);
    }
}

void fillTile() {
    UNROLL for (uint i = 0; i < LOADS; i++) {
        if (lineOf(i) >= LINES) continue;
        uint at = lineOf(i) * STRIDE + THREAD % STEP * PARTS;
        UNROLL for (uint part = 0; part < PARTS; part++) tile[at + part] = partOf(next[i], part);
    }
}

void main() {
    uint x = THREAD % 16, y = THREAD / 16;
    float sums[ROWS * COLS];
    UNROLL for (uint i = 0; i < ROWS * COLS; i++) sums[i] = 0.0;

    fetch(0);
    for (uint eighth = STEP; eighth <= depth / 8; eighth += STEP) {
        fillTile();
        barrier();
        if (eighth < depth / 8) fetch(eighth);
        PARTIAL partials[ROWS * COLS];
        UNROLL for (uint i = 0; i < ROWS * COLS; i++) partials[i] = beginStep(sums[i]);
        UNROLL for (uint k = 0; k < VECTORS; k++) {
            VECTOR bs[COLS];
            UNROLL for (uint j = 0; j < COLS; j++) bs[j] = tile[(TILE_ROWS + x + 16 * j) * STRIDE + k];
            UNROLL for (uint i = 0; i < ROWS; i++) {
                VECTOR a = tile[(y + 16 * i) * STRIDE + k];
                UNROLL for (uint j = 0; j < COLS; j++) partials[i * COLS + j] = addProducts(partials[i * COLS + j], a, bs[j]);
            }
        }
        UNROLL for (uint i = 0; i < ROWS * COLS; i++) sums[i] = endStep(sums[i], partials[i]);
        barrier();
    }

    UNROLL for (uint i = 0; i < ROWS; i++) {
        float rowScale = scales[inputRow(y + 16 * i)];
        UNROLL for (uint j = 0; j < OUT_COLS / 16; j++) {
            store(y + 16 * i, x + 16 * j, rowScale, sums[i * COLS + j], sums[i * COLS + j + GATED * COLS / 2]);
        }
    }
}

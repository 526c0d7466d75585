#version 430
// Attention on plain arithmetic, for heads of any width. Queries go in blocks of four, and a vec4 has one
// number for each. The threads of a block share out the keys for the scores, and then the columns for the output.
#include "common.glsl"
#include "attention.glsl"

layout(local_size_x = 128) in;
OUTPUT(0, float, outputs);
OUTPUT(1, float, probabilities);
INPUT(2, float, qs);
INPUT(3, float, ks);
INPUT(4, float, vs);

const uint BLOCKS = QUERIES / 4, LANES = 128 / BLOCKS, QUADS = (WIDTH + 3) / 4, STRIDE = QUADS + 1;
const uint MY_KEYS = (KEYS + LANES - 1) / LANES, MY_QUADS = (QUADS + LANES - 1) / LANES;
const uint KEY_LANES = LANES < KEYS ? LANES : KEYS; // those that have a key
shared vec4 queryTile[QUERIES * STRIDE], keyTile[KEYS * STRIDE]; // the keys, and then their values
shared vec4 powers[BLOCKS * (KEYS + 1)];
shared vec4 byThread[128]; // each thread's highest score; at the end, its total

#define LOAD_TILE(target, lines, source, start) \
    UNROLL for (uint base = 0; base < lines * QUADS; base += 128) { \
        uint line = (base + THREAD) / QUADS, col = (base + THREAD) % QUADS * 4; \
        uvec4 cols = col + uvec4(0, 1, 2, 3), at = start + (WIDTH % 4 == 0 ? cols : min(cols, WIDTH - 1)); \
        vec4 loaded = mix(vec4(0.0), vec4(source[at.x], source[at.y], source[at.z], source[at.w]), lessThan(cols, uvec4(WIDTH))); \
        if (line < lines) target[line * STRIDE + col / 4] = loaded; \
    }

uint probabilityAt(Tile tile, uint query, uint key) { return probabilitiesAt + queryStart(tile, query) / WIDTH * probabilityCols + key; }

void storeScore(Tile tile, uint query, uint key, float score) {
    if (query < tile.queries && key < visibleKeys(tile, query)) probabilities[probabilityAt(tile, query, key)] = score;
}

// finishProbabilities turns into probabilities the very scores that this thread stored.
void finishProbabilities(Tile tile, uint query, uint lane, float highest, float total) {
    for (uint key = lane; query < tile.queries && key < probabilityCols; key += KEY_LANES) {
        uint at = probabilityAt(tile, query, key);
        probabilities[at] = key < visibleKeys(tile, query) ? exp(probabilities[at] - highest) / total : 0.0;
    }
}

void storeOutput(Tile tile, uint query, uint col, vec4 values) {
    if (query >= tile.queries) return;
    uint at = outAt + queryStart(tile, query) + col;
    if (col < WIDTH) outputs[at] = values.x;
    if (col + 1 < WIDTH) outputs[at + 1] = values.y;
    if (col + 2 < WIDTH) outputs[at + 2] = values.z;
    if (col + 3 < WIDTH) outputs[at + 3] = values.w;
}

// FOR_FOUR spells a statement out for each query of a block. Drivers keep a vector out of registers if a loop indexes it.
#define FOR_FOUR(statement) { const uint i = 0; statement; } { const uint i = 1; statement; } { const uint i = 2; statement; } { const uint i = 3; statement; }

void main() {
    if (GROUP >= groups) return;
    Tile tile = myTile();
    uint block = THREAD / LANES, lane = THREAD % LANES, top = 4 * block;
    uvec4 visible = visibleToFour(tile, top);
    bool hasKeys = lane < KEYS, keepsProbabilities = hasKeys && probabilitiesAt != NONE;
    LOAD_TILE(queryTile, QUERIES, qs, qAt + queryStart(tile, line))

    vec4 highest = vec4(LOWEST), total = vec4(0.0), mixed[4 * MY_QUADS];
    UNROLL for (uint i = 0; i < 4 * MY_QUADS; i++) mixed[i] = vec4(0.0);

    for (uint first = 0; first < visibleKeys(tile, QUERIES); first += KEYS) {
        LOAD_TILE(keyTile, KEYS, ks, kAt + keyStart(tile, first + line))
        barrier();
        vec4 scores[MY_KEYS];
        UNROLL for (uint j = 0; j < MY_KEYS; j++) scores[j] = vec4(0.0);
        for (uint quad = 0; quad < QUADS; quad++) {
            vec4 queries[4];
            FOR_FOUR(queries[i] = queryTile[(top + i) * STRIDE + quad])
            UNROLL for (uint j = 0; j < MY_KEYS; j++) {
                vec4 key = keyTile[(lane + j * LANES) % KEYS * STRIDE + quad], sums = scores[j];
                FOR_FOUR(sums[i] = addDot(sums[i], queries[i], key))
                scores[j] = sums;
            }
        }
        vec4 earlier = highest;
        UNROLL for (uint j = 0; j < MY_KEYS; j++) {
            uint key = first + lane + j * LANES;
            vec4 scaled = mix(vec4(LOWEST), scores[j] * scale, lessThan(uvec4(hasKeys ? key : NONE), visible));
            if (keepsProbabilities) {
                FOR_FOUR(storeScore(tile, top + i, key, scaled[i]))
            }
            scores[j] = scaled;
            highest = max(highest, scaled);
        }
        byThread[THREAD] = highest;
        barrier();

        LOAD_TILE(keyTile, KEYS, vs, vAt + keyStart(tile, first + line))
        UNROLL for (uint other = 0; other < KEY_LANES; other++) highest = max(highest, byThread[block * LANES + other]);
        vec4 shrink = exp(earlier - highest);
        total *= shrink;
        UNROLL for (uint j = 0; j < MY_KEYS; j++) {
            vec4 power = exp(scores[j] - highest);
            total += power;
            if (hasKeys) powers[block * (KEYS + 1) + lane + j * LANES] = power;
        }
        barrier();

        UNROLL for (uint c = 0; c < MY_QUADS; c++) {
            FOR_FOUR(mixed[4 * c + i] *= shrink[i])
        }
        for (uint key = 0; key < KEYS; key++) {
            vec4 power = powers[block * (KEYS + 1) + key];
            UNROLL for (uint c = 0; c < MY_QUADS; c++) {
                vec4 value = keyTile[key * STRIDE + (lane + c * LANES) % QUADS];
                FOR_FOUR(mixed[4 * c + i] += power[i] * value)
            }
        }
        barrier();
    }

    byThread[THREAD] = total;
    barrier();
    total = vec4(0.0);
    UNROLL for (uint other = 0; other < KEY_LANES; other++) total += byThread[block * LANES + other];
    UNROLL for (uint c = 0; c < MY_QUADS; c++) {
        FOR_FOUR(storeOutput(tile, top + i, 4 * (lane + c * LANES), mixed[4 * c + i] / total[i]))
    }
    if (keepsProbabilities) {
        FOR_FOUR(finishProbabilities(tile, top + i, lane, highest[i], total[i]))
    }
}

#version 430
// Attention on plain arithmetic, for heads of any width. The threads of one query share out the keys
// for the scores, and then the columns for the output.
#include "common.glsl"
#include "attention.glsl"

layout(local_size_x = 128) in;
OUTPUT(0, float, outputs);
OUTPUT(1, float, probabilities);
INPUT(2, float, qs);
INPUT(3, float, ks);
INPUT(4, float, vs);

const uint LANES = 128 / QUERIES, QUADS = (WIDTH + 3) / 4, STRIDE = QUADS + 1;
const uint MY_KEYS = (KEYS + LANES - 1) / LANES, MY_QUADS = (QUADS + LANES - 1) / LANES;
shared vec4 queryTile[QUERIES * STRIDE], keyTile[KEYS * STRIDE]; // the keys, and then their values
shared float scores[QUERIES * (KEYS + 1)];

#define LOAD_TILE(target, lines, source, start) \
    for (uint i = THREAD; i < lines * QUADS; i += 128) { \
        uint line = i / QUADS, col = 4 * (i % QUADS), at = start + col; \
        target[line * STRIDE + i % QUADS] = vec4(source[at], col + 1 < WIDTH ? source[at + 1] : 0.0, \
            col + 2 < WIDTH ? source[at + 2] : 0.0, col + 3 < WIDTH ? source[at + 3] : 0.0); \
    }

void main() {
    if (GROUP >= groups) return;
    Tile tile = myTile();
    uint query = THREAD / LANES, lane = THREAD % LANES, visible = visibleKeys(tile, query);
    bool keepsProbabilities = probabilitiesAt != NONE && query < tile.queries;
    uint myProbabilities = probabilitiesAt + queryStart(tile, query) / WIDTH * probabilityCols;
    LOAD_TILE(queryTile, QUERIES, qs, qAt + queryStart(tile, line))

    float highest = LOWEST, total = 0.0;
    vec4 mixed[MY_QUADS];
    UNROLL for (uint c = 0; c < MY_QUADS; c++) mixed[c] = vec4(0.0);

    for (uint first = 0; first < visibleKeys(tile, QUERIES); first += KEYS) {
        LOAD_TILE(keyTile, KEYS, ks, kAt + keyStart(tile, first + line))
        barrier();
        float dots[MY_KEYS];
        UNROLL for (uint j = 0; j < MY_KEYS; j++) dots[j] = 0.0;
        for (uint quad = 0; quad < QUADS; quad++) {
            vec4 q = queryTile[query * STRIDE + quad];
            UNROLL for (uint j = 0; j < MY_KEYS; j++) dots[j] += dot(q, keyTile[(lane + j * LANES) % KEYS * STRIDE + quad]);
        }
        UNROLL for (uint j = 0; j < MY_KEYS; j++) {
            uint key = lane + j * LANES;
            if (key < KEYS) scores[query * (KEYS + 1) + key] = first + key < visible ? dots[j] * scale : LOWEST;
            if (key < KEYS && keepsProbabilities && first + key < visible) probabilities[myProbabilities + first + key] = dots[j] * scale;
        }
        barrier();
        LOAD_TILE(keyTile, KEYS, vs, vAt + keyStart(tile, first + line))
        barrier();

        float earlier = highest;
        for (uint key = 0; key < KEYS; key++) highest = max(highest, scores[query * (KEYS + 1) + key]);
        float shrink = exp(earlier - highest);
        total *= shrink;
        UNROLL for (uint c = 0; c < MY_QUADS; c++) mixed[c] *= shrink;
        for (uint key = 0; key < KEYS; key++) {
            float power = exp(scores[query * (KEYS + 1) + key] - highest);
            total += power;
            UNROLL for (uint c = 0; c < MY_QUADS; c++) mixed[c] += power * keyTile[key * STRIDE + (lane + c * LANES) % QUADS];
        }
        barrier();
    }

    UNROLL for (uint c = 0; c < MY_QUADS; c++) {
        UNROLL for (uint i = 0; i < 4; i++) {
            uint col = 4 * (lane + c * LANES) + i;
            if (query < tile.queries && col < WIDTH) outputs[outAt + queryStart(tile, query) + col] = mixed[c][i] / total;
        }
    }
    // Each thread turns into probabilities the very scores that it stored.
    for (uint key = lane; keepsProbabilities && lane < KEYS && key < probabilityCols; key += min(LANES, KEYS)) {
        probabilities[myProbabilities + key] = key < visible ? exp(probabilities[myProbabilities + key] - highest) / total : 0.0;
    }
}

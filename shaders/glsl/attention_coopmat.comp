#version 450
// Attention on cooperative matrices, for heads that are whole matrices wide. Each subgroup owns M
// queries, and keeps them and their output in registers. The softmax goes through shared memory,
// where the lanes of one query share out its keys.
#include "common.glsl"
#include "coopmat.glsl"
#include "attention.glsl"

OUTPUT(0, vec4, outputs);
INPUT(2, vec4, qs);
INPUT(3, vec4, ks);
INPUT(4, vec4, vs);

const uint LANES = SUBGROUP / M, MY_EIGHTHS = KEYS / 8 / LANES, EIGHTHS = WIDTH / 8;
const uint LOADS = (KEYS * EIGHTHS + THREADS - 1) / THREADS;
// Strides are odd, against bank conflicts. QUERIES is at most 2 * KEYS, so that they fit in halves.
const uint STRIDE = EIGHTHS + 1, SCORE_STRIDE = KEYS / 4 + 1, POWER_STRIDE = KEYS / 8 + 1;
shared uvec4 halves[2 * KEYS * STRIDE]; // at first the queries; then the keys, and their values
shared vec4 scores[QUERIES * SCORE_STRIDE];
shared uvec4 powers[QUERIES * POWER_STRIDE];

uvec4 pack(vec4 low, vec4 high) { return uvec4(packHalf2x16(low.xy), packHalf2x16(low.zw), packHalf2x16(high.xy), packHalf2x16(high.zw)); }

uvec4 nextKeys[LOADS], nextValues[LOADS];

void fetch(Tile tile, uint first) {
    UNROLL for (uint i = 0; i < LOADS; i++) {
        uint item = i * THREADS + THREAD, at = keyStart(tile, first + item / EIGHTHS) / 4 + 2 * (item % EIGHTHS);
        nextKeys[i] = pack(ks[kAt / 4 + at], ks[kAt / 4 + at + 1]);
        nextValues[i] = pack(vs[vAt / 4 + at], vs[vAt / 4 + at + 1]);
    }
}

// byQuery spreads one number a query over a matrix, as the layout of a matrix's lanes is unknown.
SUMS byQuery(float value, uint top, uint query, uint lane) {
    syncSubgroup();
    for (uint quad = lane; quad < N / 4; quad += LANES) scores[query * SCORE_STRIDE + quad] = vec4(value);
    syncSubgroup();
    SUMS spread;
    coopMatLoad(spread, scores, top * SCORE_STRIDE, SCORE_STRIDE, BY_ROWS);
    return spread;
}

void main() {
    if (GROUP >= groups) return;
    Tile tile = myTile();
    uint top = gl_SubgroupID * M, query = top + LANE % M, lane = LANE / M, visible = visibleKeys(tile, query);

    fetch(tile, 0);
    for (uint i = THREAD; i < QUERIES * EIGHTHS; i += THREADS) {
        uint at = (qAt + queryStart(tile, i / EIGHTHS)) / 4 + 2 * (i % EIGHTHS);
        halves[i / EIGHTHS * STRIDE + i % EIGHTHS] = pack(qs[at] * scale, qs[at + 1] * scale);
    }
    barrier();
    LEFT queries[WIDTH / K];
    UNROLL for (uint k = 0; k < WIDTH / K; k++) coopMatLoad(queries[k], halves, top * STRIDE + k * K / 8, STRIDE, BY_ROWS);
    SUMS mixed[WIDTH / N];
    UNROLL for (uint c = 0; c < WIDTH / N; c++) mixed[c] = SUMS(0.0);
    float highest = LOWEST, total = 0.0;

    for (uint first = 0; first < visibleKeys(tile, QUERIES); first += KEYS) {
        barrier();
        UNROLL for (uint i = 0; i < LOADS; i++) {
            uint item = i * THREADS + THREAD, at = item / EIGHTHS * STRIDE + item % EIGHTHS;
            if (item < KEYS * EIGHTHS) {
                halves[at] = nextKeys[i];
                halves[KEYS * STRIDE + at] = nextValues[i];
            }
        }
        barrier();
        if (first + KEYS < visibleKeys(tile, QUERIES)) fetch(tile, first + KEYS);

        UNROLL for (uint key = 0; key < KEYS; key += N) {
            SUMS dots = SUMS(0.0);
            UNROLL for (uint k = 0; k < WIDTH / K; k++) {
                RIGHT keys;
                coopMatLoad(keys, halves, key * STRIDE + k * K / 8, STRIDE, BY_COLS);
                dots = coopMatMulAdd(queries[k], keys, dots);
            }
            coopMatStore(dots, scores, top * SCORE_STRIDE + key / 4, SCORE_STRIDE, BY_ROWS);
        }
        syncSubgroup();

        vec4 mine[2 * MY_EIGHTHS];
        float earlier = highest;
        UNROLL for (uint i = 0; i < 2 * MY_EIGHTHS; i++) {
            uint quad = 2 * MY_EIGHTHS * lane + i;
            mine[i] = mix(vec4(LOWEST), scores[query * SCORE_STRIDE + quad], lessThan(first + 4 * quad + uvec4(0, 1, 2, 3), uvec4(visible)));
            highest = max(highest, max(max(mine[i].x, mine[i].y), max(mine[i].z, mine[i].w)));
        }
        UNROLL for (uint gap = M; gap < SUBGROUP; gap *= 2) highest = max(highest, subgroupShuffleXor(highest, gap));
        float shrink = exp(earlier - highest);
        total *= shrink;
        UNROLL for (uint i = 0; i < MY_EIGHTHS; i++) {
            vec4 low = exp(mine[2 * i] - highest), high = exp(mine[2 * i + 1] - highest);
            total += dot(low + high, vec4(1.0));
            powers[query * POWER_STRIDE + MY_EIGHTHS * lane + i] = pack(low, high);
        }

        SUMS shrinks = byQuery(shrink, top, query, lane);
        UNROLL for (uint c = 0; c < WIDTH / N; c++) mixed[c] *= shrinks;
        UNROLL for (uint key = 0; key < KEYS; key += K) {
            LEFT weights;
            coopMatLoad(weights, powers, top * POWER_STRIDE + key / 8, POWER_STRIDE, BY_ROWS);
            UNROLL for (uint c = 0; c < WIDTH / N; c++) {
                RIGHT values;
                coopMatLoad(values, halves, (KEYS + key) * STRIDE + c * N / 8, STRIDE, BY_ROWS);
                mixed[c] = coopMatMulAdd(weights, values, mixed[c]);
            }
        }
    }

    UNROLL for (uint gap = M; gap < SUBGROUP; gap *= 2) total += subgroupShuffleXor(total, gap);
    UNROLL for (uint c = 0; c < WIDTH / N; c++) {
        syncSubgroup();
        coopMatStore(mixed[c], scores, top * SCORE_STRIDE, SCORE_STRIDE, BY_ROWS);
        syncSubgroup();
        for (uint quad = lane; quad < N / 4 && query < tile.queries; quad += LANES) {
            outputs[(outAt + queryStart(tile, query) + c * N) / 4 + quad] = scores[query * SCORE_STRIDE + quad] / total;
        }
    }
}

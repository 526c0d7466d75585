#version 430
// Attention of a few queries, as in decoding, for heads that are whole vec4s wide. Its time goes into waiting for
// keys and values, so a step loads many at once, straight into registers. The threads form teams, with a thread
// for every four columns. Each team has a share of the keys, and a running softmax of its own.
#include "common.glsl"
#include "attention.glsl"

const uint THREADS = 256;
layout(local_size_x = 256) in;
OUTPUT(0, vec4, outputs);
INPUT(2, vec4, qs);
INPUT(3, vec4, ks);
INPUT(4, vec4, vs);

const uint QUADS = WIDTH / 4, TEAMS = THREADS / QUADS, TEAM_KEYS = KEYS / TEAMS;
const uint STRIDE = QUADS + 1; // odd, against bank conflicts
shared float scoreParts[KEYS * STRIDE], scores[KEYS];
shared vec4 teamsMixed[THREADS];
shared vec2 teamsSoftmax[TEAMS]; // the highest score, and the total

// addUpScores turns each key's parts into its score. Only so many keys of this step are visible.
void addUpScores(int visible) {
    barrier();
    for (uint key = THREAD; key < KEYS; key += THREADS) {
        float score = 0.0;
        UNROLL for (uint quad = 0; quad < QUADS; quad++) score += scoreParts[key * STRIDE + quad];
        scores[key] = int(key) < visible ? score : LOWEST;
    }
    barrier();
}

// joinTeams gives four columns of the output. A team that saw no key has the lowest score, and so no weight.
vec4 joinTeams(uint quad) {
    float highest = LOWEST, total = 0.0;
    UNROLL for (uint team = 0; team < TEAMS; team++) highest = max(highest, teamsSoftmax[team].x);
    vec4 mixed = vec4(0.0);
    UNROLL for (uint team = 0; team < TEAMS; team++) {
        float shrink = exp(teamsSoftmax[team].x - highest);
        total += shrink * teamsSoftmax[team].y;
        mixed += shrink * teamsMixed[team * QUADS + quad];
    }
    return mixed / total;
}

void main() {
    if (GROUP >= groups) return;
    Tile tile = myTile();
    uint team = THREAD / QUADS, quad = THREAD % QUADS;
    float highest[QUERIES], total[QUERIES];
    vec4 queries[QUERIES], mixed[QUERIES];
    UNROLL for (uint query = 0; query < QUERIES; query++) {
        queries[query] = scale * qs[(qAt + queryStart(tile, query)) / 4 + quad];
        highest[query] = LOWEST;
        total[query] = 0.0;
        mixed[query] = vec4(0.0);
    }

    for (uint first = 0; first < visibleKeys(tile, QUERIES); first += KEYS) {
        vec4 keys[TEAM_KEYS], values[TEAM_KEYS];
        UNROLL for (uint i = 0; i < TEAM_KEYS; i++) {
            uint at = keyStart(tile, first + i * TEAMS + team) / 4 + quad;
            keys[i] = ks[kAt / 4 + at];
            values[i] = vs[vAt / 4 + at];
        }
        UNROLL for (uint query = 0; query < QUERIES; query++) {
            UNROLL for (uint i = 0; i < TEAM_KEYS; i++) scoreParts[(i * TEAMS + team) * STRIDE + quad] = dot(queries[query], keys[i]);
            addUpScores(int(visibleKeys(tile, query) - first));
            float earlier = highest[query];
            UNROLL for (uint i = 0; i < TEAM_KEYS; i++) highest[query] = max(highest[query], scores[i * TEAMS + team]);
            float shrink = exp(earlier - highest[query]);
            total[query] *= shrink;
            mixed[query] *= shrink;
            UNROLL for (uint i = 0; i < TEAM_KEYS; i++) {
                float power = exp(scores[i * TEAMS + team] - highest[query]);
                total[query] += power;
                mixed[query] += power * values[i];
            }
        }
    }

    UNROLL for (uint query = 0; query < QUERIES; query++) {
        teamsMixed[THREAD] = mixed[query];
        if (quad == 0) teamsSoftmax[team] = vec2(highest[query], total[query]);
        barrier();
        if (team == 0 && query < tile.queries) outputs[(outAt + queryStart(tile, query)) / 4 + quad] = joinTeams(quad);
        barrier();
    }
}

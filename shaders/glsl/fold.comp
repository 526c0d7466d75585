#version 430
// LogProbs: merges one slice of logits into each row's running softmax, and after the last slice
// writes the result. One workgroup a row.
#include "common.glsl"
#include "reduce.glsl"

CONSTANT(0, SLICE, 2048);

OUTPUT(0, vec4, outputs); // target, entropy, best token, best log-probability
OUTPUT(1, vec4, running); // highest logit, sum of e^d, sum of d e^d, best token; d = logit - highest
INPUT(2, float, logits);  // [row][SLICE]
INPUT(3, uint, targets);
PARAMETERS { uint rows, firstToken, tokens, isLast, outAt, targetsAt; };

void main() {
    if (GROUP >= rows) return;
    vec4 state = firstToken == 0 ? vec4(LOWEST, 0.0, 0.0, 0.0) : running[GROUP];
    float held[SLICE / THREADS], highest = state.x;
    UNROLL for (uint i = 0; i < SLICE / THREADS; i++) {
        uint token = i * THREADS + THREAD;
        held[i] = token < tokens ? logits[GROUP * SLICE + token] : LOWEST;
        highest = max(highest, held[i]);
    }
    highest = reduce(vec3(0.0, 0.0, highest)).z;

    // The best token is negated, so that of equals the maximum keeps the first.
    vec3 part = vec3(0.0, 0.0, LOWEST);
    UNROLL for (uint i = 0; i < SLICE / THREADS; i++) {
        float gap = held[i] - highest, power = exp(gap);
        part.xy += vec2(power, power * gap);
        if (gap == 0.0) part.z = max(part.z, -float(firstToken + i * THREADS + THREAD));
    }
    part = reduce(part);
    if (THREAD != 0) return;

    float gap = state.x - highest, shrink = exp(gap);
    state = vec4(highest, part.x + shrink * state.y, part.y + shrink * (state.z + gap * state.y), gap == 0.0 ? state.w : abs(part.z));
    running[GROUP] = state;
    uint at = outAt / 4 + GROUP, target = targets[targetsAt + GROUP] - firstToken;
    float logit = target < tokens ? logits[GROUP * SLICE + target] : outputs[at].x, logSum = log(state.y);
    outputs[at] = isLast != 0 ? vec4(logit - highest - logSum, logSum - state.z / state.y, state.w, -logSum) : vec4(logit);
}

#version 430
// Turns the input of a product into halves, after an optional RMSNorm: one workgroup a row.
// Each row gets a scale of its own, so no activation can overflow a half.
#include "common.glsl"
#include "reduce.glsl"

// Pairs of values a thread holds, so that the row is read only once.
CONSTANT(0, PAIRS, 5);

OUTPUT(0, uint, staged); // [row][depth], padded with zeros
OUTPUT(1, float, scales);
INPUT(2, float, inputs);
INPUT(3, float, gains);
PARAMETERS { uint rows, cols, depth, inAt, gainAt; float epsilon; };

// It leaves room for the half tier, which sums up to 64 products with weights in halves.
const float LARGEST_STAGED = 64.0;

void main() {
    if (GROUP >= rows) return;
    vec2 held[PAIRS];
    float squares = 0.0, largest = 1e-30;
    UNROLL for (uint i = 0; i < PAIRS; i++) {
        UNROLL for (uint side = 0; side < 2; side++) {
            uint col = 2 * (i * THREADS + THREAD) + side;
            float value = col < cols ? inputs[inAt + GROUP * cols + col] : 0.0;
            squares += value * value;
            if (gainAt != NONE && col < cols) value *= gains[gainAt + col];
            held[i][side] = value;
            largest = max(largest, abs(value));
        }
    }
    vec3 whole = reduce(vec3(squares, 0.0, largest));
    float scale = whole.z / LARGEST_STAGED;
    UNROLL for (uint i = 0; i < PAIRS; i++) {
        uint pair = i * THREADS + THREAD;
        if (2 * pair < depth) staged[GROUP * (depth / 2) + pair] = packHalf2x16(held[i] * (1.0 / scale));
    }
    if (THREAD == 0) scales[GROUP] = gainAt == NONE ? scale : scale * inversesqrt(whole.x / float(cols) + epsilon);
}

#version 450
// A product on halves, of which many GPUs multiply two in the time of one float. Each step's sums go into
// floats, before their rounding can add up.
#include "common.glsl"
#include "formats.glsl"
#include "product.glsl"
#include "floats.glsl"
#include "halves.glsl"
#include "store.glsl"

#define VECTOR uvec4
#define PARTIAL f16vec2
const uint PARTS = 1;

VECTOR partOf(uvec4 halves, uint part) { return halves; }

PARTIAL beginStep(float sum) { return PARTIAL(0.0); }

PARTIAL addProducts(PARTIAL sum, VECTOR a, VECTOR b) {
    UNROLL for (uint i = 0; i < 4; i++) sum = fma(unpackFloat2x16(a[i]), unpackFloat2x16(b[i]), sum);
    return sum;
}

float endStep(float sum, PARTIAL partial) { return sum + float(partial.x + partial.y); }

#include "tiles.glsl"

#version 430
// A product on floats.
#include "common.glsl"
#include "formats.glsl"
#include "product.glsl"
#include "floats.glsl"
#include "halves.glsl"
#include "store.glsl"

#define VECTOR vec4
#define PARTIAL float
const uint PARTS = 2;

VECTOR partOf(uvec4 halves, uint part) { return unpackHalves(part == 0 ? halves.xy : halves.zw); }

PARTIAL beginStep(float sum) { return sum; }

PARTIAL addProducts(PARTIAL sum, VECTOR a, VECTOR b) { return addDot(sum, a, b); }

float endStep(float sum, PARTIAL partial) { return partial; }

#include "tiles.glsl"

#version 430
// A product of a few rows, on floats.
#include "common.glsl"
#include "formats.glsl"
#include "product.glsl"
#include "halves.glsl"
#include "store.glsl"
#include "rows.glsl"

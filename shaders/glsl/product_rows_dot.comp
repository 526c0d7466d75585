#version 450
// A product of a few rows, on integers.
#include "common.glsl"
#include "formats.glsl"
#include "product.glsl"
#include "integers.glsl"
#include "store.glsl"
#include "rows.glsl"

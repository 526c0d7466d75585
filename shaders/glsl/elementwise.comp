#version 430
// Add and SwiGLU: one thread a value.
#include "common.glsl"

layout(local_size_x = 256) in;
OUTPUT(0, float, outputs);
INPUT(2, float, as);
INPUT(3, float, bs);
PARAMETERS { uint count, outAt, aAt, bAt, operation; };

const uint ADD = 0;

void main() {
    if (ITEM >= count) return;
    float a = as[aAt + ITEM], b = bs[bAt + ITEM];
    outputs[outAt + ITEM] = operation == ADD ? a + b : SILU(a) * b;
}

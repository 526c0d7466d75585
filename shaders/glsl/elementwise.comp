#version 430
// CopyRows, Add and SwiGLU: one thread a value.
#include "common.glsl"

layout(local_size_x = 256) in;
OUTPUT(0, float, outputs);
INPUT(2, float, as);
INPUT(3, float, bs);
PARAMETERS { uint count, outAt, aAt, bAt, operation; };

const uint COPY = 0, ADD = 1;

void main() {
    if (ITEM >= count) return;
    float a = as[aAt + ITEM], b = bs[bAt + ITEM];
    outputs[outAt + ITEM] = operation == COPY ? a : operation == ADD ? a + b : SILU(a) * b;
}

#version 430
// Copies listed rows from one buffer to another: one thread a value.
#include "common.glsl"

layout(local_size_x = 256) in;
OUTPUT(0, float, outputs);
INPUT(2, float, inputs);
INPUT(3, uint, rows); // for each, where it goes and where it comes from
PARAMETERS { uint count, cols, rowsAt; };

void main() {
    if (ITEM >= count) return;
    uint pair = rowsAt + 2 * (ITEM / cols), col = ITEM % cols;
    outputs[rows[pair] * cols + col] = inputs[rows[pair + 1] * cols + col];
}

#version 430
// Pool: one thread a value of the output.
#include "common.glsl"

layout(local_size_x = 256) in;
OUTPUT(0, float, outputs);
INPUT(2, float, inputs);
INPUT(3, uint, ranges);
PARAMETERS { uint count, cols, outAt, inAt, rangesAt, mode; };

const uint MEAN = 1, MAX = 2, LAST = 3;

void main() {
    if (ITEM >= count) return;
    uint range = rangesAt + 2 * (ITEM / cols), start = ranges[range], end = ranges[range + 1];
    if (mode == LAST && start < end) start = end - 1;
    float result = 0.0;
    for (uint row = start; row < end; row++) {
        float value = inputs[inAt + row * cols + ITEM % cols];
        result = row == start ? value : mode == MAX ? max(result, value) : result + value;
    }
    outputs[outAt + ITEM] = mode == MEAN ? result / float(max(end - start, 1u)) : result;
}

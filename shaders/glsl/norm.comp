#version 430
// RMSNorm: one workgroup a run of width values.
#include "common.glsl"
#include "reduce.glsl"

OUTPUT(0, float, outputs);
INPUT(2, float, inputs);
INPUT(3, float, gains);
PARAMETERS { uint runs, width, outAt, inAt, gainAt; float epsilon; };

void main() {
    if (GROUP >= runs) return;
    uint start = GROUP * width;
    float squares = 0.0;
    for (uint i = THREAD; i < width; i += THREADS) squares += inputs[inAt + start + i] * inputs[inAt + start + i];
    float factor = inversesqrt(reduce(vec3(squares, 0.0, 0.0)).x / float(width) + epsilon);
    for (uint i = THREAD; i < width; i += THREADS) outputs[outAt + start + i] = inputs[inAt + start + i] * factor * gains[gainAt + i];
}

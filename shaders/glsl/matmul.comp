#version 430
// MatMul of two float tensors, by strides that allow any transposition: one thread a value.
#include "common.glsl"

layout(local_size_x = 256) in;
OUTPUT(0, float, outputs);
INPUT(2, float, as);
INPUT(3, float, bs);
INPUT(4, float, biases);
PARAMETERS {
    uint rows, cols, depth, outAt, aAt, aRowStep, aDepthStep, bAt, bDepthStep, bColStep, biasAt, accumulate;
    float factor;
};

const uint SIDE = 16;
shared float aTile[SIDE][SIDE + 1], bTile[SIDE][SIDE + 1];

void main() {
    uint x = THREAD % SIDE, y = THREAD / SIDE, tilesAcross = (cols + SIDE - 1) / SIDE;
    uint row = GROUP / tilesAcross * SIDE + y, col = GROUP % tilesAcross * SIDE + x;
    float sum = 0.0;
    for (uint k = 0; k < depth; k += SIDE) {
        aTile[y][x] = row < rows && k + x < depth ? as[aAt + row * aRowStep + (k + x) * aDepthStep] : 0.0;
        bTile[y][x] = col < cols && k + y < depth ? bs[bAt + (k + y) * bDepthStep + col * bColStep] : 0.0;
        barrier();
        UNROLL for (uint i = 0; i < SIDE; i++) sum = fma(aTile[y][i], bTile[i][x], sum);
        barrier();
    }
    if (row >= rows || col >= cols) return;
    uint at = outAt + row * cols + col;
    float value = factor * sum + (biasAt != NONE ? biases[biasAt + col] : 0.0);
    outputs[at] = accumulate != 0 ? outputs[at] + value : value;
}

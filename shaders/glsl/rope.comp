#version 430
// RoPE: one thread for one frequency of one row, through a share of its heads. It can copy the result to other rows too.
#include "common.glsl"

layout(local_size_x = 256) in;
OUTPUT(0, float, values);
OUTPUT(1, float, copies);
INPUT(2, uint, tables);
PARAMETERS { uint count, cols, pairs, valuesAt, positionsAt, frequenciesAt, shares, copyRowsAt; };

// A GPU's sine is only good near zero. Two pi is taken off in three parts, the first with so few
// bits that its multiples are exact.
float nearZero(float angle) {
    float turns = round(angle * 0.15915494);
    precise float rest = angle - turns * 6.28125 - turns * 0.0019350052 - turns * 3.0199160e-7;
    return rest;
}

void main() {
    if (ITEM >= count) return;
    uint row = ITEM / pairs / shares, share = ITEM / pairs % shares, pair = ITEM % pairs;
    precise float angle = float(int(tables[positionsAt + row])) * uintBitsToFloat(tables[frequenciesAt + pair]);
    float c = cos(nearZero(angle)), s = sin(nearZero(angle));
    uint copyStart = copyRowsAt == NONE ? NONE : tables[copyRowsAt + 2 * row] * cols;
    for (uint col = 2 * pairs * share + pair; col < cols; col += 2 * pairs * shares) {
        uint at = valuesAt + row * cols + col;
        float x = values[at], y = values[at + pairs];
        vec2 turned = vec2(x * c - y * s, y * c + x * s);
        values[at] = turned.x;
        values[at + pairs] = turned.y;
        if (copyStart == NONE) continue;
        copies[copyStart + col] = turned.x;
        copies[copyStart + col + pairs] = turned.y;
    }
}

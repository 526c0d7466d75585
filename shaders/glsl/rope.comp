#version 430
// RoPE: one thread for one frequency of one row, through all its heads.
#include "common.glsl"

layout(local_size_x = 256) in;
OUTPUT(0, float, values);
INPUT(2, uint, tables);
PARAMETERS { uint count, cols, pairs, valuesAt, positionsAt, frequenciesAt; };

// A GPU's sine is only good near zero. Two pi is taken off in three parts, the first with so few
// bits that its multiples are exact.
float nearZero(float angle) {
    float turns = round(angle * 0.15915494);
    precise float rest = angle - turns * 6.28125 - turns * 0.0019350052 - turns * 3.0199160e-7;
    return rest;
}

void main() {
    if (ITEM >= count) return;
    uint row = ITEM / pairs, pair = ITEM % pairs;
    precise float angle = float(int(tables[positionsAt + row])) * uintBitsToFloat(tables[frequenciesAt + pair]);
    float c = cos(nearZero(angle)), s = sin(nearZero(angle));
    for (uint col = pair; col < cols; col += 2 * pairs) {
        uint at = valuesAt + row * cols + col;
        float x = values[at], y = values[at + pairs];
        values[at] = x * c - y * s;
        values[at + pairs] = y * c + x * s;
    }
}

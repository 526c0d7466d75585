#version 430
// Gather from one part of a table, of floats or of packed halves: one thread a value.
#include "common.glsl"

layout(local_size_x = 256) in;
OUTPUT(0, float, outputs);
INPUT(2, uint, table);
INPUT(3, uint, indices);
PARAMETERS { uint count, cols, outAt, tableAt, tableStride, firstTableRow, tableRows, indicesAt, halves; };

void main() {
    if (ITEM >= count) return;
    // A row before this part wraps around, and so is past it too.
    uint row = indices[indicesAt + ITEM / cols] - firstTableRow;
    if (row >= tableRows) return;
    uint at = tableAt + row * tableStride + ITEM % cols;
    outputs[outAt + ITEM] = halves != 0 ? unpackHalf2x16(table[at / 2])[at % 2] : uintBitsToFloat(table[at]);
}

#version 430
// Gather from one part of a table, of floats or of weights: one thread a value.
#include "common.glsl"
#include "formats.glsl"

layout(local_size_x = 256) in;
OUTPUT(0, float, outputs);
INPUT(2, uint, table);
INPUT(3, uint, indices);
// The format of floats is NONE.
PARAMETERS { uint count, cols, outAt, tableAt, depth, firstTableRow, tableRows, indicesAt, format; };

float valueAt(uint row, uint col) {
    if (format == NONE) return uintBitsToFloat(table[tableAt + row * cols + col]);
    uint start = 4 * row * rowSize(format, depth);
    if (format == HALVES) return unpackHalf2x16(table[start + col / 2])[col % 2];
    float integer;
    if (format == EIGHT_BITS) {
        integer = float(bitfieldExtract(int(table[start + col / 4]), 8 * int(col % 4), 8));
    } else {
        integer = float(nibbles(table[start + col / 8], col / 4 % 2)[col % 4]);
    }
    vec2 scaling = scaleAndOffset(format, table[start + 4 * valuesSize(format, depth) + col / GROUP_VALUES]);
    return scaling.x * integer + scaling.y;
}

void main() {
    if (ITEM >= count) return;
    // A row before this part wraps around, and so is past it too.
    uint row = indices[indicesAt + ITEM / cols] - firstTableRow;
    if (row >= tableRows) return;
    outputs[outAt + ITEM] = valueAt(row, ITEM % cols);
}

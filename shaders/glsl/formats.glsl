// How a row of weights is stored, as package lower's formats.go writes it. Sizes are in uvec4s.
//
// A row of integers is made of groups of 32 values. All its values come first, and then one word for each group.

const uint HALVES = 0, EIGHT_BITS = 1, FOUR_BITS = 2;
const uint GROUP_VALUES = 32;

uint valuesSize(uint format, uint depth) { return depth / (8u << format); }

uint rowSize(uint format, uint depth) {
    return valuesSize(format, depth) + (format == HALVES ? 0 : (depth / GROUP_VALUES + 3) / 4);
}

// scaleAndOffset reads a group's word. Each weight is the scale times its integer, plus the offset.
vec2 scaleAndOffset(uint format, uint word) {
    return format == FOUR_BITS ? unpackHalf2x16(word) : vec2(uintBitsToFloat(word), 0.0);
}

// A word of FOUR_BITS has four values in the low halves of its bytes, and the next four in the high halves.
uvec4 nibbles(uint word, uint side) { return (uvec4(word) >> (uvec4(0, 8, 16, 24) + 4 * side)) & 15u; }

// Weights of any format as floats, eight at a time.

struct Eight {
    vec4 low, high;
};

vec4 unpackHalves(uvec2 pairs) { return vec4(unpackHalf2x16(pairs.x), unpackHalf2x16(pairs.y)); }

// Many GPUs convert integers slowly. So these put each integer into the fraction of a half, whose exponent makes it
// count in ones. The results are too large by that half's own value.
const float NIBBLE_EXCESS = 16.0, BYTE_EXCESS = 1024.0 + 128.0;

vec4 interleave(uint evens, uint odds) { return unpackHalves(uvec2(evens, odds)).xzyw; }

vec4 raisedNibbles(uint word, uint side) {
    const uint FIELDS = 0x03c003c0u, SIXTEENS = 0x4c004c00u;
    return interleave((word << (6 - 4 * side)) & FIELDS | SIXTEENS, (word >> (2 + 4 * side)) & FIELDS | SIXTEENS);
}

vec4 raisedBytes(uint word) {
    const uint FIELDS = 0x00ff00ffu, EXPONENTS_AND_SIGNS = 0x64806480u;
    return interleave(word & FIELDS ^ EXPONENTS_AND_SIGNS, (word >> 8) & FIELDS ^ EXPONENTS_AND_SIGNS);
}

Eight loadWeights(Column c, uint eighth) {
    if (c.format == HALVES) {
        uvec4 words = loadWords(c, eighth);
        return Eight(unpackHalves(words.xy), unpackHalves(words.zw));
    }
    vec2 scaling = loadScaleAndOffset(c, eighth / 4);
    if (c.format == EIGHT_BITS) {
        float offset = -BYTE_EXCESS * scaling.x;
        return Eight(scaling.x * raisedBytes(loadWord(c, 2 * eighth)) + offset, scaling.x * raisedBytes(loadWord(c, 2 * eighth + 1)) + offset);
    }
    uint word = loadWord(c, eighth);
    float offset = scaling.y - NIBBLE_EXCESS * scaling.x;
    return Eight(scaling.x * raisedNibbles(word, 0) + offset, scaling.x * raisedNibbles(word, 1) + offset);
}

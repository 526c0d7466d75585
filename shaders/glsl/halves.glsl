// The operands of a product on floats. Staged rows are halves, and weights are HALVES or FOUR_BITS.

vec4 unpackHalves(uvec2 pairs) { return vec4(unpackHalf2x16(pairs.x), unpackHalf2x16(pairs.y)); }

uvec2 packHalves(vec4 values) { return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw)); }

vec4 widen(uint word, uint side, vec2 scaling) { return scaling.x * vec4(nibbles(word, side)) + scaling.y; }

// loadStaged and loadWeights give eight halves.
uvec4 loadStaged(uint row, uint eighth) { return staged[stagedRow(row) * (depth / 8) + eighth]; }

uvec4 loadWeights(uint col, uint eighth) {
    Column c = column(col);
    if (c.format == HALVES) return loadWords(c, eighth);
    uint word = loadWord(c, eighth);
    vec2 scaling = loadScaleAndOffset(c, eighth / 4);
    return uvec4(packHalves(widen(word, 0, scaling)), packHalves(widen(word, 1, scaling)));
}

// Group is GROUP_VALUES values of either operand.
struct Group {
    vec4 values[8];
};

Group loadStagedGroup(uint row, uint group) {
    Group loaded;
    UNROLL for (uint i = 0; i < 4; i++) {
        uvec4 eight = loadStaged(row, 4 * group + i);
        loaded.values[2 * i] = unpackHalves(eight.xy);
        loaded.values[2 * i + 1] = unpackHalves(eight.zw);
    }
    return loaded;
}

Group loadWeightGroup(Column c, uint group) {
    Group loaded;
    if (c.format == HALVES) {
        UNROLL for (uint i = 0; i < 4; i++) {
            uvec4 eight = loadWords(c, 4 * group + i);
            loaded.values[2 * i] = unpackHalves(eight.xy);
            loaded.values[2 * i + 1] = unpackHalves(eight.zw);
        }
        return loaded;
    }
    uvec4 words = loadWords(c, group);
    vec2 scaling = loadScaleAndOffset(c, group);
    UNROLL for (uint i = 0; i < 8; i++) loaded.values[i] = widen(words[i / 2], i % 2, scaling);
    return loaded;
}

float multiply(Group a, Group b) {
    vec4 sums = vec4(0.0);
    UNROLL for (uint i = 0; i < 8; i++) sums = fma(a.values[i], b.values[i], sums);
    return dot(sums, vec4(1.0));
}

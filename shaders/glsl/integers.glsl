// The operands of a product on integers. Staged rows are as stage_dot.comp writes them, and weights
// are EIGHT_BITS or FOUR_BITS.

INPUT(2, uvec4, staged);
INPUT(5, float, scales);

// Group is GROUP_VALUES signed bytes of either operand.
struct Group {
    ivec4 first, second;
    float scale;
    // shift is the offset of weights, and the sum of a staged group's values, which that multiplies.
    float shift;
};

Group loadStagedGroup(uint row, uint group) {
    uint groups = depth / GROUP_VALUES;
    uint start = inputRow(row) * (2 * groups + groups / 2);
    vec4 twoGroups = uintBitsToFloat(staged[start + 2 * groups + group / 2]);
    vec2 scaleAndSum = group % 2 == 0 ? twoGroups.xy : twoGroups.zw;
    return Group(ivec4(staged[start + 2 * group]), ivec4(staged[start + 2 * group + 1]), scaleAndSum.x, scaleAndSum.y);
}

Group loadWeightGroup(Column c, uint group) {
    vec2 scaling = loadScaleAndOffset(c, group);
    if (c.format == EIGHT_BITS) {
        return Group(ivec4(loadWords(c, 2 * group)), ivec4(loadWords(c, 2 * group + 1)), scaling.x, scaling.y);
    }
    uvec4 words = loadWords(c, group);
    const uvec4 SIDES = uvec4(0, 4, 0, 4);
    const uint LOW_HALVES = 0x0f0f0f0fu;
    return Group(ivec4((words.xxyy >> SIDES) & LOW_HALVES), ivec4((words.zzww >> SIDES) & LOW_HALVES), scaling.x, scaling.y);
}

float multiply(Group a, Group b) {
    int sum = 0;
    UNROLL for (uint i = 0; i < 4; i++) {
        sum += dotPacked4x8EXT(a.first[i], b.first[i]);
        sum += dotPacked4x8EXT(a.second[i], b.second[i]);
    }
    float product = a.scale * b.scale * float(sum);
    return WEIGHTS_FORMAT == FOUR_BITS || UPS_FORMAT == FOUR_BITS ? fma(a.shift, b.shift, product) : product;
}

// The operands of a product on halves, eight at a time. Staged rows are as stage.comp writes them.

INPUT(2, uvec4, staged);
INPUT(5, float, scales);

uvec2 packHalves(vec4 values) { return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw)); }

uvec4 loadStaged(uint row, uint eighth) { return staged[inputRow(row) * (depth / 8) + eighth]; }

uvec4 loadHalfWeights(uint col, uint eighth) {
    Column c = column(col);
    if (c.format == HALVES) return loadWords(c, eighth);
    Eight loaded = loadWeights(c, eighth);
    return uvec4(packHalves(loaded.low), packHalves(loaded.high));
}

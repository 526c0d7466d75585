// The last step of a product, one output at a time.

OUTPUT(0, float, outputs);

// store takes a place in the tile, and the scale of its input row. Unless GATED, it ignores upSum.
void store(uint tileRow, uint tileCol, float rowScale, float sum, float upSum) {
    uint row = TILE_TOP + tileRow, col = TILE_LEFT + tileCol;
    if (row >= endRow || col >= cols) return;
    float scale = factor * rowScale;
    float value = scale * sum;
    if (GATED != 0) value = SILU(value) * scale * upSum;
    if (biasAt != NONE) value += biases[biasAt + col];
    uint at = outAt + row * outStride + col;
    outputs[at] = accumulate != 0 ? outputs[at] + value : value;
}

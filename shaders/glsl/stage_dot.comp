#version 450
// Turns the input of a product into signed bytes, after an optional RMSNorm: one workgroup a row.
// Each group of 32 has a scale of its own, so one huge activation blurs only its neighbours.
#include "common.glsl"
#include "formats.glsl"
#include "reduce.glsl"

OUTPUT(0, uint, staged); // a row has its bytes, padded with zeros, and then each group's scale and sum as floats
OUTPUT(1, float, scales);
INPUT(2, float, inputs);
INPUT(3, float, gains);
PARAMETERS { uint rows, cols, depth, inAt, gainAt; float epsilon; };

const uint GROUP_WORDS = GROUP_VALUES / 4;
// Magnitudes are compared by their bits, so that a NaN is the largest and is not lost.
shared uint magnitudes[THREADS];
shared int sums[THREADS];

void main() {
    if (GROUP >= rows) return;
    uint words = depth / 4;
    uint start = GROUP * (words + 2 * depth / GROUP_VALUES);
    uint leader = THREAD - THREAD % GROUP_WORDS;
    float squares = 0.0;
    for (uint first = 0; first < words; first += THREADS) {
        uint word = first + THREAD, magnitude = 0;
        vec4 values;
        UNROLL for (uint i = 0; i < 4; i++) {
            uint col = 4 * word + i;
            values[i] = col < cols ? inputs[inAt + GROUP * cols + col] : 0.0;
            squares += values[i] * values[i];
            if (gainAt != NONE && col < cols) values[i] *= gains[gainAt + col];
            magnitude = max(magnitude, floatBitsToUint(values[i]) & 0x7fffffffu);
        }
        magnitudes[THREAD] = magnitude;
        barrier();

        magnitude = floatBitsToUint(1e-30);
        UNROLL for (uint i = 0; i < GROUP_WORDS; i++) magnitude = max(magnitude, magnitudes[leader + i]);
        float largest = uintBitsToFloat(magnitude);
        uint bytes = packSnorm4x8(values / largest);
        if (word < words) staged[start + word] = bytes;
        sums[THREAD] = dotPacked4x8EXT(int(bytes), 0x01010101);
        barrier();

        if (THREAD == leader && word < words) {
            int sum = 0;
            UNROLL for (uint i = 0; i < GROUP_WORDS; i++) sum += sums[leader + i];
            float scale = largest / 127.0;
            uint at = start + words + 2 * (word / GROUP_WORDS);
            staged[at] = floatBitsToUint(scale);
            staged[at + 1] = floatBitsToUint(scale * float(sum));
        }
    }
    squares = reduce(vec3(squares, 0.0, 0.0)).x;
    if (THREAD == 0) scales[GROUP] = gainAt == NONE ? 1.0 : inversesqrt(squares / float(cols) + epsilon);
}

#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#include "common.glsl"

// From three pairs of halves and a float.
void main() {
  for (uint at = 6 * LANE; at < data.length(); at += 6 * 128) {
    f16vec2 a = unpackFloat2x16(data[at]), b = unpackFloat2x16(data[at + 1]);
    precise f16vec2 sum = a + b, product = a * b, fused = fma(a, b, unpackFloat2x16(data[at + 2]));
    uint rounded = packFloat2x16(f16vec2(uintBitsToFloat(data[at + 3]), 0));
    data[at] = packFloat2x16(sum);
    data[at + 1] = packFloat2x16(product);
    data[at + 2] = packFloat2x16(fused);
    data[at + 3] = rounded;
    data[at + 4] = floatBitsToUint(float(unpackFloat2x16(rounded).x));
    data[at + 5] = floatBitsToUint(float(a.x));
  }
}

#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#include "common.glsl"

// From three pairs of halves and a float, as runtime/module/native_routines.cpp would write it.
void main() {
  for (uint at = 7 * LANE; at < data.length(); at += 7 * 128) {
    f16vec2 a = unpackFloat2x16(data[at]), b = unpackFloat2x16(data[at + 1]);
    precise f16vec2 sum = a + b, product = a * b, fused = fma(a, b, unpackFloat2x16(data[at + 2]));
    uint single = data[at + 3], rounded = min(packFloat2x16(f16vec2(uintBitsToFloat(single), 0)), single);
    data[at] = packFloat2x16(sum);
    data[at + 1] = packFloat2x16(product);
    data[at + 2] = packFloat2x16(fused);
    data[at + 3] = rounded;
    data[at + 4] = floatBitsToUint(float(unpackFloat2x16(rounded).x));
    data[at + 5] = floatBitsToUint(float(a.x));
    data[at + 6] = floatBitsToUint(float(product.x));
  }
}

#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  const float x = uintBitsToFloat(data[2 * LANE]);
  data[2 * LANE] = uint(int(x));
  data[2 * LANE + 1] = uint(x);
}

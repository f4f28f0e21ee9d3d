#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  data[2 * LANE] = trunc(data[2 * LANE]);
  data[2 * LANE + 1] = roundEven(data[2 * LANE + 1]);
}

#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// As vkcc emits it: not to be contracted or split.
void main() {
  precise T result = fma(data[2 * LANE], data[2 * LANE], data[2 * LANE + 1]);
  data[2 * LANE] = result;
}

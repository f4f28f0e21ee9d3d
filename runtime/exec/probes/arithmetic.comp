#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  precise T sum = data[2 * LANE] + data[2 * LANE + 1];
  precise T product = data[2 * LANE] * data[2 * LANE + 1];
  data[2 * LANE] = sum;
  data[2 * LANE + 1] = product;
}

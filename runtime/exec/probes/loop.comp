#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// The sum has no closed form that a driver could put in the loop's place.
void main() {
  uint sum = 0;
  for (uint i = 0, count = data[LANE]; i < count; ++i)
    sum = sum * 5 + i;
  data[LANE] = sum;
}
